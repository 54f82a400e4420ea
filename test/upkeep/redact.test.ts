import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { test } from 'node:test';
import { redactSessionText } from '../../lib/sessions/redact-session.ts';
import { allObjects, assertHolds, assertLacks, assertLines, everythingStored, snapshot } from '../support/assertions.ts';
import { addRemote, gitStatus } from '../support/git.ts';
import { memory } from '../support/sandbox.ts';
import { call, error, reply, transcribed, user } from '../support/transcriber.ts';

const SECRET = ['Zq7X', 'w3Kp', '9Rt2', 'Vb8N'].join('');
const REDACT = ['redact', '--yes'];
const SIDE = 'refs/clawlike/sessions';

/** A session as a release with weaker rules would have stored it, in two versions. */
async function leakingSession(box) {
  await box.transcript({ session: 'clean' }).turn('Look at the tides');
  const chat = box.transcript({ session: 'leaky' });
  await chat.turn(`Deploy with API_KEY_PROD=${SECRET} today`);
  box.write('.clawlike/sessions/leaky.md', chat.saved.replace('[REDACTED]', SECRET));
  await box.sync();
  box.write('.clawlike/sessions/leaky.md', `${chat.saved}\nIt is live.\n`);
  await box.sync();
  assert.equal((await box.json(['search', SECRET])).length, 1);
  return chat;
}

test('redact shows the lines as they will read, and changes nothing until it is told to', async (t) => {
  const box = await memory(t);
  await leakingSession(box);
  const before = snapshot(box.repo);
  for (const output of [await box.ok(['redact', '--dry-run']), await box.fails(1, ['redact'], { input: 'no\n' })]) {
    assertHolds(output, 'leaky: 1 line, in 1 file and 2 committed versions', 'Deploy with API_KEY_PROD=[REDACTED] today');
    assertLacks(output, SECRET, 'clean');
  }
  await box.fails(1, ['redact'], { input: 'yes\n', env: { CLAUDECODE: '1' } });
  assert.deepEqual(snapshot(box.repo), before);
});

test('redact takes a secret out of the files, the index, both histories and the remote, and keeps every commit', async (t) => {
  const box = await memory(t, '--share');
  const remote = addRemote(box);
  const chat = await leakingSession(box);
  const history = () => box.git(['log', '--format=%ct %s', SIDE]);
  const [commits, clean] = [history(), box.git(['rev-parse', `${SIDE}:sessions/cl/clean.md`])];
  box.git(['gc', '-q']);

  const result = await box.json(REDACT);
  assert.deepEqual([result.refs, result.remote, result.objectsLeft], [[SIDE, 'refs/clawlike/shared'], 'replaced', 0]);
  box.git(['gc', '-q', '--prune=now'], remote);
  assertLacks(everythingStored(box) + allObjects(box, remote), SECRET);
  assertHolds(chat.committed, 'API_KEY_PROD=[REDACTED] today', 'It is live.');
  assert.deepEqual([history(), box.git(['rev-parse', `${SIDE}:sessions/cl/clean.md`])], [commits, clean]);
  box.git(['fsck', '--full', '--strict', '--no-dangling']);
  assertHolds(await box.ok(['redact']), 'find no secret');

  await chat.turn('Now the moon');
  assertLines(chat.saved, 'Deploy with', 1);
});

test('redact reaches a session that is only in git', async (t) => {
  const box = await memory(t);
  await leakingSession(box);
  rmSync(`${box.repo}/.clawlike/sessions/leaky.md`);
  await box.ok(REDACT);
  assertLacks(everythingStored(box), SECRET);
});

test('a remote that cannot be reached fails redact, and the next run finishes', async (t) => {
  const box = await memory(t, '--share');
  const remote = addRemote(box);
  await leakingSession(box);
  box.git(['remote', 'set-url', 'origin', `${remote}-gone`]);
  box.expectError('push failed');
  assertHolds(await box.fails(1, REDACT), 'The remote may still have the secrets');
  box.git(['remote', 'set-url', 'origin', remote]);
  assertHolds(await box.ok(REDACT), 'still to be finished', 'on the remote was replaced');
  assertLacks(box.git(['log', '--all', '-p'], remote), SECRET);
});

test("redact names a tracked session and a lesson, and leaves the user's commits and lessons alone", async (t) => {
  const box = await memory(t);
  box.write('.clawlike/sessions/old.md', `## User\nhere is my api key ${SECRET}\n`);
  box.write('.clawlike/lessons/deploy.md', `Deploy with API_KEY_PROD=${SECRET}\n`);
  box.git(['add', '-f', '.clawlike']);
  box.git(['commit', '-q', '-m', 'Keep them']);
  const head = box.git(['rev-parse', 'HEAD']);
  assertHolds(await box.ok(REDACT), 'edit or forget: deploy.', `Commit ${box.repo}/.clawlike/sessions/old.md.`);
  assert.equal(box.git(['rev-parse', 'HEAD']), head);
  assert.equal(gitStatus(box), ' M .clawlike/sessions/old.md');
});

test('a stored session comes out as a fresh reading of its transcript would', () => {
  const said = `- name: DB_PASSWORD\n  value: "${SECRET}"\nAPI_KEY_PROD=${SECRET}`;
  const { file } = transcribed(user(said), reply(said), call('a', 'Bash', { command: said }), error('a', said));
  assertLacks(file, SECRET);
  assert.equal(redactSessionText(file.replaceAll('[REDACTED]', SECRET)), file);
});

test('a turn that was stored under other rules is not doubled when its transcript is read again', () => {
  const said = `API_KEY_PROD=${SECRET} with existingSecret: postgres15-auth`;
  for (const earlier of [
    (file) => file.replaceAll('[REDACTED]', SECRET),
    (file) => file.replaceAll('postgres15-auth', '[REDACTED]'),
  ]) {
    const session = transcribed(user(said), reply(said));
    const today = session.file;
    session.file = earlier(today);
    assert.equal(session.loseCache().read().file, today);
  }
});
