import assert from 'node:assert/strict';
import { cpSync, existsSync, readFileSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import fc from 'fast-check';
import { listFolder, readOwn } from '../../lib/base/files.ts';
import { waitUntil } from '../../lib/base/wait.ts';
import { committedSession, startWork } from '../support/faults.ts';
import { memory, PACKAGE } from '../support/sandbox.ts';

// Three writes of each program are tried by default, and all of them with PROPERTY_RUNS=5000.
const TRIES = Math.ceil(Number(process.env.PROPERTY_RUNS ?? 100) * 0.03);
const SEED = Number(process.env.PROPERTY_SEED ?? 1);

const RULE = 'we use pnpm here, never npm';
const LESSON = 'We use pnpm here, never npm.';
const IN_PRINT_MODE = { CLAUDE_CODE_SESSION_ATTENDED: '0' };

async function startSession(t) {
  const box = (await memory(t)).useScripts();
  const work = startWork(box);
  await box.clawlike(['config', 'set', 'classifier.wait', 'never']);
  return { box, work, transcript: box.transcript().user(RULE).assistant('Understood.') };
}

async function withCandidate(t) {
  const scene = await startSession(t);
  await scene.box.hook('Stop', scene.transcript, {}, IN_PRINT_MODE);
  await scene.box.clawlike(['sync']);
  return scene;
}

/** Runs `act` once to count the writes of `program`, and then again from the same start for each write that is tried. */
async function sweep(t, { box, work, transcript }, program, act, check) {
  const [start, trace] = [join(box.dir, 'start'), join(box.dir, 'trace')];
  const [before, said] = [work(), conversation(transcript)];
  cpSync(box.home, start, { recursive: true });

  const killAt = async (write) => {
    rmSync(trace, { force: true });
    rmSync(box.home, { recursive: true, maxRetries: 5 });
    cpSync(start, box.home, { recursive: true });
    const preload = JSON.stringify(join(PACKAGE, 'test/support/kill-at-write.cjs'));
    await act({ NODE_OPTIONS: `--require ${preload}`, KILL_PROGRAM: program, KILL_AT: String(write), KILL_TRACE: trace });
    assert.ok(await waitUntil(() => /^(killed|exited)$/m.test(readOwn(trace) ?? ''), 120_000), `${program} never ran`);
    return readFileSync(trace, 'utf8').trimEnd().split('\n');
  };
  const writes = (await killAt(0)).slice(0, -1);
  await box.clawlike(['sync']);
  assert.ok(writes.length > 10, `only ${writes.length} writes were seen`);

  const all = writes.map((_, index) => index + 1);
  const [shuffled] = fc.sample(fc.shuffledSubarray(all, { minLength: all.length }), { seed: SEED, numRuns: 1 });
  // Most writes are to locks and the cache, where a kill can do least.
  const isFleeting = (write) => Number(/\/locks\b|\/\.cache\//.test(writes[write - 1]));
  for (const write of shuffled.sort((a, b) => isFleeting(a) - isFleeting(b)).slice(0, TRIES)) {
    await t.test(`at write ${write} of ${writes.length}, ${writes[write - 1].replaceAll(box.home, '~')}`, async (one) => {
      if ((await killAt(write)).at(-1) !== 'killed') return one.skip('this run found more in the cache, and wrote less');
      skipWaitForWorker(box);
      await box.hook('Stop', transcript.user('Go on.').assistant('Went on.'));
      const sync = await box.clawlike(['sync']);
      assert.equal(sync.code, 0, sync.stderr);

      const saved = committedSession(box, transcript);
      const turns = saved.split(/^## (?:User|Assistant) .*$/m).slice(1);
      assert.deepEqual(
        turns.map((turn) => turn.trim()),
        [...said, 'Go on.', 'Went on.'],
      );
      assert.equal(box.read(`.clawlike/sessions/${transcript.session}.md`).trimEnd(), saved);
      const lessons = await box.json(['lessons']);
      assert.deepEqual(
        lessons.map(({ text }) => text),
        [LESSON],
      );
      assert.ok(box.read('.clawlike/context/MEMORY.md').split(LESSON).length <= 2, 'the pending line is doubled');
      assert.doesNotMatch(box.git(['status', '--porcelain', '--untracked-files=all']), /\.tmp$/m);
      await check?.(lessons[0]);
      assert.deepEqual(work(), before);
      box.git(['fsck', '--no-dangling']);
    });
  }
}

function conversation({ path }) {
  const contents = readFileSync(path, 'utf8')
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line).message.content);
  return contents.map((content) => content[0].text ?? content);
}

/** A job is left alone for ten seconds while its worker may be starting. */
function skipWaitForWorker(box) {
  const jobs = join(box.repo, '.git/clawlike/jobs');
  for (const name of listFolder(jobs)) {
    try {
      utimesSync(join(jobs, name), 0, 0);
    } catch {
      // A worker did start, and has finished it.
    }
  }
}

test('a Stop that is killed while it saves a turn and raises a candidate loses and doubles nothing', async (t) => {
  const scene = await withCandidate(t);
  const { box, transcript } = scene;
  transcript.user('Add a test.').assistant('Added.');
  // The shell reports the kill, and the sandbox takes any report for a failure.
  const stop = (env) => box.hook('Stop', transcript, {}, env).catch((error) => assert.match(error.message, /exited with 0/));
  await sweep(t, scene, 'stop', stop);
});

test('a worker that is killed while it saves a turn and learns from it loses and doubles nothing', async (t) => {
  const scene = await startSession(t);
  const stop = (env) => scene.box.hook('Stop', scene.transcript, {}, { ...env, CLAUDE_CODE_SESSION_ATTENDED: '1' });
  await sweep(t, scene, 'worker', stop, async ({ id }) => {
    await scene.box.hook('Stop', scene.transcript);
    await scene.box.clawlike(['sync']);
    assert.ok(scene.box.read('.clawlike/context/MEMORY.md').includes(id), 'the candidate is never raised');
  });
});

test('an accept that is killed loses and doubles nothing, and can be run again', async (t) => {
  const scene = await withCandidate(t);
  const { box, transcript } = scene;
  await box.hook('Stop', transcript);
  await box.clawlike(['sync']);
  const [{ id }] = await box.json(['lessons']);
  assert.ok(box.read('.clawlike/context/MEMORY.md').includes(id));
  const accept = (env?) => box.clawlike(['accept', id], { env });
  await sweep(t, scene, 'clawlike', accept, async () => {
    assert.equal((await accept()).code, 0);
    assert.match(box.read(`.clawlike/lessons/${id}.md`), /^status: active$/m);
    assert.ok(!box.read('.clawlike/context/MEMORY.md').includes(id));
    assert.ok(!existsSync(join(box.repo, `.git/clawlike/lessons/${id}.md`)), 'the candidate is still there');
    assert.equal(box.git(['status', '--porcelain', '--', '.clawlike']), '');
  });
});
