import { closeSync, openSync, readSync } from 'node:fs';
import { decodeText } from '../../base/encoding.ts';
import { failure, messageOf } from '../../base/errors.ts';
import { stat } from '../../base/files.ts';
import { readTextFile } from '../../base/text-file.ts';
import { MEGABYTE } from '../../base/units.ts';
import { type Backup, parseBackup } from './format.ts';

/** A JavaScript string holds little more. */
const MAX_BYTES = 500 * MEGABYTE;

/** Whether a file is meant as JSON, by its name or by how it starts. */
export function isJsonFile(path: string): boolean {
  if (!stat(path)?.isFile()) return false;
  if (/\.jsonl?$/i.test(path)) return true;
  const start = Buffer.alloc(256);
  const file = openSync(path, 'r');
  try {
    return /^\s*\{\s*"/.test(decodeText(start.subarray(0, readSync(file, start))));
  } finally {
    closeSync(file);
  }
}

export function readBackup(path: string): Backup {
  try {
    return parseBackup(readTextFile(path, MAX_BYTES));
  } catch (error) {
    throw failure(`Nothing was imported from ${path}: ${messageOf(error)}.`);
  }
}
