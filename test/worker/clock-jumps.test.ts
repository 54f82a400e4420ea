import assert from 'node:assert/strict';
import { mkdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { listFolder } from '../../lib/base/files.ts';
import { tryLock, withLock } from '../../lib/base/lock.ts';
import { learnFromTurns } from '../../lib/learning/learn-turn.ts';
import { loadSettings } from '../../lib/project/settings.ts';
import { emptySession } from '../../lib/sessions/session-file.ts';
import { enqueue, isDue, isHeld, RETRY_MS, readJob, STARTING } from '../../lib/worker/queue.ts';
import { GOOD, useProvider } from '../support/ask-model.ts';
import { decisionOn, guardFile } from '../support/faults.ts';
import { DIALECTS } from '../support/model-server.ts';
import { memory } from '../support/sandbox.ts';
import { scratchFolder } from '../support/scratch.ts';

const DAY = 86_400_000;
const answering = (text) => ({ body: DIALECTS.openai.answer(text) });

/** Stops this process's wall clock, and returns a function that sets it to a distance from that moment. */
function useClock(t) {
  const now = Date.now();
  t.mock.timers.enable({ apis: ['Date'], now });
  return (distance) => t.mock.timers.setTime(now + distance);
}

for (const [direction, jump] of Object.entries({ forward: DAY, back: -DAY })) {
  test(`a lock stays with its living holder when the clock jumps ${direction}`, async (t) => {
    const path = join(scratchFolder(), 'lock');
    t.after(tryLock(path));
    useClock(t)(jump);
    await assert.rejects(
      withLock(path, () => {}, 30),
      /still holds/,
    );
  });

  test(`a lock that another machine left is taken over after the clock jumps ${direction}`, (t) => {
    const path = join(scratchFolder(), 'lock');
    mkdirSync(path);
    writeFileSync(join(path, `${process.pid}-elsewhere-0-x`), '');
    assert.equal(tryLock(path), undefined);
    useClock(t)(jump);
    const release = tryLock(path);
    assert.ok(release);
    release();
  });

  test(`a pause after an error ends when the clock jumps ${direction}`, async (t) => {
    const setClock = useClock(t);
    const model = await useProvider(t, 'openai', { status: 401 }, answering(GOOD));
    await model.ask();
    assert.equal((await model.ask()).kind, 'backoff');
    setClock(jump);
    assert.equal((await model.ask()).ok, true);
  });

  test(`a day's budget stays spent when the clock jumps ${direction} and returns`, async (t) => {
    const setClock = useClock(t);
    const model = await useProvider(t, 'openai', answering(GOOD));
    process.env.CLAWLIKE_DAILY_CALLS = '1';
    const outcomes = [];
    for (const distance of [0, jump, 0, jump]) {
      setClock(distance);
      outcomes.push((await model.ask()).kind ?? 'asked');
    }
    assert.deepEqual(outcomes, ['asked', 'asked', 'budget', 'budget']);
  });

  test(`the classifier's cooldown ends when the clock jumps ${direction}`, async (t) => {
    const setClock = useClock(t);
    const { project, requests } = await useProvider(t, 'openai', answering('{"lessons":[]}'));
    const session = emptySession('s');
    const callsAfterTurn = async () => {
      session.turns.push({ role: 'user', at: '', body: 'Please rename the queue.' });
      await learnFromTurns({ project, writtenLines: async () => [] }, loadSettings(project), session, 'turn');
      return requests.length;
    };
    assert.deepEqual([await callsAfterTurn(), await callsAfterTurn()], [1, 1]);
    setClock(jump);
    assert.equal(await callsAfterTurn(), 2);
  });

  test(`a job that was put off, or whose worker never came, is free to run after the clock jumps ${direction}`, async (t) => {
    const { project } = await useProvider(t, 'openai', {});
    const job = {
      kind: 'turn',
      session: { host: 'claude', id: 's', transcript: '/none' },
      folder: '',
      holder: STARTING,
      notBefore: Date.now() + RETRY_MS,
    };
    const queued = readJob(project, enqueue(project, job));
    assert.deepEqual([isDue(queued.job), isHeld(project, queued)], [false, true]);
    useClock(t)(jump);
    assert.deepEqual([isDue(queued.job), isHeld(project, queued)], [true, false]);
  });
}

test('a silent lock from before the last restart is taken over, though its process id is in use again', (t) => {
  const path = join(scratchFolder(), 'lock');
  t.mock.method(process.hrtime, 'bigint', () => 2n ** 62n, { times: 1 });
  t.after(tryLock(path));
  utimesSync(join(path, listFolder(path)[0]), 0, 0);
  const release = tryLock(path);
  assert.ok(release);
  release();
});

test('a guard that is pulled after the clock was set back takes effect at the next call', async (t) => {
  const box = (await memory(t)).useScripts();
  box.write('.clawlike/lessons/no-yarn.md', guardFile('yarn', 'No yarn.'));
  const yesterday = new Date(Date.now() - DAY);
  for (const folder of ['.clawlike', '.clawlike/lessons']) utimesSync(join(box.repo, folder), yesterday, yesterday);
  box.write('../fast-clock.cjs', 'const { now } = Date;\nDate.now = () => now() + 3_600_000;\n');
  const transcript = box.transcript();
  const anHourAhead = { NODE_OPTIONS: `--require ${JSON.stringify(join(box.home, 'fast-clock.cjs'))}` };
  await box.hook('UserPromptSubmit', transcript, { prompt: 'Hello.' }, anHourAhead);

  box.write('.clawlike/lessons/no-bun.md', guardFile('bun', 'No bun.'));
  assert.equal(await decisionOn(box, transcript, 'bun install'), 'deny');
});
