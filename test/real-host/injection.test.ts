import assert from 'node:assert/strict';
import { test } from 'node:test';
import { hostWithMemory, occurrences, textOf } from '../support/host.ts';

// Together these are three times what the host delivers for one hook command.
const RULES = Array.from(
  { length: 300 },
  (_, index) =>
    `Rule ${index + 1}: before changing module m${index + 1}, read its owner's notes and run the checks that they list.`,
);

async function hostWithRules(t) {
  const host = await hostWithMemory(t);
  for (const rule of RULES) addRule(host, rule);
  return host;
}

function addRule(host, rule) {
  const path = '.clawlike/context/AGENTS.md';
  host.write(path, `${host.read(path)}- ${rule}\n`);
}

function assertEachRuleOnce(text) {
  assert.deepEqual(
    RULES.filter((rule) => occurrences(text, rule) !== 1),
    [],
  );
}

async function say(host, terminal, prompt, reply) {
  host.api.script.push(reply);
  await terminal.type(prompt);
  await terminal.answered(reply);
}

test('all 300 rules reach the model at startup', async (t) => {
  const host = await hostWithRules(t);
  await host.print('Hello');
  assertEachRuleOnce(host.received);
});

test('all 300 rules reach a subagent', async (t) => {
  const host = await hostWithRules(t);
  host.api.script.push({ tool: 'Agent', input: { description: 'Look', prompt: 'Count the modules.', subagent_type: 'Explore' } });

  await host.print('Delegate this');

  const subagent = host.turns.map(textOf).find((text) => text.includes('Count the modules.') && !text.includes('Delegate this'));
  assertEachRuleOnce(subagent);
});

test('a resumed session gets a rule that was added since, and unchanged rules are not sent twice', async (t) => {
  const host = await hostWithRules(t);
  await host.print('First prompt');
  await host.print('Second prompt', ['--continue']);
  assert.match(host.received, /First prompt/);
  assertEachRuleOnce(host.received);

  addRule(host, 'Deploy on Tuesdays only.');
  await host.print('Third prompt', ['--continue']);
  assert.match(host.received, /Deploy on Tuesdays only/);
});

const SIGNS_OF_THE_END = {
  '/clear': (screen) => !screen.includes('First reply.'),
  '/compact': (screen) => screen.includes('Compacted'),
};

for (const [command, hasEnded] of Object.entries(SIGNS_OF_THE_END)) {
  test(`all 300 rules reach the model again after ${command}`, async (t) => {
    const host = await hostWithRules(t);
    const terminal = await host.interactive();
    await say(host, terminal, 'First prompt', 'First reply.');
    addRule(host, 'Deploy on Tuesdays only.');

    await terminal.type(command);
    await terminal.until(`the end of ${command}`, () => hasEnded(terminal.screen));
    await say(host, terminal, 'Second prompt', 'Second reply.');

    // The recap quotes the cleared session if the worker has summarised it by then.
    assert.doesNotMatch(host.received.replace(/<recalled-memory>.*?<\/recalled-memory>/gs, ''), /First prompt/);
    assert.match(host.received, /Deploy on Tuesdays only/);
    assertEachRuleOnce(host.received);
  });
}
