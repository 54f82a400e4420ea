import '../support/loopback-only.ts';
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { PACKAGE } from '../support/sandbox.ts';
import { claude } from './drivers/claude.ts';
import { codex } from './drivers/codex.ts';
import { copilot } from './drivers/copilot.ts';
import { gemini } from './drivers/gemini.ts';
import { opencode } from './drivers/opencode.ts';
import { FEATURES, SCENES } from './scenes.ts';

// Every scene, in every published client. One client alone: npm run test:conformance -- -t codex

const DRIVERS = [claude, codex, copilot, gemini, opencode];

for (const [index, driver] of DRIVERS.entries()) {
  for (const { name, play } of SCENES.filter(({ only }) => !only || only(driver))) {
    test(`${driver.id}: ${name}`, { timeout: 240_000 }, (t) => {
      const check = (feature, assertion) =>
        t.test(`${driver.id}: ${FEATURES[feature]}`, { skip: driver.differs[feature] === 'no' }, () =>
          assertion(driver.differs[feature]),
        );
      return play(t, driver, check, DRIVERS[(index + 1) % DRIVERS.length]);
    });
  }
}

test("the manual's table is what the scenes check", () => {
  const checked = Array.from(
    readFileSync(join(__dirname, 'scenes.ts'), 'utf8').matchAll(/\bcheck\('(\w+)'/g),
    ([, feature]) => feature,
  );
  assert.deepEqual(checked.sort(), Object.keys(FEATURES).sort());
  const table = [
    ['', ...DRIVERS.map(({ title }) => title)],
    ['---', ...DRIVERS.map(() => '---')],
    ...Object.entries(FEATURES).map(([feature, row]) => [row, ...DRIVERS.map(({ differs }) => differs[feature] ?? 'yes')]),
  ].map((cells) => `| ${cells.join(' | ')} |\n`);
  const page = readFileSync(join(PACKAGE, 'docs/agents.md'), 'utf8');
  assert.ok(page.includes(`\n\n${table.join('')}\n`), `docs/agents.md should hold:\n${table.join('')}`);
});
