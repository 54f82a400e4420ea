import { rmdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { failure } from '../../base/errors.ts';
import { assertNoSymlink, isInside, remove, stat } from '../../base/files.ts';
import { isRecord, recordOf } from '../../base/json.ts';
import { readJsonFile } from '../../base/json-file.ts';
import { appendJson, removeJson } from '../../base/json-splice.ts';
import { decodeText, editTextFile, readBytes, readTextFile } from '../../base/text-file.ts';
import { MEGABYTE } from '../../base/units.ts';
import type { HostId } from '../../sessions/session-ref.ts';
import type { EventType } from '../host.ts';
import type { WiredFile } from '../setup.ts';

/** What hooks/other-host.sh takes. */
export type WiredEvent = EventType | 'compaction' | 'doctor';

const markOf = (host: HostId): string => `clawlike hook ${host} `;

/**
 * A line for sh or bash that can be committed: it names no path of this machine's, and where clawlike is missing or fails it
 * reads its input and succeeds. Some hosts deny a call whose hook does not. A change to it has every Codex user trust it again.
 */
export function hookScript(host: HostId, event: WiredEvent): string {
  const linked = `$\{XDG_CONFIG_HOME:-$HOME/.config}/clawlike-code/bin`;
  return `PATH="$PATH:${linked}"; command -v clawlike >/dev/null && ${markOf(host)}${event} || cat >/dev/null`;
}

/** The same for a host that uses the person's own shell, which may be fish. */
export const hookCommand = (host: HostId, event: WiredEvent): string => `sh -c '${hookScript(host, event)}'`;

/** A file that is clawlike's alone, and is known by holding `mark`. Folders below `base` go with it if they are left empty. */
export function ownFile(base: string, name: string, text: string, mark: string): WiredFile {
  const path = join(base, name);
  const state = (): ReturnType<WiredFile['state']> => {
    const present = stat(path)?.isFile() ? readTextFile(path, MEGABYTE) : '';
    return present === text ? 'current' : present.includes(mark) ? 'outdated' : 'absent';
  };
  return {
    path,
    state,
    check() {
      assertNoSymlink(path);
      if (stat(path) && state() === 'absent') throw failure(`${path} holds something else. Move it away, and run this again.`);
    },
    add: () => editTextFile(path, () => text),
    remove: () => removeWithFolders(base, path),
  };
}

/** An entry for each event under `hooks`, in a file that holds the user's own too. A new file starts as `skeleton`. */
export function hookEntries(
  base: string,
  name: string,
  host: HostId,
  entries: Record<string, object>,
  skeleton: object = {},
): WiredFile {
  const path = join(base, name);
  const isOurs = (value: unknown): boolean => JSON.stringify(value).includes(markOf(host));
  const readLists = (): Record<string, unknown> => {
    const { hooks = {} } = readJsonFile(path);
    if (isRecord(hooks) && Object.keys(entries).every((event) => Array.isArray(hooks[event] ?? []))) return hooks;
    throw failure(`"hooks" in ${path} must map each event to a list. Fix it, and run this again.`);
  };
  const oursIn = (list: unknown): unknown[] => (Array.isArray(list) ? list.filter(isOurs) : []);
  const outdated = (): string[] => {
    const lists = readLists();
    const isCurrent = (event: string): boolean => isDeepStrictEqual(oursIn(lists[event]), entries[event] ? [entries[event]] : []);
    return Object.keys({ ...entries, ...lists }).filter((event) => !isCurrent(event));
  };
  const takeOut = (event: string): void => {
    const list = readLists()[event];
    if (!Array.isArray(list) || !list.some(isOurs)) return;
    const places = list.flatMap((entry, index) => {
      const { hooks } = recordOf(entry);
      // The user may have put a hook of their own into our group.
      if (!Array.isArray(hooks) || hooks.every(isOurs)) return isOurs(entry) ? [[index]] : [];
      return hooks.flatMap((hook, inner) => (isOurs(hook) ? [[index, 'hooks', inner]] : []));
    });
    const isAll = places.length === list.length && places.every((place) => place.length === 1);
    editTextFile(path, (text) =>
      (isAll ? [[]] : places).reduceRight((rest, place) => removeJson(rest, ['hooks', event, ...place]), text),
    );
  };
  return {
    path,
    // A damaged file is no concern of ours unless we are in it.
    state: () =>
      !decodeText(readBytes(path) ?? Buffer.alloc(0)).includes(markOf(host))
        ? 'absent'
        : outdated().length > 0
          ? 'outdated'
          : 'current',
    check() {
      assertNoSymlink(path);
      readLists();
    },
    add() {
      editTextFile(path, (text) => (text.includes('{') ? text : `${text}${JSON.stringify(skeleton, null, 2)}\n`));
      if (!readJsonFile(path).hooks) editTextFile(path, (text) => appendJson(text, [], {}, 'hooks'));
      // Ours go last, since Codex trusts the user's own by their place in the list.
      for (const event of outdated()) {
        takeOut(event);
        const [entry, hasList] = [entries[event], event in readLists()];
        if (entry)
          editTextFile(path, (text) =>
            hasList ? appendJson(text, ['hooks', event], entry) : appendJson(text, ['hooks'], [entry], event),
          );
      }
    },
    remove() {
      for (const event of Object.keys(readLists()).reverse()) takeOut(event);
      if (Object.keys(readLists()).length === 0) editTextFile(path, (text) => removeJson(text, ['hooks']));
      if (readTextFile(path, MEGABYTE).replace(/\s/g, '') === JSON.stringify(skeleton)) removeWithFolders(base, path);
    },
  };
}

function removeWithFolders(base: string, path: string): void {
  assertNoSymlink(path);
  remove(path);
  try {
    for (let folder = dirname(path); folder !== base && isInside(base, folder); folder = dirname(folder)) rmdirSync(folder);
  } catch {
    // It holds something else.
  }
}
