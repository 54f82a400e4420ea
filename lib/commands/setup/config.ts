import { Command, Option } from 'commander';
import * as z from 'zod/mini';
import { usageError } from '../../base/errors.ts';
import { SettingChangeJson, SettingJson } from '../../memory/json/setup.ts';
import type { Memory } from '../../memory/open.ts';
import type { SettingEntry } from '../../memory/setup/settings.ts';
import { asTyped, changeSetting, listSettings } from '../../memory/setup/settings.ts';
import type { SettingsScope } from '../../project/settings.ts';
import { describeSetting, isSettingKey, SETTING_KEYS, type SettingKey } from '../../project/settings-schema.ts';
import { memoryHereIfAny } from '../context.ts';
import { dryRunOption, jsonOption, type OutputOptions, printResult, warn } from '../print.ts';
import { table } from '../table.ts';

interface Options extends OutputOptions {
  scope: SettingsScope;
  dryRun?: boolean;
}

export const command = (): Command =>
  new Command('config')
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
      const memory = memoryHereIfAny();
      const implied = ['list', 'get', 'set'][words.length] ?? 'set';
      const [verb, name, value, extra] = ['list', 'get', 'set', 'unset'].includes(words[0] ?? '') ? words : [implied, ...words];
      if (verb === 'list' && name === undefined) return list(memory, options);
      if (name === undefined || extra !== undefined || verb === 'list' || (verb === 'set') !== (value !== undefined)) {
        throw usageError('Use "config", "config get KEY", "config set KEY VALUE" or "config unset KEY".');
      }
      const key = findKey(name);
      if (verb !== 'get') return change(memory, key, value, options);
      for (const entry of describe(memory))
        if (entry.key === key) printResult(options, SettingJson, entry, () => [asTyped(entry.value)]);
    });

function describe(memory: Memory | undefined): SettingEntry[] {
  const { entries, problems } = listSettings(memory);
  problems.forEach(warn);
  return entries;
}

function list(memory: Memory | undefined, options: Options): void {
  const entries = describe(memory);
  printResult(options, z.array(SettingJson), entries, () =>
    table([['SETTING', 'VALUE', 'SET BY'], ...entries.map(({ key, value, origin }) => [key, asTyped(value) || '-', origin])]),
  );
}

function change(memory: Memory | undefined, key: SettingKey, typed: string | undefined, options: Options): void {
  const { value, file, overriding } = changeSetting(memory, { key, typed, ...options });
  printResult(options, SettingChangeJson, { key, value: value ?? null, file }, () => [
    `${options.dryRun ? 'Would leave' : 'Now'} ${key} ${value === undefined ? 'unset' : `= ${asTyped(value)}`} in ${file}.`,
    overriding && `${overriding.origin} comes first, and sets it to ${asTyped(overriding.value)}.`,
  ]);
}

function findKey(name: string): SettingKey {
  const key = isSettingKey(name)
    ? name
    : SETTING_KEYS.find((known) => describeSetting(known).variable === name || known.toLowerCase() === name.toLowerCase());
  if (!key) throw usageError(`"${name}" is not a setting. The settings are ${SETTING_KEYS.join(', ')}.`);
  return key;
}
