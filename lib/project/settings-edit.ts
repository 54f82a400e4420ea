import { failure, usageError } from '../base/errors.ts';
import { assertNoSymlink, realPath, remove, writeState } from '../base/files.ts';
import { editJsonFile, readJsonFile } from '../base/json-file.ts';
import type { Project } from './project.ts';
import { placeSettingsFile, type SettingsScope, settingsFile } from './settings.ts';
import { checkSetting, describeSetting, type SettingKey } from './settings-schema.ts';
import { storePath } from './store.ts';
import { noteChosen } from './trust.ts';

/** The value that `typed` stands for, if it may be set in that scope. */
export function parseSetting(key: SettingKey, typed: unknown, scope: SettingsScope): unknown {
  const { expects, personal } = describeSetting(key);
  if (personal && scope === 'repo')
    throw usageError(`"${key}" is never read from the repository's file. Use --scope clone or --scope user.`);
  const value = checkSetting(key, typed);
  if (value === undefined) throw usageError(`"${key}" cannot be ${JSON.stringify(typed)}. It takes ${expects}.`);
  return value;
}

/** Sets a value, or with `undefined` removes it. */
export function writeSetting(project: Project | undefined, scope: SettingsScope, key: SettingKey, value: unknown): void {
  const file = settingsFile(project, scope);
  if (scope === 'repo' && project?.borrowed === 'branch')
    throw failure('This branch has no .clawlike/ to hold the setting. Switch to one that has, or use --scope clone.', 'refused');
  if (scope === 'repo') assertNoSymlink(file);
  if (project && scope === 'clone') {
    storePath(project, 'config.json');
    if (describeSetting(key).personal) noteChosen(project, key, value);
  }
  const path = realPath(file);
  editJsonFile(path, Object.hasOwn(readJsonFile(path), key) ? [key] : key.split('.'), value);
  if (project && scope === 'repo' && key === 'git.lessons') noteLessonsMode(project, value);
}

/** Makes the repository's `git.lessons` hold on the branches from before it was set. */
export function noteLessonsMode(project: Project, mode: unknown): void {
  const file = placeSettingsFile(project);
  if (file && mode === undefined) remove(file);
  else if (file && readJsonFile(file)['git.lessons'] !== mode) writeState(file, { 'git.lessons': mode });
}
