import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { test } from 'node:test';
import { bash, hostWithMemory, occurrences, textOf } from '../support/host.ts';

const CORRECTION = 'we use pnpm here, never npm';
// Worded unlike the correction, so that it can only have come from the model.
const LESSON = 'Install packages with pnpm, never npm.';

async function hostWithClassifier(t) {
  const host = await hostWithMemory(t);
  host.env.CLAWLIKE_PROVIDER = undefined;
  host.proposals.push({ text: LESSON, target: 'AGENTS.md', quote: CORRECTION });
  return host;
}

/** A reply that runs the command which the proposal offers. */
function settleWith(verb) {
  return (body) => bash(new RegExp(`clawlike ${verb} [\\w-]+-[\\da-f]{6}`).exec(textOf({ body }))?.[0] ?? 'false');
}

async function correctTheAgent(host, verb) {
  host.api.script.push('Understood.', settleWith(verb), 'That is settled.');
  const terminal = await host.interactive(['--allowedTools', 'Bash(clawlike:*)']);
  await terminal.type(CORRECTION);
  await terminal.answered('That is settled.');
  const { screen } = terminal;
  await terminal.exit();
  return screen;
}

test('a correction is proposed in its own turn, accepted, committed and known in the next session', async (t) => {
  const host = await hostWithClassifier(t);

  const screen = await correctTheAgent(host, 'accept');

  assert.match(host.classifierCalls[0].body.model, /haiku/);
  assert.equal(occurrences(host.received, `Lesson: ${LESSON}`), 1);
  assert.doesNotMatch(screen, /hook (error|problem)|reported a problem/i);
  assert.match(screen, /clawlike forget/);
  assert.equal(host.git(['log', '-1', '--format=%s']), `Learn: ${LESSON}`);
  assert.equal(host.git(['status', '--porcelain']), '');
  const [session] = await host.savedSessions();
  assert.match(session, /## Summary\s+A scripted summary\./);
  assert.equal(occurrences(session, '## User'), 1);
  assert.match(host.git(['grep', '-h', CORRECTION, 'refs/clawlike/sessions']), /pnpm/);

  await host.print('Hello');
  assert.match(host.received, new RegExp(`<layer name="AGENTS[^<]*- ${LESSON}`));
});

test('a rejected proposal leaves no commit, and the next session does not hear of it', async (t) => {
  const host = await hostWithClassifier(t);

  await correctTheAgent(host, 'reject');

  assert.ok(host.received.includes(LESSON));
  assert.equal(host.git(['log', '-1', '--format=%s']), 'Add memory');
  assert.equal(host.git(['status', '--porcelain']), '');
  await host.print('Hello');
  assert.ok(!host.received.includes(LESSON));
});

test('prompts typed while the agent is answering are each saved with their own reply', async (t) => {
  const host = await hostWithMemory(t);
  const terminal = await host.interactive();
  const said = [];

  for (const step of [1, 2, 3, 4]) {
    const [slow, slowReply, queued, reply] = ['Slow', 'Slowly done', 'Queued', 'Also done'].map((word) => `${word} step ${step}`);
    host.api.script.push({ text: slowReply, delayMs: 1_500 }, reply);
    await terminal.type(slow);
    await terminal.until('the slow request', () => host.api.script.length === 1);
    await terminal.type(queued);
    await terminal.answered(reply);
    said.push(slow, slowReply, queued, reply);
  }
  await terminal.exit();

  const [session] = await host.savedSessions();
  assert.deepEqual(session.match(/^[\w ]+ step \d$/gm), said);
});

test('a reply that the host flushes after Stop has started is saved at once, and only once', async (t) => {
  const host = await hostWithMemory(t);
  const replies = ['Alpha is done.', 'Beta is done.', 'Gamma is done.'];
  const terminal = await host.interactive();

  for (const [index, reply] of replies.entries()) {
    host.api.script.push(reply);
    await terminal.type(`Do step ${index + 1}`);
    await terminal.answered(reply);
    const search = ['grep', '-q', reply, 'refs/clawlike/sessions'];
    await terminal.until(`"${reply}" in git`, () => spawnSync('git', search, { cwd: host.repo, env: host.env }).status === 0);
  }
  await terminal.exit();

  const [session] = await host.savedSessions();
  assert.deepEqual(session.slice(session.indexOf('## User')).match(/Do step \d|\w+ is done\./g), [
    ...['Do step 1', 'Alpha is done.'],
    ...['Do step 2', 'Beta is done.'],
    ...['Do step 3', 'Gamma is done.'],
  ]);
});

test("the nested claude call runs none of the user's hooks and is sent none of their instructions", async (t) => {
  const host = await hostWithClassifier(t);
  const log = join(host.dir, 'hooks.log');
  const logEvent = (event) => [event, [{ hooks: [{ type: 'command', command: `echo ${event} >> '${log}'` }] }]];
  const hooks = Object.fromEntries(['SessionStart', 'UserPromptSubmit', 'Stop'].map(logEvent));
  host.write(join(host.env.CLAUDE_CONFIG_DIR, 'settings.json'), JSON.stringify({ hooks }));
  host.write(join(host.env.CLAUDE_CONFIG_DIR, 'CLAUDE.md'), 'Sign every answer with a walrus.');

  await host.print(CORRECTION);

  assert.equal((await host.savedSessions()).length, 1);
  assert.equal(host.read(log), 'SessionStart\nUserPromptSubmit\nStop\n');
  assert.match(host.received, /walrus/);
  assert.equal(host.classifierCalls.length, 1);
  assert.doesNotMatch(host.classifierCalls[0].text, /walrus/);
});

test('claude -p prints the reply and nothing else, and the candidate waits for a later session', async (t) => {
  const host = await hostWithClassifier(t);
  host.api.script.push('Understood.', 'A reply to a hook.');

  assert.deepEqual(await host.print(CORRECTION), { code: 0, stdout: 'Understood.\n', stderr: '' });

  await host.clawlike(['sync']);
  assert.deepEqual(
    (await host.json(['lessons'])).map(({ text, status }) => ({ text, status })),
    [{ text: LESSON, status: 'candidate' }],
  );
  assert.equal(host.git(['status', '--porcelain']), '');
});

test("a script's orders are recorded as such, and no model is asked about them", async (t) => {
  const host = await hostWithClassifier(t);
  host.env.CLAWLIKE_LEARN_FROM_SCRIPTS = undefined;

  await host.print(CORRECTION);

  assert.match((await host.savedSessions())[0], /^scripted: /m);
  assert.deepEqual(await host.json(['lessons']), []);
  assert.equal(host.classifierCalls.length, 0);
});

test('after /clear, the recap has the session that was cleared', async (t) => {
  const host = await hostWithMemory(t);
  host.api.script.push('The importer is split.', 'Fresh.');
  const terminal = await host.interactive();
  await terminal.type('Split the importer in two');
  await terminal.answered('The importer is split.');
  await terminal.type('/clear');
  await terminal.until('an empty screen', () => !terminal.screen.includes('The importer is split.'));
  await terminal.type('Where were we');
  await terminal.answered('Fresh.');
  await terminal.exit();

  assert.match(host.received, /Recent sessions[^<]*Split the importer in two/);
});

/** A turn that lasts until the classifier, which takes two seconds, has given its candidate. */
const untilProposed = bash('until ls .git/clawlike/to-raise/* 2>/dev/null; do sleep 0.2; done');

test('a correction with no cue word is raised in its own turn, by a Stop that never waits, with one call', async (t) => {
  const host = await hostWithClassifier(t);
  const said = "oh, please don't squash those, the review bot loses track";
  host.proposals.push({ text: 'Do not squash commits: the review bot loses track.', target: 'AGENTS.md', quote: said });
  host.classifierMs = 2_000;
  await host.ok(['config', 'set', 'classifier.wait', 'never']);
  host.api.script.push(untilProposed, 'I have left them as they are.', settleWith('accept'), 'That is settled.');

  const terminal = await host.interactive(['--allowedTools', 'Bash']);
  await terminal.type(said);
  await terminal.answered('That is settled.');
  await terminal.exit();

  await host.savedSessions();
  const [{ status, source }] = await host.json(['lessons']);
  assert.deepEqual([status, source.quote, host.classifierCalls.length], ['active', said, 1]);
});

test('the reason for rejecting a call is classified while the agent goes on, and its conflict with CLAUDE.md is named', async (t) => {
  const host = await hostWithClassifier(t);
  const said = "don't run that, too slow";
  host.write('CLAUDE.md', '# Rules\n\nRun `make all-tests` after every change.\n');
  host.proposals.push({ text: 'Do not run make all-tests: it is too slow.', target: 'AGENTS.md', quote: said });
  host.env.CLAWLIKE_COOLDOWN_SECS = '0';
  await host.ok(['config', 'set', 'classifier.wait', 'never']);
  const wait = join(host.bin, 'await-candidate');
  host.write(wait, `#!/bin/sh\n${untilProposed.input.command}\n`, { mode: 0o755 });
  host.api.script.push(bash('make all-tests'), bash('await-candidate'), 'I will leave it.', 'That is all.');

  const terminal = await host.interactive(['--allowedTools', 'Bash(await-candidate)']);
  await terminal.type('Check the build');
  await terminal.shows('Do you want to proceed?');
  await terminal.until('the last option', () => /❯ \d\. No/.test(terminal.screen) || terminal.press('Down'));
  terminal.press('Tab');
  await terminal.shows('tell Claude what to do');
  await terminal.type(said, 300);
  await terminal.answered('That is all.');

  assert.match(host.received, /Lesson: Do not run make all-tests.*It contradicts a line of CLAUDE\.md:3: Run `make all-tests`/);
  assert.match(textOf(host.classifierCalls.at(-1)), /\[Bash: make all-tests, rejected by the user\]/);
});
