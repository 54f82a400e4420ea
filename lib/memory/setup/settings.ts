import type { SettingsScope } from '../../project/settings.ts';
import { explainSettings, settingsFile } from '../../project/settings.ts';
import { parseSetting, writeSetting } from '../../project/settings-edit.ts';
import type { SettingKey } from '../../project/settings-schema.ts';
import { describeSetting, SETTING_KEYS } from '../../project/settings-schema.ts';
import type { Memory } from '../open.ts';

// Settings can be read and changed where there is no memory, so these take one only if there is.

export interface SettingEntry {
  key: SettingKey;
  value: unknown;
  /** A variable, a file, or `default`. */
  origin: string;
  about: string;
}

/** `problems` are the values that were ignored. */
export function listSettings(memory: Memory | undefined): { entries: SettingEntry[]; problems: string[] } {
  const { settings, origins, problems } = explainSettings(memory?.project);
  return {
    entries: SETTING_KEYS.map((key) => ({ key, value: settings[key], origin: origins[key], about: describeSetting(key).about })),
    problems,
  };
}

/** Sets a value, or with `undefined` removes it. `overriding` is a setting that comes first and says otherwise. */
export function changeSetting(
  memory: Memory | undefined,
  { key, typed, scope, dryRun }: { key: SettingKey; typed: string | undefined; scope: SettingsScope; dryRun?: boolean },
): { key: SettingKey; value: unknown; file: string; overriding?: SettingEntry } {
  const value = typed === undefined ? undefined : parseSetting(key, typed, scope);
  const file = settingsFile(memory?.project, scope);
  if (dryRun) return { key, value, file };
  writeSetting(memory?.project, scope, key, value);
  const overrides = (entry: SettingEntry): boolean =>
    entry.key === key && value !== undefined && String(entry.value) !== String(value);
  return { key, value, file, overriding: listSettings(memory).entries.find(overrides) };
}
