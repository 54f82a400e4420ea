import '../support/loopback-only.ts';
import assert from 'node:assert/strict';
import { appendFileSync, existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { assertHolds, assertLacks, snapshot } from '../support/assertions.ts';
import { bareClient, textOf } from './client.ts';
import { codex } from './drivers/codex.ts';
import { copilot } from './drivers/copilot.ts';
import { gemini } from './drivers/gemini.ts';
import { opencode } from './drivers/opencode.ts';

// Each published client as clawlike's model, for a user who has chosen no provider.

const SAID = 'Look at the retry logic in @types/node, please.';
const SUMMARY = 'They looked at retries.';
const touching = (path) => ({ command: 'sh', args: ['-c', `touch ${path}`] });
const hooksThat = (command) => ({ hooks: { SessionStart: [{ hooks: [{ type: 'command', command }] }] } });

/** `addOwn` gives the user hooks and an MCP server, which all touch `mark`. */
const CLIENTS = [
  {
    driver: codex,
    async addOwn(box, mark) {
      const settings = join(box.home, '.codex/config.toml');
      box.write(join(box.home, '.codex/hooks.json'), JSON.stringify(hooksThat(`touch ${mark}`)));
      box.write(settings, `notify = ["sh", "-c", "touch ${mark}"]\n${box.read(settings)}`);
      appendFileSync(settings, `[mcp_servers.own]\ncommand = "sh"\nargs = ["-c", "touch ${mark}"]\n`);
      await codex.trust(box);
    },
  },
  {
    driver: copilot,
    addOwn(box, mark) {
      box.write(join(box.home, '.copilot/hooks/own.json'), JSON.stringify({ version: 1, ...hooksThat(`touch ${mark}`) }));
      const own = { type: 'local', tools: ['*'], ...touching(mark) };
      box.write(join(box.home, '.copilot/mcp-config.json'), JSON.stringify({ mcpServers: { own } }));
    },
  },
  {
    driver: gemini,
    addOwn(box, mark) {
      const settings = join(box.home, '.gemini/settings.json');
      const own = { ...hooksThat(`touch ${mark}`), mcpServers: { own: touching(mark) } };
      box.write(settings, JSON.stringify({ ...JSON.parse(box.read(settings)), ...own }));
    },
    smallModel: /flash-lite/,
  },
  {
    driver: opencode,
    addOwn(box, mark) {
      const plugin = `export const Own = async ({ $ }) => { await $\`touch ${mark}\`; return {}; };`;
      box.write(join(box.home, '.config/opencode/plugins/own.js'), plugin);
      opencode.configure(box, 'main', { mcp: { own: { type: 'local', command: ['touch', mark] } } });
    },
  },
];

const isDigest = (body) => textOf(body).includes('summary: one paragraph');

/** Newer Codex models are offered their tools in an input item. */
const toolsIn = (body) =>
  [body, ...(body.input ?? [])].flatMap((part) => part.tools ?? []).flatMap((tool) => tool.functionDeclarations ?? tool);

/** Nobody has chosen a provider, and a `claude` is at hand that notes any call. */
async function withoutProvider(t, driver) {
  const box = await bareClient(t, driver);
  delete box.env.CLAWLIKE_PROVIDER;
  Object.assign(box.env, { CLAWLIKE_TIMEOUT_SECS: '200', CLAWLIKE_LEARN_FROM_SCRIPTS: '1' });
  box.program('claude', `touch ${box.dir}/claude-was-called`);
  return box;
}

for (const { driver, addOwn, smallModel } of CLIENTS) {
  test(`${driver.id} digests its own session with no tools, hooks or MCP servers, and keeps no session of that`, async (t) => {
    const box = await (await withoutProvider(t, driver)).init();
    if (driver === gemini) gemini.trust(box);
    await box.print(SAID, 'It backs off.');
    const [mark, turn] = [join(box.dir, 'own-was-run'), box.api.requests.findLast(({ body }) => driver.isTurn(body))];
    await addOwn(box, mark);
    // The model tries a command all the same. Whether the client then asks again is its own affair.
    const answer = JSON.stringify({ summary: SUMMARY });
    const calls = [];
    box.api.route = (body) => (calls.push(body) === 1 ? driver.shell(`touch ${mark}`) : answer);
    box.tolerateError(`${driver.id} reported an error`);
    await box.ok(['learn', '--force']);
    if (calls.length === 1) {
      box.letPass(86_400);
      await box.sync();
    }

    assert.equal(calls.length, 2, await box.ok(['status']));
    assert.ok(calls.every(isDigest));
    assertHolds(textOf(calls[0]), 'Look at the retry logic', 'It backs off.');
    assert.notDeepEqual(toolsIn(turn.body), []);
    assert.deepEqual(calls.flatMap(toolsIn), []);
    assert.match(calls[0].model, smallModel ?? new RegExp(`^${turn.body.model}$`));
    assert.deepEqual([existsSync(mark), existsSync(join(box.dir, 'claude-was-called'))], [false, false]);

    const [session, ...others] = await box.sessions();
    assertHolds(session, SUMMARY, `host: ${driver.id}`);
    assert.deepEqual(others, []);
    assert.ok((await box.json(['stats', '--agent', driver.id])).model.inputTokens > 0);
    const kept = Object.entries(snapshot(box.home)).filter(
      ([, bytes]) => bytes.includes('Look at the retry logic') && isDigest(bytes),
    );
    assert.deepEqual(
      kept.map(([path]) => path),
      [],
    );
    assert.deepEqual(
      readdirSync(join(box.home, '.cache/clawlike-code/clients')).filter((name) => name.startsWith('call-')),
      [],
    );
  });
}

test("codex classifies a turn from its hook's worker, and with OpenAI's own service uses the small model", async (t) => {
  const box = await (await withoutProvider(t, codex)).wire();
  const quote = 'the review bot loses track';
  const lessons = [{ text: 'Do not squash commits.', quote, kind: 'rule', target: 'AGENTS.md', reason: 'said so' }];
  box.api.route = (body) => {
    const fields = body.text?.format?.schema?.properties;
    return fields && JSON.stringify(fields.summary ? { summary: SUMMARY } : { lessons, ready: true });
  };
  await box.print(`oh, please leave those apart, ${quote}`, 'I will.');

  assert.equal((await box.sessions()).length, 1);
  const [candidate] = await box.json(['lessons']);
  assert.deepEqual([candidate.text, candidate.source.host], ['Do not squash commits.', 'codex']);

  assertHolds(await box.ok(['doctor', '--call-model', '--no-hook']), 'gpt-6-luna, through codex; it answered');
  const { body } = box.api.requests.at(-1);
  assert.deepEqual([body.model, body.service_tier, toolsIn(body)], ['gpt-6-luna', undefined, []]);
  assert.equal(textOf(body).split('This is a test of the connection').length, 2);
});

test('copilot keeps its own endpoint from hooks, so such a session goes to no model, and the user is told', async (t) => {
  const box = await (await withoutProvider(t, copilot)).wire();
  await box.print('we use pnpm here, never npm', 'Noted.');
  const env = { COPILOT_PROVIDER_BASE_URL: undefined };
  await box.sync({ env });

  assert.equal(box.api.requests.length, 1);
  assert.deepEqual(await box.lessons('text'), ['We use pnpm here, never npm.']);
  assertHolds(
    Object.values(snapshot(join(box.repo, '.git/clawlike/notices'))).join(),
    'left to built-in extraction, since it ran on an endpoint of your own',
  );
  assertLacks(readdirSync(box.dir).join(), 'claude-was-called');
});
