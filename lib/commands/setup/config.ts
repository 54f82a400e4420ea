import { Command, Option } from 'commander';
import { usageError } from '../../base/errors.ts';
import { findProject, type Project } from '../../project/project.ts';
import { explainSettings, type SettingsScope, settingsFile } from '../../project/settings.ts';
import { parseSetting, writeSetting } from '../../project/settings-edit.ts';
import { describeSetting, isSettingKey, SETTING_KEYS, type SettingKey } from '../../project/settings-schema.ts';
import { dryRunOption, jsonOption, type OutputOptions, print, warn } from '../print.ts';
import { table } from '../table.ts';

interface Options extends OutputOptions {
  scope: SettingsScope;
  dryRun?: boolean;
}

export const command = new Command('config')
  .summary('show or change settings')
  .usage('[list | get KEY | set KEY VALUE | unset KEY] [options]')
  .description(
    `Show each setting with where it was set, or change one.

  clawlike config
  clawlike config set provider none
  clawlike config set classifier.wait never --scope user`,
  )
  .argument('[words...]')
  .addOption(
    new Option('--scope <scope>', "the file to change: this clone's, the repository's or yours")
      .choices(['clone', 'repo', 'user'])
      .default('clone'),
  )
  .addOption(dryRunOption())
  .addOption(jsonOption())
  .action((words: string[], options: Options) => {
    const project = findProject(process.cwd());
    const implied = ['list', 'get', 'set'][words.length] ?? 'set';
    const [verb, name, value, extra] = ['list', 'get', 'set', 'unset'].includes(words[0] ?? '') ? words : [implied, ...words];
    if (verb === 'list' && name === undefined) return list(project, options);
    if (name === undefined || extra !== undefined || verb === 'list' || (verb === 'set') !== (value !== undefined)) {
      throw usageError('Use "config", "config get KEY", "config set KEY VALUE" or "config unset KEY".');
    }
    const key = findKey(name);
    if (verb !== 'get') return change(project, key, value, options);
    const entry = describe(project).find((setting) => setting.key === key);
    print(options, entry, () => [asTyped(entry?.value)]);
  });

const asTyped = (value: unknown): string => (Array.isArray(value) && value.length === 0 ? 'off' : String(value));

function describe(project: Project | undefined): { key: SettingKey; value: unknown; origin: string; about: string }[] {
  const { settings, origins, problems } = explainSettings(project);
  problems.forEach(warn);
  return SETTING_KEYS.map((key) => ({ key, value: settings[key], origin: origins[key], about: describeSetting(key).about }));
}

function list(project: Project | undefined, options: Options): void {
  const entries = describe(project);
  print(options, entries, () =>
    table([['SETTING', 'VALUE', 'SET BY'], ...entries.map(({ key, value, origin }) => [key, asTyped(value) || '-', origin])]),
  );
}

function change(project: Project | undefined, key: SettingKey, typed: string | undefined, options: Options): void {
  const value = typed === undefined ? undefined : parseSetting(key, typed, options.scope);
  const file = settingsFile(project, options.scope);
  if (!options.dryRun) writeSetting(project, options.scope, key, value);
  const { settings, origins } = explainSettings(project);
  const overridden = !options.dryRun && value !== undefined && String(settings[key]) !== String(value);
  print(options, { key, value: value ?? null, file }, () => [
    `${options.dryRun ? 'Would leave' : 'Now'} ${key} ${value === undefined ? 'unset' : `= ${asTyped(value)}`} in ${file}.`,
    overridden && `${origins[key]} comes first, and sets it to ${asTyped(settings[key])}.`,
  ]);
}

function findKey(name: string): SettingKey {
  const key = isSettingKey(name)
    ? name
    : SETTING_KEYS.find((known) => describeSetting(known).variable === name || known.toLowerCase() === name.toLowerCase());
  if (!key) throw usageError(`"${name}" is not a setting. The settings are ${SETTING_KEYS.join(', ')}.`);
  return key;
}
