import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { assertHolds } from './support/assertions.ts';
import { contextOf, memory, PACKAGE, repository } from './support/sandbox.ts';

const read = (name) => JSON.parse(readFileSync(join(PACKAGE, name), 'utf8'));

/** The forms of range that the lockfile has. Any other fails the test. */
function allows(range, version) {
  return range.split('||').some((part) => {
    const [, sign, least] = /^\s*(>=|\^)?\s*(\d+(?:\.\d+)*)\s*$/.exec(part) ?? assert.fail(`an unknown range: ${range}`);
    const isNewEnough = version.localeCompare(least, 'en', { numeric: true }) >= 0;
    return isNewEnough && (sign === '>=' || Number.parseInt(version, 10) === Number.parseInt(least, 10));
  });
}

test('every dependency installs on the oldest Node that engines allows', () => {
  const oldest = read('package.json').engines.node.replace('>=', '');
  const refusing = Object.entries(read('package-lock.json').packages).filter(
    ([, { engines }]) => !allows(engines?.node ?? '>=0', oldest),
  );
  assert.deepEqual(refusing, []);
  assert.equal(allows('^18.2 || >=22.0.0', oldest), false);
});

test('on Windows, init says that it needs WSL and creates nothing, and doctor says so too', async (t) => {
  const [empty, cloned] = [repository(t), await memory(t)];
  const platform = Object.getOwnPropertyDescriptor(process, 'platform');
  Object.defineProperty(process, 'platform', { value: 'win32' });
  try {
    assertHolds(await empty.fails(1, ['init']), 'Windows is not supported outside WSL.');
    assertHolds(await cloned.fails(1, ['doctor']), 'Windows is not supported outside WSL.');
  } finally {
    Object.defineProperty(process, 'platform', platform);
  }
  assert.equal(existsSync(join(empty.repo, '.clawlike')), false);
});

test("under an older client's -p, which only its entry point tells, no turn is continued", async (t) => {
  for (const [entry, raised] of [
    ['sdk-cli', false],
    ['sdk-ts', false],
    ['cli', true],
  ]) {
    const box = await memory(t);
    box.env.CLAUDE_CODE_ENTRYPOINT = entry;
    const chat = box.transcript().user('we use pnpm here, never npm').assistant('Understood.');
    assert.equal(contextOf(await box.hook('Stop', chat)).includes('clawlike accept'), raised, entry);
  }
});
