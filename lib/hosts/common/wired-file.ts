import { accessSync, constants, rmdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { stripComments } from 'jsonc-parser';
import { decodeText } from '../../base/encoding.ts';
import { failure } from '../../base/errors.ts';
import { assertNoSymlink, isInside, remove, stat } from '../../base/files.ts';
import { isRecord, parseJson } from '../../base/json.ts';
import { readJsonFile } from '../../base/json-file.ts';
import { editTextFile, readBytes, readTextFile } from '../../base/text-file.ts';
import { MEGABYTE } from '../../base/units.ts';
import type { WiredFile } from '../setup.ts';
import { frameOf, isCurrent, withEntries, withoutEntries } from './hook-entries.ts';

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
      assertWritable(path);
      if (stat(path) && state() === 'absent') throw failure(`${path} holds something else. Move it away, and run this again.`);
    },
    add: () => editTextFile(path, () => text),
    remove: () => removeWithFolders(base, path),
  };
}

interface Format {
  /** The keys that the file must have. */
  required?: Record<string, unknown>;
  /** All that the client can parse, where that is known. */
  syntax?: keyof typeof SYNTAXES;
}

const SYNTAXES = {
  json: { strip: (text: string) => text, unwanted: 'byte order mark, comments or trailing commas' },
  commented: { strip: (text: string) => stripComments(text, ' '), unwanted: 'byte order mark or trailing commas' },
};

/** An entry for each event under `hooks`, in a file that holds the user's own too. Ours are known by holding `mark`. */
export function hookEntries(
  base: string,
  name: string,
  mark: string,
  entries: Record<string, object>,
  { required = {}, syntax }: Format = {},
): WiredFile {
  const [path, wanted] = [join(base, name), { mark, entries, required }];
  const rawText = (): string => decodeText(readBytes(path) ?? Buffer.alloc(0));
  const checkedText = (): string => {
    const { hooks = {} } = readJsonFile(path);
    if (isRecord(hooks) && Object.keys(entries).every((event) => hooks[event] === undefined || Array.isArray(hooks[event])))
      return rawText();
    throw failure(`"hooks" in ${path} must map each event to a list. Fix it, and run this again.`);
  };
  return {
    path,
    // A damaged file is no concern of ours unless we are in it.
    state: () => (!rawText().includes(wanted.mark) ? 'absent' : isCurrent(checkedText(), wanted) ? 'current' : 'outdated'),
    check() {
      assertWritable(path);
      if (!isCurrent(withEntries(checkedText(), wanted), wanted))
        throw failure(`${path} cannot be added to: it holds no object, or a key twice. Fix it, and run this again.`);
    },
    flaw() {
      const [bytes, known] = [readBytes(path), syntax && SYNTAXES[syntax]];
      const isUnreadable = bytes && known && parseJson(known.strip(bytes.toString())) === undefined;
      return isUnreadable ? `Save ${name} as UTF-8, with no ${known.unwanted}.` : undefined;
    },
    frame: () => (stat(path) ? frameOf(checkedText()) : []),
    add: () => editTextFile(path, (text) => withEntries(text, wanted)),
    remove(frame) {
      const rest = withoutEntries(checkedText(), wanted, frame);
      if (rest === undefined) removeWithFolders(base, path);
      else editTextFile(path, () => rest);
    },
  };
}

function assertWritable(path: string): void {
  assertNoSymlink(path);
  let nearest = path;
  while (!stat(nearest)) nearest = dirname(nearest);
  if (nearest !== path && !stat(nearest)?.isDirectory())
    throw failure(`${nearest} is a file, and has to be a folder. Move it away, and run this again.`);
  try {
    accessSync(nearest === path ? dirname(path) : nearest, constants.W_OK);
  } catch {
    throw failure(`${path} cannot be written. Make its folder writable, or run this outside the agent's sandbox.`);
  }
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
