import { dirname, join, relative } from 'node:path';
import { failure, messageOf } from '../base/errors.ts';
import { signature, stat } from '../base/files.ts';
import { configHome } from '../base/homes.ts';
import { flatten } from '../base/json.ts';
import { readJsonFile } from '../base/json-file.ts';
import { clip } from '../base/text.ts';
import { readTextFile } from '../base/text-file.ts';
import { MEGABYTE } from '../base/units.ts';
import { placePath } from './places.ts';
import { contextOf, type Project } from './project.ts';
import { parseDotEnv } from './settings-dotenv.ts';
import { checkSetting, describeSetting, isSettingKey, SETTING_KEYS, type SettingKey, type Settings } from './settings-schema.ts';
import { claimFile, isChosenHere } from './trust.ts';

export type SettingsScope = 'clone' | 'repo' | 'user';

export interface LoadedSettings {
  settings: Settings;
  /** Where each value was set: a variable, a file, or `default`. */
  origins: Record<SettingKey, string>;
  /** Values that were ignored, each with the reason and the way out. */
  problems: string[];
}

interface Layer {
  /** Nothing if the file cannot be read. */
  values: Record<string, unknown> | undefined;
  origin: (key: SettingKey) => string;
  trusted: boolean;
  /** Whether a personal setting is the user's own, in a file that others may have written too. */
  isChosen?: (key: SettingKey, value: unknown) => boolean;
}

export function settingsFile(project: Project | undefined, scope: SettingsScope): string {
  if (scope === 'user') return join(configHome(), 'config.json');
  if (!project) throw failure('There is no memory here. Run "clawlike init" first, or use --scope user.', 'no-memory');
  return scope === 'clone' ? join(project.store, 'config.json') : join(dirname(project.context), 'config.json');
}

/** How the repository keeps its lessons, for the branches whose own settings do not say yet. */
export const placeSettingsFile = ({ repository, place }: Project): string | undefined =>
  repository && placePath(repository, place, 'settings.json');

/** A nested memory has the repository settings of those above it, unless it has its own. */
function inheritedFiles(project: Project): string[] {
  const placeFile = (root: string): string[] =>
    [placeSettingsFile({ ...project, place: relative(project.boundary, root) }) ?? []].flat();
  return project.above.flatMap((root) => [join(dirname(contextOf(project, root)), 'config.json'), ...placeFile(root)]);
}

/** Every file that settings are read from. */
export function settingsPaths(project: Project): string[] {
  const files = (['clone', 'repo', 'user'] as const).map((scope) => settingsFile(project, scope));
  const claim = project.repository ? undefined : claimFile(project);
  return [files, claim ?? [], placeSettingsFile(project) ?? [], inheritedFiles(project), dotEnvFile()].flat();
}

const filesAsRead = new WeakMap<object, string>();
const filesStamp = (project: Project): string => settingsPaths(project).map(signature).join();

/** Whether loading them again would read the same files. A worker can outlive a change. */
export function areCurrent(project: Project, settings: Settings): boolean {
  return filesAsRead.get(settings) === filesStamp(project);
}

/** A value is validated when it is first read, so that a hook which reads none that is set never loads zod. */
export function loadSettings(project: Project | undefined): Settings {
  const settings = {};
  if (project) filesAsRead.set(settings, filesStamp(project));
  const layers = readLayers(project, []);
  for (const key of SETTING_KEYS) {
    let value: unknown;
    const get = (): unknown => {
      value ??= resolve(key, layers, []).value;
      return value;
    };
    Object.defineProperty(settings, key, { get, enumerable: true });
  }
  const get = (): boolean => resolve('provider', layers, []).origin === 'default';
  return Object.defineProperty(settings, 'isProviderDefault', { get, enumerable: true }) as Settings;
}

export function explainSettings(project: Project | undefined): LoadedSettings {
  const problems: string[] = [];
  const layers = readLayers(project, problems);
  const resolved = SETTING_KEYS.map((key) => ({ key, ...resolve(key, layers, problems) }));
  const settings = Object.fromEntries(resolved.map(({ key, value }) => [key, value])) as Settings;
  const origins = Object.fromEntries(resolved.map(({ key, origin }) => [key, origin])) as LoadedSettings['origins'];
  return { settings: { ...settings, isProviderDefault: origins.provider === 'default' }, origins, problems };
}

/** The strongest first. */
function readLayers(project: Project | undefined, problems: string[]): Layer[] {
  const fromPath = (path: string, trusted: boolean, within?: string): Layer => ({
    values: readLayer(path, within, problems),
    origin: () => path,
    trusted,
  });
  const fromFile = (scope: SettingsScope, trusted: boolean, within?: string): Layer =>
    fromPath(settingsFile(project, scope), trusted, within);
  const fromClone = (own: Project): Layer => ({
    ...fromFile('clone', true, own.repository ? undefined : own.boundary),
    isChosen: (key, value) => isChosenHere(own, key, value),
  });
  const ofPlace = project && placeSettingsFile(project);
  return [
    fromVariables(process.env, ''),
    ...(project ? [fromClone(project), fromFile('repo', false, project.boundary)] : []),
    ...(ofPlace ? [fromPath(ofPlace, false)] : []),
    ...(project ? inheritedFiles(project).map((path) => fromPath(path, false, project.boundary)) : []),
    fromFile('user', true),
    fromVariables(readDotEnv(problems), ` in ${dotEnvFile()}`),
  ];
}

/** A bad value never stops a hook: the next layer's value stands, or else the closed one, and `status` names the problem. */
function resolve(key: SettingKey, layers: Layer[], problems: string[]): { value: unknown; origin: string } {
  const { expects, fallback, personal, closed } = describeSetting(key);
  let resolved = { value: fallback, origin: 'default' };
  for (const { values, origin, trusted, isChosen } of layers.toReversed()) {
    const doubt = closed !== undefined && trusted && doubtIn(key, values);
    if (doubt) {
      resolved = { value: closed, origin: origin(key) };
      problems.push(`${origin(key)}: ${doubt}, so there "${key}" counts as ${closed} until that is mended.`);
    }
    if (!values || (doubt && checkSetting(key, values[key]) !== undefined)) continue;
    if (!isSet(values[key])) continue;
    const value = checkSetting(key, values[key]);
    if (personal && !(trusted && (value === closed || (isChosen?.(key, values[key]) ?? true)))) {
      problems.push(`${origin(key)}: "${key}" is ignored, since each person sets it. Use "clawlike config set ${key} VALUE".`);
    } else if (value !== undefined) resolved = { value, origin: origin(key) };
    else problems.push(`${origin(key)}: ${clip(JSON.stringify(values[key]), 60)} is ignored; "${key}" takes ${expects}.`);
  }
  return resolved;
}

const isSet = (value: unknown): boolean => value !== undefined && value !== null && value !== '';

/** Without its address, a conversation that was meant for a private server would go to the provider's own. */
function doubtIn(key: SettingKey, values: Layer['values']): string | undefined {
  if (!values) return 'it cannot be read';
  const keys: SettingKey[] = key === 'provider' ? [key, 'baseUrl'] : [key];
  const bad = keys.find((one) => isSet(values[one]) && checkSetting(one, values[one]) === undefined);
  return bad && `"${bad}" is not understood`;
}

/** An API key, from the environment or the user's `.env`. A repository's files are never read for one. */
export function readKey(variable: string): string | undefined {
  return process.env[variable] || readDotEnv([])?.[variable] || undefined;
}

const dotEnvFile = (): string => join(configHome(), '.env');

function fromVariables(variables: NodeJS.Dict<string> | undefined, place: string): Layer {
  const nameOf = (key: SettingKey): string => describeSetting(key).variable ?? '';
  const values = variables && Object.fromEntries(SETTING_KEYS.map((key) => [key, variables[nameOf(key)]]));
  return { values, origin: (key) => nameOf(key) + place, trusted: true };
}

function readDotEnv(problems: string[]): NodeJS.Dict<string> | undefined {
  try {
    const variables = stat(dotEnvFile()) ? parseDotEnv(readTextFile(dotEnvFile(), MEGABYTE)) : {};
    if (variables.CLAWLIKE_DISABLE)
      problems.push(`${dotEnvFile()}: CLAWLIKE_DISABLE works only in the agent's environment. Export it.`);
    return variables;
  } catch (error) {
    problems.push(`${dotEnvFile()} is ignored: ${messageOf(error)}.`);
    return undefined;
  }
}

function readLayer(path: string, within: string | undefined, problems: string[]): Layer['values'] {
  try {
    const values = flatten(readJsonFile(path, within));
    for (const key of Object.keys(values).filter((name) => !isSettingKey(name) && name !== '$schema')) {
      problems.push(`${path}: "${clip(key, 60)}" is not a setting. "clawlike config" lists them.`);
    }
    return values;
  } catch (error) {
    problems.push(messageOf(error));
    return undefined;
  }
}
