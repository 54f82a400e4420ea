import { isDeepStrictEqual } from 'node:util';
import { parse } from 'jsonc-parser';
import { isRecord, recordOf } from '../../base/json.ts';
import { appendJson, removeJson } from '../../base/json-splice.ts';

// Puts our entries into the text of somebody's hooks file, and takes them out again.

export interface Wanted {
  /** What each of our entries holds. */
  mark: string;
  entries: Record<string, object>;
  required: Record<string, unknown>;
}

const [FILE, OBJECT] = ['.', '{}'];

const rootOf = (text: string): unknown => parse(text, [], { allowTrailingComma: true });
const listsOf = (text: string): Record<string, unknown> => recordOf(recordOf(rootOf(text)).hooks);
const holds = (mark: string, value: unknown): boolean => JSON.stringify(value).includes(mark);

/** The names of what a file has before it is wired. That stays when it is unwired, even if nothing is in it. */
export function frameOf(text: string): string[] {
  const root = rootOf(text);
  return isRecord(root) ? [FILE, OBJECT, ...Object.keys(root), ...Object.keys(listsOf(text))] : [FILE];
}

function outdatedEvents(text: string, { mark, entries }: Wanted): string[] {
  const lists = listsOf(text);
  const oursAt = (event: string): unknown[] => [lists[event] ?? []].flat().filter((entry) => holds(mark, entry));
  return Object.keys({ ...entries, ...lists }).filter(
    (event) => !isDeepStrictEqual(oursAt(event), entries[event] ? [entries[event]] : []),
  );
}

export const isCurrent = (text: string, wanted: Wanted): boolean => outdatedEvents(text, wanted).length === 0;

export function withEntries(typed: string, wanted: Wanted): string {
  let text = rootOf(typed) === undefined ? `${typed}${/[^\n]$/.test(typed) ? '\n' : ''}{}\n` : typed;
  for (const [key, value] of Object.entries({ ...wanted.required, hooks: {} }))
    if (!(key in recordOf(rootOf(text)))) text = appendJson(text, [], value, key);
  // Ours go last, since Codex trusts the user's own by their place in the list.
  for (const event of outdatedEvents(text, wanted)) {
    const entry = wanted.entries[event];
    text = takeOut(text, event, wanted.mark, entry !== undefined);
    if (entry)
      text = event in listsOf(text) ? appendJson(text, ['hooks', event], entry) : appendJson(text, ['hooks'], [entry], event);
  }
  return text;
}

/** Nothing if the file is to go. Without a `frame`, as in a teammate's clone, all that is left empty goes. */
export function withoutEntries(wired: string, { mark, required }: Wanted, frame?: string[]): string | undefined {
  const had = (name: string): boolean => frame?.includes(name) ?? false;
  const events = Object.keys(listsOf(wired));
  let text = events.reduceRight((rest, event) => takeOut(rest, event, mark, had(event)), wired);
  if (Object.keys(listsOf(text)).length > 0) return text;
  if (!had('hooks')) text = removeJson(text, ['hooks']);
  for (const key of Object.keys(required)) if (!had(key)) text = removeJson(text, [key]);
  if (had(OBJECT) || Object.keys(recordOf(rootOf(text))).length > 0) return text;
  const rest = text.replace(/\{\s*\}\s*$/, '');
  return rest.trim() === '' && !had(FILE) ? undefined : rest;
}

function takeOut(text: string, event: string, mark: string, keepsList: boolean): string {
  const [list, isOurs] = [listsOf(text)[event], (value: unknown): boolean => holds(mark, value)];
  if (!Array.isArray(list) || !list.some(isOurs)) return text;
  const places = list.flatMap((entry, index) => {
    const { hooks } = recordOf(entry);
    // The user may have put a hook of their own into our group.
    if (!Array.isArray(hooks) || hooks.every(isOurs)) return isOurs(entry) ? [[index]] : [];
    return hooks.flatMap((hook, inner) => (isOurs(hook) ? [[index, 'hooks', inner]] : []));
  });
  const isAll = places.length === list.length && places.every((place) => place.length === 1);
  return (isAll && !keepsList ? [[]] : places).reduceRight((rest, place) => removeJson(rest, ['hooks', event, ...place]), text);
}
