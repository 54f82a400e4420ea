import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { waitUntil } from '../../lib/base/wait.ts';
import { filesUnder } from './faults.ts';

export function assertHolds(text, ...parts) {
  for (const part of parts) assert.ok(text.includes(part), `missing: ${part}\n     in: ${text.slice(0, 3_000)}`);
}

export function assertLacks(text, ...parts) {
  for (const part of parts) assert.ok(!text.includes(part), `unwanted: ${part}\n      in: ${text.slice(0, 3_000)}`);
}

/** `part` is on that many lines of `text`. */
export function assertLines(text, part, expected) {
  const found = text.split('\n').filter((line) => line.includes(part)).length;
  assert.ok(found === expected, `${found} lines, not ${expected}, hold: ${part}\n in: ${text.slice(0, 3_000)}`);
}

/** Waits for another process to make `condition` hold. */
export async function eventually(condition) {
  assert.ok(await waitUntil(condition, 60_000), `never happened: ${condition}`);
}

/** Every file with its bytes, to show that nothing changed. */
export const snapshot = (folder) => Object.fromEntries(filesUnder(folder).map((path) => [path, readFileSync(path, 'latin1')]));

export const allObjects = (box, cwd = box.repo) => box.git(['cat-file', '--batch-all-objects', '--batch'], cwd);

/** Every byte that the product has written or could have, with git's objects unpacked. Transcripts are the host's. */
export function everythingStored(box) {
  const isOurs = (path) => !path.includes('/.git/objects/') && !path.startsWith(join(box.env.CLAUDE_CONFIG_DIR, 'projects'));
  const files = [box.home, box.env.TMPDIR].flatMap(filesUnder).filter(isOurs);
  return [...files.map((path) => readFileSync(path, 'utf8')), allObjects(box)].join('\n').replaceAll('\0', '');
}
