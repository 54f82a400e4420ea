import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { failure } from '../../base/errors.ts';
import { assertNoSymlink, listFolder, remove, stat, writeAtomic } from '../../base/files.ts';
import { packageRoot } from '../../base/package.ts';
import { hookEntries } from '../common/wired-file.ts';
import type { WiredFile } from '../setup.ts';

// A cloud sandbox loads no plugin, but does run the hooks in the repository's settings. So the runtime is copied into
// the repository, under .claude/, where the model cannot write without a person's approval.

export const VENDOR_FOLDER = '.claude/clawlike';
const SETTINGS = '.claude/settings.json';
const SKILLS = '.claude/skills';
const SKILL_PREFIX = 'clawlike-';
const PLUGIN_ROOT = /\$\{CLAUDE_PLUGIN_ROOT\}/g;

export function isVendored(root: string): boolean {
  return stat(join(root, VENDOR_FOLDER, 'hooks/common.sh')) !== undefined;
}

export const isVendoredCopy = (): boolean => packageRoot().endsWith(`/${VENDOR_FOLDER}`);

/** Puts the whole product into the project, or updates it there. The user's other settings and hooks stay as they are. */
export function vendorInto(root: string): void {
  const [source, target] = [packageRoot(), join(root, VENDOR_FOLDER)];
  const hooks = vendoredHooks(root);
  hooks.check();
  for (const path of [target, join(root, SKILLS)]) assertNoSymlink(path);
  if (source !== target) {
    if (stat(target) && !isVendored(root) && listFolder(target).length > 0)
      throw failure(`${target} holds something else. Move it away first.`);
    remove(target);
    for (const name of ['hooks', 'bin', 'context-templates', 'skills', 'LICENSE'])
      cpSync(join(source, name), join(target, name), { recursive: true });
    cpSync(__dirname, join(target, 'dist'), { recursive: true });
    const { name, version, license } = JSON.parse(readFileSync(join(source, 'package.json'), 'utf8'));
    writeAtomic(join(target, 'package.json'), `${JSON.stringify({ name, version, license, private: true }, null, 2)}\n`);
    // Projects often ignore dist/ and bin/, and a line end converted on checkout would break bash.
    writeAtomic(join(target, '.gitignore'), '!*\n');
    writeAtomic(join(target, '.gitattributes'), '* -text linguist-generated\n');
  }
  for (const name of listFolder(join(source, 'skills'))) {
    const skill = readFileSync(join(source, 'skills', name, 'SKILL.md'), 'utf8').replace(/^name: /m, `name: ${SKILL_PREFIX}`);
    assertNoSymlink(join(root, SKILLS, SKILL_PREFIX + name));
    writeAtomic(join(root, SKILLS, SKILL_PREFIX + name, 'SKILL.md'), skill);
  }
  hooks.add();
}

export function unvendor(root: string): void {
  const target = join(root, VENDOR_FOLDER);
  for (const path of [target, join(root, SKILLS)]) assertNoSymlink(path);
  const hooks = vendoredHooks(root);
  if (hooks.state() !== 'absent') hooks.remove();
  for (const name of listFolder(join(target, 'skills'))) remove(join(root, SKILLS, SKILL_PREFIX + name));
  remove(target);
}

/** The paths that a vendored copy takes in the repository. */
export const vendoredPaths = (root: string): string[] =>
  [
    VENDOR_FOLDER,
    SETTINGS,
    ...listFolder(join(root, VENDOR_FOLDER, 'skills')).map((name) => `${SKILLS}/${SKILL_PREFIX}${name}`),
  ].map((name) => join(root, name));

function vendoredHooks(root: string): WiredFile {
  const plugin = readFileSync(join(packageRoot(), 'hooks/hooks.json'), 'utf8');
  const groups: Record<string, [object]> = JSON.parse(
    plugin.replace(PLUGIN_ROOT, () => `$CLAUDE_PROJECT_DIR/${VENDOR_FOLDER}`),
  ).hooks;
  const entries = Object.fromEntries(Object.entries(groups).map(([event, [group]]) => [event, group]));
  return hookEntries(root, SETTINGS, `${VENDOR_FOLDER}/hooks/`, entries);
}
