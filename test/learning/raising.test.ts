import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { assertHolds, assertLacks, assertLines } from '../support/assertions.ts';
import { memoryWithModel, proposal } from '../support/fake-claude.ts';
import { cloneAs, gitStatus, lastSubject } from '../support/git.ts';
import { contextOf } from '../support/sandbox.ts';

const RULE = 'always use pnpm here';
const PNPM = proposal('Use pnpm, never npm.', 'use pnpm');

/** A person is at the keyboard, and the model proposes PNPM. */
async function attended(t) {
  const scene = await memoryWithModel(t);
  scene.box.env.CLAUDE_CODE_SESSION_ATTENDED = '1';
  await scene.box.ok(['config', 'set', 'classifier.waitSecs', '120']);
  scene.model.proposes(PNPM);
  return scene;
}

const pending = (box, cwd = box.repo) => box.read(join(cwd, '.clawlike/context/MEMORY.md')).split(' | id: ').length - 1;
const assertRaised = (outputs) => assertHolds(contextOf(outputs), 'clawlike accept use-pnpm');

test('a lesson that the model always proposes is raised once, and never after it is accepted', async (t) => {
  const { box, model, chat } = await attended(t);
  assertRaised(await chat.turn(RULE));
  assert.equal(contextOf(await chat.turn(RULE)), '');
  await box.ok(['accept', 'use-pnpm']);
  assert.deepEqual(await box.transcript().turn(RULE), []);
  assert.deepEqual([model.calls(), await box.lessons('status'), pending(box)], [3, ['active'], 0]);
});

test('a rejected lesson is not raised again, in the same words or others, even without the cache', async (t) => {
  const { box, model, chat } = await attended(t);
  await chat.turn(RULE);
  await box.ok(['reject', 'use-pnpm']);
  await box.sync();
  rmSync(join(box.home, '.cache'), { recursive: true });
  model.proposes(PNPM, proposal('Always use pnpm and not npm.', 'use pnpm'));
  assert.deepEqual(await box.transcript().turn(RULE), []);
  assertHolds(model.lastPrompt(), '# Rejected before\n- Use pnpm, never npm.');
  assert.deepEqual([await box.lessons('status', ['--all']), pending(box)], [['rejected'], 0]);
});

test('a Stop raises one candidate, none while it continues a turn, and the next one a turn later', async (t) => {
  const { box, model, chat } = await attended(t);
  model.proposes(PNPM, proposal('Squash branches on merge.', 'squash branches'));
  assertLines(contextOf(await chat.turn(`${RULE}, and squash branches`)), 'Lesson:', 1);
  assert.deepEqual([contextOf(await chat.stop({ continued: true })), pending(box)], ['', 1]);
  assertLines(contextOf(await chat.turn('Go on')), 'Lesson:', 1);
  assert.equal(pending(box), 2);
});

test('under -p nothing is printed or written to the tree, and a later session raises the candidate', async (t) => {
  const { box, chat } = await attended(t);
  box.env.CLAUDE_CODE_SESSION_ATTENDED = '0';
  assert.deepEqual(await chat.turn(RULE), []);
  await chat.end();
  assert.equal(gitStatus(box), '');
  box.env.CLAUDE_CODE_SESSION_ATTENDED = '1';
  assertRaised(await box.transcript().turn('Hello'));
});

test('a turn is continued with a block before version 2.1.163, and with additionalContext from it on', async (t) => {
  const { model, chat } = await attended(t);
  for (const [version, tool, ...fields] of [
    ['2.1.162', 'helm', 'decision', 'reason'],
    ['2.1.99', 'flyway', 'decision', 'reason'],
    ['2.1.163', 'bazel', 'hookSpecificOutput'],
    ['3.0.0', 'ruff', 'hookSpecificOutput'],
  ]) {
    model.proposes(proposal(`Run ${tool}.`, `always run ${tool}`));
    chat.version = version;
    assert.deepEqual(
      (await chat.turn(`always run ${tool}`)).flatMap(Object.keys).filter((key) => key !== 'systemMessage'),
      fields,
    );
  }
});

test('a pending line that is unsettled at the next Stop is committed, and a teammate can accept it', async (t) => {
  const { box, chat } = await attended(t);
  await chat.turn(RULE);
  assert.equal(gitStatus(box), ' M .clawlike/context/MEMORY.md');
  await chat.stop({ continued: true });
  assert.equal(gitStatus(box), '');
  const cwd = cloneAs(box, 'Teammate');
  await box.ok(['accept', 'use-pnpm'], { cwd });
  assert.deepEqual([await box.lessons('scope', [], { cwd }), pending(box, cwd), gitStatus(box, cwd)], [['team'], 0, '']);
});

test('a pending line that is merely missing decides nothing', async (t) => {
  const { box, chat } = await attended(t);
  await chat.turn(RULE);
  box.git(['checkout', '-q', '.clawlike']);
  assert.deepEqual(await chat.settledTurn('Go on'), []);
  assert.deepEqual([await box.lessons('status', ['--all']), lastSubject(box)], [['candidate'], 'Add memory']);
});

test('an unsettled preference never reaches the branch', async (t) => {
  const { box, model, chat } = await attended(t);
  model.proposes(proposal('Answer in terse bullets.', 'terse bullets', 'USER.md', 'preference'));
  assertHolds(contextOf(await chat.turn('I prefer terse bullets')), 'clawlike accept');
  await chat.stop({ continued: true });
  assertLacks(box.git(['log', '-p', 'main']), 'terse');
  assert.deepEqual([await box.lessons('status'), gitStatus(box)], [['candidate'], '']);
});

test('by default Stop does not wait for a turn with no cue, and the next Stop raises its lesson', async (t) => {
  const { box, model, chat } = await attended(t);
  await model.holdDuring(async () => assert.deepEqual(await chat.turn('why not use pnpm?'), []));
  await box.sync();
  assert.equal(gitStatus(box), '');
  assertRaised(await chat.turn('Go on'));
});

test('with classifier.wait always, Stop waits for a turn with no cue', async (t) => {
  const { box, chat } = await attended(t);
  await box.ok(['config', 'set', 'classifier.wait', 'always']);
  assertRaised(await chat.turn('why not use pnpm?'));
});

test('with classifier.wait never, Stop does not wait for a plain rule', async (t) => {
  const { box, model, chat } = await attended(t);
  await box.ok(['config', 'set', 'classifier.wait', 'never']);
  await model.holdDuring(async () => assert.deepEqual(await chat.turn(RULE), []));
  assert.deepEqual(await box.lessons('status'), ['candidate']);
});

test('Stop stops waiting at classifier.waitSecs, and the late answer is raised in the next turn', async (t) => {
  const { box, model, chat } = await attended(t);
  await box.ok(['config', 'set', 'classifier.waitSecs', '1']);
  await model.holdDuring(async () => assert.deepEqual(await chat.turn(RULE), []));
  assertRaised(await chat.turn('Go on'));
});

test('when the agent accepts a lesson, the user is told once, with the way to undo it', async (t) => {
  const { box, chat } = await attended(t);
  await chat.turn(RULE);
  await box.ok(['accept', 'use-pnpm'], { env: { CLAUDECODE: '1' } });
  const [{ systemMessage }] = await chat.stop({ continued: true });
  assertHolds(systemMessage, 'Learned: Use pnpm, never npm. Undo: clawlike forget use-pnpm');
  assert.deepEqual(await chat.turn('Go on'), []);
});
