// The variables that stand for a setting are in settings.test.ts.
import assert from 'node:assert/strict';
import { chmodSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { DIALECTS, startModelServer } from '../support/model-server.ts';
import { Sandbox } from '../support/sandbox.ts';
import { exits } from './records.ts';

const PROVIDERS = [
  ['anthropic', 'ANTHROPIC_BASE_URL', 'ANTHROPIC_API_KEY'],
  ['anthropic', 'ANTHROPIC_BASE_URL', 'ANTHROPIC_AUTH_TOKEN'],
  ['openai', 'OPENAI_BASE_URL', 'OPENAI_API_KEY'],
  ['google', 'GOOGLE_GEMINI_BASE_URL', 'GOOGLE_API_KEY'],
  ['google', 'GOOGLE_GEMINI_BASE_URL', 'GEMINI_API_KEY'],
  ['google', 'GOOGLE_GEMINI_BASE_URL', 'GOOGLE_GENERATIVE_AI_API_KEY'],
  ['moonshotai', 'MOONSHOT_BASE_URL', 'MOONSHOT_API_KEY'],
];

const box = new Sandbox().useThisProcess();
before(async () => {
  await box.init();
  box.write('.clawlike/lessons/rule.md', '---\ncommands: [npm install]\naction: deny\n---\nUse pnpm.\n');
  box.write('.clawlike/sessions/one.md', '## User\nRetry the webhook.\n');
});
after(() => box.close());

for (const [provider, address, key] of PROVIDERS) {
  test(`${provider} is called at ${address} with ${key}`, async (t) => {
    const server = await startModelServer(t, { body: DIALECTS[provider].answer('{"ready": true}') });
    // Should the address be ignored, the call goes to a closed port on loopback and not to the provider.
    const closed = { HTTPS_PROXY: 'http://127.0.0.1:1', NO_PROXY: '127.0.0.1' };
    const env = { ...closed, CLAWLIKE_PROVIDER: provider, [address]: server.url, [key]: 'dummy-for-this-test' };
    await box.clawlike(['doctor', '--call-model', '--no-hook'], { env });
    assert.match(JSON.stringify(server.requests.map(({ headers }) => headers)), /dummy-for-this-test/);
  });
}

for (const address of ['OLLAMA_HOST', 'OLLAMA_BASE_URL']) {
  test(`ollama is called at ${address}`, async (t) => {
    const server = await startModelServer(t, { body: DIALECTS.ollama.answer('{"ready": true}') });
    await box.clawlike(['doctor', '--call-model', '--no-hook'], { env: { CLAWLIKE_PROVIDER: 'ollama', [address]: server.url } });
    assert.equal(server.requests.length, 1);
  });
}

test('in GitHub Actions, check adds annotations', async () => {
  box.write('.clawlike/lessons/todo.md', '---\nguards: [{write: src/, adds: TODO}]\n---\nLeave no TODO.\n');
  box.git(['add', '.clawlike/lessons']);
  box.git(['commit', '-qm', 'Add lessons']);
  box.write('src/a.ts', '// TODO\n');
  box.git(['add', 'src']);
  const { stdout } = await exits(box, 0, ['check', '--staged'], { env: { GITHUB_ACTIONS: 'true' } });
  assert.match(stdout, /^::warning file=src\/a\.ts,line=1,/m);
});

test('CLAWLIKE_DISABLE switches the hooks off, as 1 or as true', async () => {
  // From here on, it is the scripts that read the variables.
  box.useScripts();
  const call = { tool_name: 'Bash', tool_input: { command: 'npm install' } };
  const replies = async (value) => (await box.hook('PreToolUse', box.transcript(), call, { CLAWLIKE_DISABLE: value })).length;
  assert.deepEqual([await replies('1'), await replies('true'), await replies('')], [0, 0, 1]);
});

test('CLAWLIKE_NODE names the Node to use', async () => {
  const node = join(box.dir, 'other-node');
  box.write(node, '#!/bin/sh\necho the other Node\n');
  chmodSync(node, 0o755);
  assert.equal((await box.clawlike(['--version'], { env: { CLAWLIKE_NODE: node } })).stdout, 'the other Node\n');
});

test('XDG_CACHE_HOME moves the cache', async () => {
  await exits(box, 0, ['lessons'], { env: { XDG_CACHE_HOME: join(box.dir, 'cache') } });
  assert.ok(existsSync(join(box.dir, 'cache/clawlike-code')));
});

test('a lesson opens in VISUAL, and otherwise in EDITOR', async () => {
  const edited = async (env) => (await box.json(['edit', 'rule', '--dry-run'], { env })).text;
  assert.equal(await edited({ VISUAL: 'echo Visual. >', EDITOR: 'echo Editor. >' }), 'Visual.');
  assert.equal(await edited({ EDITOR: 'echo Editor. >' }), 'Editor.');
});

test('FORCE_COLOR colours a search, unless NO_COLOR is set', async () => {
  const isColoured = async (env) => (await exits(box, 0, ['search', 'webhook'], { env })).stdout.includes('\u001b[');
  assert.equal(await isColoured({ FORCE_COLOR: '1' }), true);
  assert.equal(await isColoured({ FORCE_COLOR: '1', NO_COLOR: '1' }), false);
});
