import { basename, dirname, join, resolve } from 'node:path';
import { isInside, listFolder, readState, stat } from '../../base/files.ts';
import { unique } from '../../base/text.ts';
import { listField } from '../../markdown/frontmatter.ts';
import type { Project } from '../../project/project.ts';
import type { Skill } from '../../skill-review/skill.ts';
import { claudeConfigFolder } from './environment.ts';
import { folderInPlace, installedPlugins, isManagedByHost } from './plugins.ts';
import { readHostSettings } from './settings.ts';

type Found = Omit<Skill, 'managed'>;

const SKILL_FILE = 'SKILL.md';
const MAX_GROUPS = 4;

/** In the order of `SKILL_SCOPES`. */
export function listSkills(project: Project): Skill[] {
  const user = claudeConfigFolder();
  const own = unique([project.workFolder, project.repository?.top ?? project.workFolder]).map((top) => join(top, '.claude'));
  const within = (folder: string, scope: Skill['scope']): Found[] => [
    ...filesAt(join(folder, 'skills')).map((path) => ({ name: nameOf(path), scope, path })),
    ...commandsIn(join(folder, 'commands')).map(([name, path]) => ({ name, scope, path })),
  ];
  const plugins = installedPlugins(project);
  const ids = unique([...plugins.keys(), ...readHostSettings(project).plugins.keys()]);
  return [
    ...own.flatMap((folder) => within(folder, 'project')),
    ...(own.includes(user) ? [] : within(user, 'user')),
    ...ids.flatMap((id) => pluginSkills(id, folderInPlace(id) ?? plugins.get(id))),
  ].map((skill) => ({ ...skill, managed: isManagedByHost(skill.path) }));
}

/** A manifest's `skills` adds to the default folder, and its `commands` replaces it. */
function pluginSkills(id: string, folder: string | undefined): Found[] {
  if (folder === undefined) return [];
  const manifest = readState<Record<string, unknown>>(join(folder, '.claude-plugin/plugin.json')) ?? {};
  const places = ['skills', ...listField(manifest.skills), ...listField(manifest.commands ?? 'commands')];
  const paths = places.map((place) => resolve(folder, place)).filter((path) => isInside(folder, path));
  return unique(paths.flatMap(filesAt)).map((path) => ({ name: `${id.split('@')[0]}:${nameOf(path)}`, scope: 'plugin', path }));
}

/** `ops/rollback.md` is typed as `/ops:rollback`. */
function commandsIn(folder: string, groups: string[] = []): [name: string, path: string][] {
  const own = filesAt(folder).map((path): [string, string] => [[...groups, nameOf(path)].join(':'), path]);
  const isGroup = (name: string): boolean =>
    stat(join(folder, name))?.isDirectory() === true && !stat(join(folder, name, SKILL_FILE));
  const inner = groups.length < MAX_GROUPS ? listFolder(folder).filter(isGroup) : [];
  return [...own, ...inner.flatMap((name) => commandsIn(join(folder, name), [...groups, name]))];
}

/** The files that a command file, a skill's folder or a folder of either stands for. */
function filesAt(place: string): string[] {
  const fileOf = (path: string): string[] =>
    [join(path, SKILL_FILE), path].filter((file) => file.endsWith('.md') && stat(file)?.isFile()).slice(0, 1);
  const own = fileOf(place);
  if (own.length > 0) return own;
  const inner = listFolder(place).flatMap((name) => fileOf(join(place, name)));
  return basename(place) === 'skills' ? inner.filter((path) => basename(path) === SKILL_FILE) : inner;
}

const nameOf = (path: string): string => (basename(path) === SKILL_FILE ? basename(dirname(path)) : basename(path, '.md'));
