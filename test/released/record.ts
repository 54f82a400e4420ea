// Usage: node --import tsx test/released/record.ts
// Writes the latest release's records in test/fixtures/. Their README says when that is allowed.
import { copyFileSync, cpSync, existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { SETTINGS } from '../../lib/project/settings-schema.ts';
import { memory, PACKAGE } from '../support/sandbox.ts';
import { readHelp } from './help.ts';
import { makeStore } from './make-store.ts';
import { readTools } from './mcp-tools.ts';
import { LATEST, recordPath, WIRE_EVERYTHING } from './records.ts';
import { tour } from './tour.ts';

/** For the settings whose values cannot be listed. */
const SAMPLES = {
  model: ['sonnet', 'org/model-1.5:8b@v2[1m]'],
  baseUrl: ['http://127.0.0.1:1', 'https://127.0.0.1:1/v1'],
  'refresh.at': [[], [1, 20, 30, 40, 50, 60, 70, 80, 90, 100]],
  'export.auto': ['memory', 'AGENTS.md,memory'],
  'git.remote': ['upstream', 'team/fork-1.x'],
};

/** Values below `depth` stand on one line each. */
function format(value, depth, indent = '') {
  if (depth === 0 || typeof value !== 'object' || Array.isArray(value)) return JSON.stringify(value);
  const lines = Object.entries(value).map(([key, item]) => `${indent}  "${key}": ${format(item, depth - 1, `${indent}  `)}`);
  return `{\n${lines.join(',\n')}\n${indent}}`;
}

const save = (name, value, depth) => writeFileSync(recordPath(LATEST, name), `${format(value, depth)}\n`);

test('commands', async (t) => {
  const box = await memory(t);
  const { stdout } = await box.clawlike(['--help']);
  const names = [...stdout.matchAll(/^ {2}(?!help)([a-z]+) /gm)].map(([, name]) => `clawlike ${name}`);
  const commands = {};
  for (const name of ['clawlike', ...names]) commands[name] = await readHelp(box, name);
  save('commands.json', commands, 3);
});

test('settings', () => {
  const settings = Object.entries(SETTINGS).map(([key, { fallback, expects, variable, personal = false }]) => {
    const listed = expects.replace(', with decimals', '').split(/, | to /);
    const takes = SAMPLES[key] ?? (typeof fallback === 'string' ? listed : listed.map((word) => JSON.parse(word)));
    return [key, { default: fallback, takes, variable, personal }];
  });
  save('settings.json', Object.fromEntries(settings), 1);
});

test('hooks', () => copyFileSync(join(PACKAGE, 'hooks/hooks.json'), recordPath(LATEST, 'hooks.json')));

test('wiring', async (t) => {
  const box = await memory(t);
  await box.ok(WIRE_EVERYTHING);
  rmSync(recordPath(LATEST, 'wiring'), { recursive: true, force: true });
  for (const path of box.git(['ls-files', '--others', '--exclude-standard']).split('\n'))
    cpSync(join(box.repo, path), recordPath(LATEST, `wiring/${path}`));
});

test('mcp', async (t) => save('mcp.json', await readTools(t, await memory(t)), 3));

test('json', async (t) => save('json.json', (await tour(t))[LATEST], 2));

// Its times and ids differ at each run, so it is made again only after its folder has been deleted.
test('clone', { skip: existsSync(recordPath(LATEST, 'clone')) }, makeStore);
