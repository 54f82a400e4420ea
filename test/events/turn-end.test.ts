import assert from 'node:assert/strict';
import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { lastSubject } from '../support/git.ts';
import { contextOf, memory } from '../support/sandbox.ts';

const RULE = 'we use pnpm here, never npm';

/** A person is at the keyboard, and has had one turn. */
async function underWay(t) {
  const box = await memory(t);
  box.env.CLAUDE_CODE_SESSION_ATTENDED = '1';
  const chat = box.transcript();
  await chat.turn('Hello', 'Hello.');
  return { box, chat };
}

test('a turn that states no rule ends in silence, and is saved with its late reply', async (t) => {
  const { box, chat } = await underWay(t);
  chat.user('Rename the module').tool('Bash', { command: 'ls' }, { output: 'never use this' });
  assert.deepEqual(await box.hook('Stop', chat, { last_assistant_message: 'It is always so.' }), []);
  assert.match(chat.committed, /Rename the module[\s\S]*It is always so\.$/);
});

test('a prompt that was queued, and is written before the worker starts, keeps its own turn and its cue', async (t) => {
  const { box, chat } = await underWay(t);
  const gate = join(box.dir, 'gate');
  box.write(
    join(box.dir, 'hold-worker.cjs'),
    `while (process.argv[1].endsWith('worker.cjs') && !require('fs').existsSync(${JSON.stringify(gate)}) && process.uptime() < 60)
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);`,
  );
  const held = { NODE_OPTIONS: `--require ${JSON.stringify(join(box.dir, 'hold-worker.cjs'))}` };
  await box.useHookScripts().hook('Stop', chat.user('Rename the module'), { last_assistant_message: 'Renamed.' }, held);
  chat.assistant('Renamed.').user(RULE);
  box.write(gate, '');
  await box.workersDone();
  assert.match(contextOf(await chat.assistant('Understood.').stop()), /clawlike accept/);
  await box.sync();
  assert.deepEqual(chat.committed.match(/^(Rename|we use|Understood).*/gm), [
    'Rename the module',
    'Renamed.',
    RULE,
    'Understood.',
  ]);
});

const WAYS_TO_SAY_IT = {
  'in a prompt': (chat) => chat.user(RULE),
  'after a line end': (chat) => chat.user('Hello.\nNever force-push.'),
  'beside an image': (chat) => chat.user([{ type: 'image' }, { type: 'text', text: RULE }]),
  'at the end of a long prompt': (chat) => chat.user(`${'Blah blah.\n'.repeat(2_000)}\n${RULE}`),
  'in mid-turn': (chat) => chat.user('Go on').add({ type: 'attachment', attachment: { type: 'queued_command', prompt: RULE } }),
  'on rejecting a call': (chat) => chat.user('Go on').tool('Bash', { command: 'npm i' }, { rejected: RULE }),
};

for (const [way, say] of Object.entries(WAYS_TO_SAY_IT)) {
  test(`a rule stated ${way} is raised in its turn`, async (t) => {
    const { chat } = await underWay(t);
    assert.match(contextOf(await say(chat).assistant('Understood.').stop()), /clawlike accept/);
  });
}

test('a later Stop tells of a lesson that the agent saved, and follows a new setting', async (t) => {
  const { box, chat } = await underWay(t);
  await box.ok(['remember', 'Deploy on Tuesdays.'], { env: { CLAUDECODE: '1' } });
  assert.match((await chat.turn('Go on'))[0].systemMessage, /Learned: Deploy on Tuesdays/);
  box.write('.git/clawlike/config.json', '{"git.sessions": "branch"}');
  await chat.turn('And on');
  assert.match(lastSubject(box), /^Save session/);
});

test('an attended session that ends is summarised', async (t) => {
  const { chat } = await underWay(t);
  await chat.end();
  assert.match(chat.committed, /## Summary/);
});

test('a session in a worktree is summarised even if the folder goes as soon as SessionEnd returns', async (t) => {
  const box = await memory(t);
  box.env.CLAUDE_CODE_SESSION_ATTENDED = '1';
  const cwd = join(box.dir, 'tree');
  box.git(['worktree', 'add', '-q', cwd]);
  const chat = box.transcript({ cwd });
  await chat.turn('Hello');
  await box.useHookScripts().hook('SessionEnd', chat);
  renameSync(cwd, join(box.dir, 'gone'));
  await box.sync();
  assert.match(chat.committed, /## Summary/);
});
