import assert from 'node:assert/strict';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import * as z from 'zod/mini';
import { summarise } from '../../lib/learning/summarise.ts';
import { modelFor } from '../../lib/memory/setup/agents.ts';
import { askModel } from '../../lib/model/ask.ts';
import { readerOfSession } from '../../lib/model/reader.ts';
import { takeNotices } from '../../lib/project/notices.ts';
import { loadSettings } from '../../lib/project/settings.ts';
import { parseSession } from '../../lib/sessions/session-file.ts';
import { assertHolds, assertLacks, everythingStored } from '../support/assertions.ts';
import { useFakeClaude } from '../support/fake-claude.ts';
import { memory } from '../support/sandbox.ts';
import { sessionText } from '../support/search.ts';

// Which client reads a session, and how its failures are told. test/conformance calls the published clients.

const CLIENTS = ['codex', 'copilot', 'gemini', 'opencode'];
const QUESTION = { purpose: 'test', system: 'Be brief.', prompt: 'Mail a@b.', schema: z.object({ said: z.string() }) };

const program = (box, name, script) => box.write(join(box.bin, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
const prints = (value) => `cat <<'END'\n${JSON.stringify(value)}\nEND`;

async function ask(box, env, reader = (settings) => settings) {
  const { project } = await box.open();
  return box.call(() => askModel(project, reader(loadSettings(project)), QUESTION), { env });
}

test("a session goes to its own agent's client or to none, unless a provider is chosen", async (t) => {
  const box = await memory(t);
  for (const name of ['codex', 'copilot', 'opencode']) program(box, name, 'exit 1');
  const [github, own] = ['github', 'own-endpoint'].map((service) => ({ service, model: 'm' }));
  const unset = { CLAWLIKE_PROVIDER: undefined, CLAWLIKE_MODEL: 'sonnet', CLAWLIKE_BASE_URL: 'http://127.0.0.1:1' };
  const endpoint = { ...unset, COPILOT_PROVIDER_BASE_URL: 'http://127.0.0.1:1' };

  for (const [env, host, ranOn, expected] of [
    [unset, 'claude', undefined, /^claude sonnet http/],
    [unset, 'codex', undefined, /^codex$/],
    [unset, 'gemini', undefined, /^none "gemini" is not on PATH/],
    [unset, 'cursor', undefined, /^none no way is known/],
    [unset, 'anthropic', undefined, /^none /],
    [unset, 'opencode', undefined, /^none it is not known/],
    [unset, 'copilot', github, /^copilot$/],
    [unset, 'copilot', own, /^none it ran on an endpoint/],
    [endpoint, 'copilot', own, /^copilot$/],
    [endpoint, 'copilot', github, /^none it ran on GitHub/],
    [{ CLAWLIKE_PROVIDER: 'claude' }, 'codex', undefined, /^claude$/],
    [{ CLAWLIKE_PROVIDER: 'codex' }, 'cursor', undefined, /^codex$/],
    [{ CLAWLIKE_PROVIDER: 'none' }, 'codex', undefined, /^none$/],
    [{ CLAWLIKE_PROVIDER: 'nonsense' }, 'codex', undefined, /^none$/],
  ]) {
    const { provider, model, baseUrl, unread } = await box.call(() => readerOfSession(loadSettings(undefined), host, ranOn), {
      env,
    });
    assert.match([provider, model, baseUrl, unread].filter(Boolean).join(' '), expected, `${host}, with ${JSON.stringify(env)}`);
  }
});

test("Claude Code is not shown another agent's session, which gets a built-in summary and one notice", async (t) => {
  const box = await memory(t);
  const claude = useFakeClaude(box);
  delete box.env.CLAWLIKE_PROVIDER;
  const { project, settings } = await box.open();
  for (const [id, host] of Object.entries({ one: 'gemini', two: 'gemini', three: 'claude' })) {
    const text = sessionText([`Prompt ${id}`, 'Done.'], { host });
    box.write(`.clawlike/sessions/${id}.md`, text);
    assert.equal(
      await box.call(() => summarise({ project, writtenLines: async () => [] }, settings, parseSession(id, text), false)),
      undefined,
    );
  }

  assert.equal(claude.calls(), 1);
  assertHolds(claude.read('prompts'), 'Prompt three');
  assertHolds(box.read('.clawlike/sessions/one.md'), 'Asked: "Prompt one"');
  const [notice, ...more] = await box.call(() => takeNotices(project));
  assertHolds(notice, 'A gemini session was left to built-in extraction, since "gemini" is not on PATH.');
  assert.deepEqual(more, []);
});

test('init, status and doctor name the client of each agent that is wired', async (t) => {
  const box = await memory(t);
  for (const name of ['codex', 'copilot']) program(box, name, 'exit 1');
  delete box.env.CLAWLIKE_PROVIDER;

  assertHolds(await box.ok(['init', '--agent', 'codex,copilot']), 'gpt-6-luna (provider codex) or gpt-5-mini (provider copilot)');
  assertHolds(await box.ok(['status']), 'gpt-6-luna, through codex. gpt-5-mini, through copilot');
  assert.match((await box.clawlike(['doctor', '--no-hook'])).stdout, /^ok +provider +gpt-6-luna, through codex/m);
});

for (const name of CLIENTS) {
  test(`${name} fails in our own words, and leaves no folder, when it is missing, old, logged out or hangs`, async (t) => {
    const box = await memory(t);
    box.tolerateError(`model: ${name}: `);
    let tries = 0;
    // Another model ends the pause.
    const failure = async (env = {}) =>
      (await ask(box, { CLAWLIKE_PROVIDER: name, CLAWLIKE_MODEL: `m${tries++}`, ...env })).message;

    assertHolds(await failure(), `"${name}" is not on PATH`);
    program(box, name, `touch ${box.dir}/called`);
    assertHolds(await failure({ CLAWLIKE_BASE_URL: 'http://127.0.0.1:1' }), 'unset "baseUrl"');
    assert.equal(existsSync(join(box.dir, 'called')), false);
    for (const [said, message] of [
      ["error: unexpected argument '--xylophone'", 'update it'],
      ['Please log in, xylophone', 'is not logged in'],
      ['last status: 429 xylophone', 'limit was reached (429)'],
      ['xylophone', 'reported an error'],
    ]) {
      program(box, name, `env >${box.dir}/env; echo "${said}" >&2; exit 1`);
      assertHolds(await failure({ CODEX_THREAD_ID: 'outer', COPILOT_ALLOW_ALL: 'true' }), message);
    }
    assert.deepEqual(box.read('../../env').match(/^(?:CLAWLIKE_DISABLE|CODEX_THREAD_ID|COPILOT_ALLOW_ALL)=.*/gm), [
      'CLAWLIKE_DISABLE=1',
    ]);
    program(box, name, 'sleep 60');
    assertHolds(await failure({ CLAWLIKE_TIMEOUT_SECS: '1' }), 'did not answer within 1 s');

    assertLacks(everythingStored(box), 'xylophone');
    assertLacks(readdirSync(join(box.home, '.cache/clawlike-code/clients')).join(), 'call-');
  });
}

test("opencode is given a model of the session's own service, and is never left to pick one", async (t) => {
  const box = await memory(t);
  box.expectError('name no model');
  const answer = `echo "$*" >${box.dir}/args\n${prints({ type: 'text', part: { text: '{"said":"hi"}' } })}`;
  const chosen = async (config, ranOn) => {
    program(box, 'opencode', `if [ "$1" = debug ]; then\n${prints(config)}\nelse\n${answer}\nfi`);
    const reply = await ask(box, { CLAWLIKE_PROVIDER: 'opencode' }, (settings) => readerOfSession(settings, 'opencode', ranOn));
    return reply.ok ? /--model=(\S+)/.exec(box.read('../../args'))[1] : reply.message;
  };
  const config = { model: 'hosted/big', small_model: 'hosted/small' };

  assert.equal(await chosen(config, { service: 'hosted', model: 'other' }), 'hosted/small');
  assert.equal(await chosen(config, { service: 'local', model: 'org/llama' }), 'local/org/llama');
  assert.equal(await chosen({ model: 'hosted/big' }), 'hosted/big');
  assertHolds(await chosen({}), 'set "model"');
});

test("copilot's home for a call has the user's login and proxy, and nothing else of theirs", async (t) => {
  const box = await memory(t);
  const login = { loggedInUsers: [{ login: 'dev' }], lastLoggedInUser: { login: 'dev' }, authTokens: { dev: 'dummy' } };
  box.write(
    '../.copilot/config.json',
    `// Managed.\n${JSON.stringify({ ...login, installedPlugins: [{}], trustedFolders: ['/'] })}`,
  );
  box.write('../.copilot/settings.json', JSON.stringify({ proxyUrl: 'http://127.0.0.1:1', hooks: {} }));
  program(
    box,
    'copilot',
    `cp -R "$COPILOT_HOME" ${box.dir}/seen\n${prints({ type: 'assistant.message', data: { content: '{"said":"hi"}' } })}`,
  );

  assert.deepEqual(await ask(box, { CLAWLIKE_PROVIDER: 'copilot' }), { ok: true, value: { said: 'hi' } });
  assert.deepEqual(JSON.parse(box.read('../../seen/config.json')), login);
  assert.deepEqual(JSON.parse(box.read('../../seen/settings.json')), {
    proxyUrl: 'http://127.0.0.1:1',
    disableAllHooks: true,
    memory: false,
  });
});

test('gemini is sent no @ that would attach a file, and a quote comes back without the escape', async (t) => {
  const box = await memory(t);
  program(box, 'gemini', `cat >${box.dir}/prompt\n${prints({ response: JSON.stringify({ said: 'Mail a\\@b.' }) })}`);
  assert.deepEqual(await ask(box, { CLAWLIKE_PROVIDER: 'gemini' }), { ok: true, value: { said: 'Mail a@b.' } });
  assert.equal(box.read('../../prompt'), 'Mail a\\@b.');
});

test('where only another agent is in use, no command sends its words to Claude Code', async (t) => {
  const box = await memory(t);
  const claude = useFakeClaude(box);
  delete box.env.CLAWLIKE_PROVIDER;
  program(box, 'codex', 'exit 1');
  await box.ok(['init', '--agent', 'codex']);
  box.tolerateError(/codex/);
  assertHolds(await box.ok(['remember', 'Never run `make nuke`.', '--guard']), 'deny `make nuke`');
  await box.clawlike(['learn', '--keywords']);
  assert.equal(claude.calls(), 0);

  const opened = await box.open({ by: 'agent', through: 'mcp', host: 'codex' });
  const { provider } = await box.call(() => modelFor({ ...opened, settings: { ...opened.settings, provider: 'none' } }));
  assert.equal(provider, 'none');
});
