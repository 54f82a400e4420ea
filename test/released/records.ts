import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PACKAGE } from '../support/sandbox.ts';

export const RELEASES = ['0.1', '0.2'];
export const LATEST = RELEASES.at(-1);

export const since = (first) => RELEASES.slice(RELEASES.indexOf(first));

export const recordPath = (release, name) => join(PACKAGE, `test/fixtures/released-${release}`, name);

export const readRecord = (release, name) => JSON.parse(readFileSync(recordPath(release, name), 'utf8'));

export const WIRE_EVERYTHING = ['init', '--agent', 'codex,copilot,gemini,opencode,cursor', '--hint', '--no-wire'];

/** Like `deepEqual`, except that `actual` may have more keys. */
export function assertHas(actual, expected) {
  assert.deepEqual(Object.fromEntries(Object.keys(expected).map((key) => [key, actual?.[key]])), expected);
}

/** Runs `clawlike`, and fails unless it exits with `code`. */
export async function exits(box, code, args, options = {}) {
  const result = await box.clawlike(args, options);
  assert.equal(result.code, code, `clawlike ${args.join(' ')} exited with ${result.code}, not ${code}: ${result.stderr}`);
  return result;
}
