import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { failure } from '../../base/errors.ts';
import { assertNoSymlink, listFolder, readOwn, remove, stat, writeAtomic } from '../../base/files.ts';
import { isRecord, recordOf } from '../../base/json.ts';
import { editJsonFile, readJsonFile } from '../../base/json-file.ts';
import { packageRoot } from '../../base/package.ts';

// A cloud sandbox loads no plugin, but does run the hooks in the repository's settings. So the runtime is copied into
// the repository, under .claude/, where the model cannot write without a person's approval.

export const VENDOR_FOLDER = '.claude/clawlike';
const SETTINGS = '.claude/settings.json';
const SKILLS = '.claude/skills';
const SKILL_PREFIX = 'clawlike-';
const PLUGIN_ROOT = /\$\{CLAUDE_PLUGIN_ROOT\}/g;

type Groups = Record<string, unknown[]>;

export function isVendored(root: string): boolean {
  return stat(join(root, VENDOR_FOLDER, 'hooks/common.sh')) !== undefined;
}

export const isVendoredCopy = (): boolean => packageRoot().endsWith(`/${VENDOR_FOLDER}`);

/** Puts the whole product into the project, or updates it there. The user's other settings and hooks stay as they are. */
export function vendorInto(root: string): void {
  const [source, target] = [packageRoot(), join(root, VENDOR_FOLDER)];
  const present = readHooks(root);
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
  const plugin = readFileSync(join(source, 'hooks/hooks.json'), 'utf8');
  const own: Groups = JSON.parse(plugin.replace(PLUGIN_ROOT, () => `$CLAUDE_PROJECT_DIR/${VENDOR_FOLDER}`)).hooks;
  writeHooks(root, present, own);
}

export function unvendor(root: string): void {
  const target = join(root, VENDOR_FOLDER);
  for (const path of [target, join(root, SKILLS)]) assertNoSymlink(path);
  writeHooks(root, readHooks(root), {});
  const { hooks } = readJsonFile(join(root, SETTINGS));
  if (Object.keys(recordOf(hooks)).length === 0) editJsonFile(join(root, SETTINGS), ['hooks'], undefined);
  if (/^\s*\{\s*\}\s*$/.test(readOwn(join(root, SETTINGS)) ?? '')) remove(join(root, SETTINGS));
  for (const name of listFolder(join(target, 'skills'))) remove(join(root, SKILLS, SKILL_PREFIX + name));
  remove(target);
}

function readHooks(root: string): Groups {
  assertNoSymlink(join(root, SETTINGS));
  const { hooks = {} } = readJsonFile(join(root, SETTINGS));
  if (isRecord(hooks) && Object.values(hooks).every(Array.isArray)) return hooks as Groups;
  throw failure(`"hooks" in ${SETTINGS} must map each event to a list. Fix it, and run this again.`);
}

function writeHooks(root: string, present: Groups, own: Groups): void {
  const isOurs = (hook: unknown): boolean => isRecord(hook) && String(hook.command).includes(`${VENDOR_FOLDER}/hooks/`);
  const withoutOurs = (group: unknown): unknown[] => {
    if (!isRecord(group) || !Array.isArray(group.hooks) || !group.hooks.some(isOurs)) return [group];
    const hooks = group.hooks.filter((hook) => !isOurs(hook));
    return hooks.length > 0 ? [{ ...group, hooks }] : [];
  };
  for (const event of Object.keys({ ...present, ...own })) {
    const groups = [...(present[event] ?? []).flatMap(withoutOurs), ...(own[event] ?? [])];
    editJsonFile(join(root, SETTINGS), ['hooks', event], groups.length > 0 || present[event]?.length === 0 ? groups : undefined);
  }
}
