import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parseDotEnv } from '../../lib/project/settings-dotenv.ts';
import { checkSetting } from '../../lib/project/settings-schema.ts';
import { assertHolds } from '../support/assertions.ts';
import { memory } from '../support/sandbox.ts';

test('a setting takes its value as JSON or spelled out', () => {
  for (const [key, value, spellings] of [
    ['provider', 'none', ['none', ' NONE ']],
    ['dailyCalls', 7, [7, '7', ' 007\n']],
    ['share', true, [true, 1, '1', 'Yes', 'ON', 'true']],
    ['share', false, [false, 0, '0', 'no', 'Off', 'FALSE']],
    ['refresh.at', [30, 52.5], [[30, 52.5], '30,52.5', '30% 52.5%', '[30, 52.5]']],
    ['refresh.at', [], [[], 'off', 'None']],
    ['model', 'Opus[1m]', [' Opus[1m] ']],
  ])
    for (const typed of spellings) assert.deepEqual(checkSetting(key, typed), value, `${key} ${typed}`);
});

test('a setting takes nothing else', () => {
  for (const [key, spellings] of [
    ['provider', ['nobody', ['none'], 1]],
    ['dailyCalls', [-1, 1.5, '1e2', '0x10', ' ', true, 100_001]],
    ['share', ['y', 2, 'constructor']],
    ['refresh.at', ['0', '101', 'half', Array(11).fill(5)]],
    ['model', ['--help', 4]],
  ])
    for (const typed of spellings) assert.equal(checkSetting(key, typed), undefined, `${key} ${typed}`);
});

test('no blank line or comment in .env hides the variable after it', () => {
  for (const line of ['   ', '\t', '  # a comment', '# A=1', "# it's", '', 'stray words'])
    assert.deepEqual(parseDotEnv(`KEY=1\n${line}\nCLAWLIKE_PROVIDER=none\n`), { KEY: '1', CLAWLIKE_PROVIDER: 'none' }, line);
});

test('a value in .env may be exported, quoted, spaced or followed by a comment', () => {
  for (const line of ['A=x', 'export A=x', '  A = x  ', 'A="x"', "A='x'", 'A=`x`', 'A=x # why', 'A="x" # "why"', 'A="x";'])
    assert.deepEqual(parseDotEnv(line), { A: 'x' }, line);
  assert.deepEqual(parseDotEnv('A="x#y=z"\nB=\nC="1\n2"'), { A: 'x#y=z', B: '', C: '1\n2' });
});

test('a choice of provider that cannot be read calls no model, and status says why', async (t) => {
  const box = await memory(t);
  const env = { CLAWLIKE_PROVIDER: undefined };
  const provider = async () => (await box.ok(['config', 'get', 'provider'], { env })).trim();
  const [dotEnv, config] = ['.env', 'config.json'].map((name) => `${box.home}/.config/clawlike-code/${name}`);
  for (const text of [
    'A=1\n   \nCLAWLIKE_PROVIDER=none\n',
    'A=1\n  # no model\nCLAWLIKE_PROVIDER=none\n',
    'A="open\nCLAWLIKE_PROVIDER=none\nB="x"\n',
    'CLAWLIKE_PROVIDER="none\n',
    'CLAWLIKE_PROVIDER none\n',
    'set CLAWLIKE_PROVIDER=none\r\n',
    'CLAWLIKE_PROVIDER=off\n',
    'CLAWLIKE_PROVIDER=openai\nCLAWLIKE_BASE_URL=localhost:8080\n',
  ]) {
    box.write(dotEnv, text);
    assert.equal(await provider(), 'none', text);
  }
  assertHolds(await box.ok(['status'], { env }), '"baseUrl" is not understood, so there "provider" counts as none');

  box.write(dotEnv, '# CLAWLIKE_PROVIDER=none\n');
  box.write('.clawlike/config.json', '{"provider": ');
  assert.equal(await provider(), 'claude');
  box.write(config, '{"provider": "none"');
  assert.equal(await provider(), 'none');
  box.write('.git/clawlike/config.json', '{"provider": "ollama"}');
  assert.equal(await provider(), 'ollama');
});

test('a value of share that is not understood shares nothing', async (t) => {
  const box = await memory(t, '--share');
  assert.equal((await box.ok(['config', 'get', 'share'], { env: { CLAWLIKE_SHARE: 'nope' } })).trim(), 'false');
});
