import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PACKAGE } from '../support/sandbox.ts';

export const RELEASED = join(PACKAGE, 'test/fixtures/released-0.1');

export const readRecord = (name) => JSON.parse(readFileSync(join(RELEASED, name), 'utf8'));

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
