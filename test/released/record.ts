// Writes test/fixtures/released-0.1/. Its README says when that is allowed.
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { memory, PACKAGE, Sandbox } from '../support/sandbox.ts';
import { readHelp } from './help.ts';
import { makeStore } from './make-store.ts';
import { RELEASED } from './records.ts';
import { tour } from './tour.ts';

/** For the settings whose values cannot be listed. */
const SAMPLES = {
  model: ['sonnet', 'org/model-1.5:8b@v2[1m]'],
  baseUrl: ['http://127.0.0.1:1', 'https://127.0.0.1:1/v1'],
  'refresh.at': [[], [1, 20, 30, 40, 50, 60, 70, 80, 90, 100]],
  'git.remote': ['upstream', 'team/fork-1.x'],
};

/** Values below `depth` stand on one line each. */
function format(value, depth, indent = '') {
  if (depth === 0 || typeof value !== 'object' || Array.isArray(value)) return JSON.stringify(value);
  const lines = Object.entries(value).map(([key, item]) => `${indent}  "${key}": ${format(item, depth - 1, `${indent}  `)}`);
  return `{\n${lines.join(',\n')}\n${indent}}`;
}

const save = (name, value, depth) => writeFileSync(join(RELEASED, name), `${format(value, depth)}\n`);

test('commands', async (t) => {
  const box = await memory(t);
  const { stdout } = await box.clawlike(['--help']);
  const names = [...stdout.matchAll(/^ {2}(?!help)([a-z]+) /gm)].map(([, name]) => `clawlike ${name}`);
  const commands = {};
  for (const name of ['clawlike', ...names]) commands[name] = await readHelp(box, name);
  save('commands.json', commands, 3);
});

test('settings', async (t) => {
  const box = await memory(t);
  const manual = readFileSync(join(PACKAGE, 'docs/commands.md'), 'utf8').split('\n');
  const settings = (await box.json(['config'], { env: { CLAWLIKE_PROVIDER: undefined } })).map(({ key, value }) => {
    const [, name, , takes, meaning] = manual
      .find((line) => line.startsWith(`| \`${key}\``) && / \| .* \| /.test(line))
      .split('|');
    const listed = takes.trim().split(/, | to /);
    const values = SAMPLES[key] ?? (typeof value === 'string' ? listed : listed.map((word) => JSON.parse(word)));
    return [key, { default: value, takes: values, variable: /CLAWLIKE_\w+/.exec(meaning)?.[0], personal: name.includes('†') }];
  });
  save('settings.json', Object.fromEntries(settings), 1);
});

test('hooks', () => copyFileSync(join(PACKAGE, 'hooks/hooks.json'), join(RELEASED, 'hooks.json')));

test('json', async (t) => save('json.json', await tour(t, new Sandbox()), 2));

test('clone', makeStore);
