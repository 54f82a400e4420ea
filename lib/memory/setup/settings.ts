import { usageError } from '../../base/errors.ts';
import { clip, shellWord } from '../../base/text.ts';
import type { SettingsScope } from '../../project/settings.ts';
import { explainSettings, settingsFile } from '../../project/settings.ts';
import { parseSetting, writeSetting } from '../../project/settings-edit.ts';
import type { SettingKey } from '../../project/settings-schema.ts';
import { checkSetting, describeSetting, SETTING_KEYS } from '../../project/settings-schema.ts';
import { redact } from '../../redact/redact.ts';
import type { Memory } from '../open.ts';
import { tellIfAgent } from '../write.ts';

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
  const earlier = listSettings(memory).entries.find((entry) => entry.key === key && entry.origin === file);
  writeSetting(memory?.project, scope, key, value);
  if (memory) tellIfAgent(memory, settingNotice(key, scope, value, earlier?.value));
  const overrides = (entry: SettingEntry): boolean =>
    entry.key === key && value !== undefined && String(entry.value) !== String(value);
  return { key, value, file, overriding: listSettings(memory).entries.find(overrides) };
}

export const asTyped = (value: unknown): string => (Array.isArray(value) && value.length === 0 ? 'off' : String(value));

function settingNotice(key: SettingKey, scope: SettingsScope, value: unknown, earlier: unknown): string {
  const command = (to: unknown): string => {
    const change = to === undefined ? `unset ${key}` : `set ${key} ${shellWord(clip(redact(asTyped(to)), 200))}`;
    return `clawlike config ${change}${scope === 'clone' ? '' : ` --scope ${scope}`}`;
  };
  return `The agent ran "${command(value)}".${command(earlier) === command(value) ? '' : ` Undo: ${command(earlier)}`}`;
}

/** What `--model` was given. */
export function checkedModel(typed: string): string {
  const model = checkSetting('model', typed);
  if (typeof model !== 'string') throw usageError(`--model takes ${describeSetting('model').expects}, such as sonnet.`);
  return model;
}
