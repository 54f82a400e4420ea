import { dirname, join } from 'node:path';
import { realPath } from '../base/files.ts';
import { configHome } from '../base/homes.ts';
import type { Project } from '../project/project.ts';
import { storePath } from '../project/store.ts';
import { SCOPES, type Scope } from './lesson.ts';

const ownFolders = new WeakMap<Project, Record<'personal' | 'global', string>>();

export function lessonsFolder(project: Project, scope: Scope): string {
  if (scope === 'team') return project.lessons;
  // The user's own folders may well be symlinks, into a dotfiles repository for one. A hook asks for them many times.
  const own = ownFolders.get(project) ?? {
    personal: realPath(storePath(project, 'lessons')),
    global: realPath(join(configHome(), 'lessons')),
  };
  ownFolders.set(project, own);
  return own[scope];
}

export function lessonPath(project: Project, scope: Scope, id: string): string {
  return join(lessonsFolder(project, scope), `${id}.md`);
}

/** A hook gives up on the lock sooner than a command does. What it leaves is done by the next. */
export const HOOK_LOCK_WAIT_MS = 2_000;

export const lessonsLock = (project: Project): string => storePath(project, 'locks', 'lessons');

/** The project's own, and then those of the memories above it. */
export const teamFolders = ({ lessons, above }: Project): string[] => [
  lessons,
  ...above.map((root) => join(root, '.clawlike/lessons')),
];

export const isTeamPath = (project: Project, path: string): boolean => teamFolders(project).includes(dirname(path));

export const foldersOf = (project: Project, scope: Scope): string[] =>
  scope === 'team' ? teamFolders(project) : [lessonsFolder(project, scope)];

export const lessonFolders = (project: Project): string[] => SCOPES.flatMap((scope) => foldersOf(project, scope));
