import assert from 'node:assert/strict';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { isRunning } from '../../lib/base/processes.ts';
import { assertHolds, assertLacks, eventually, everythingStored } from '../support/assertions.ts';
import { apiError, memoryWithModel } from '../support/fake-claude.ts';
import { contextOf, PACKAGE } from '../support/sandbox.ts';

test("claude is run without tools or hooks, and without the session's variables", async (t) => {
  const { box, model, chat } = await memoryWithModel(t);
  Object.assign(box.env, {
    CLAUDECODE: '1',
    CLAUDE_CODE_SESSION_ID: 'outer',
    CLAUDE_SESSION_INGRESS_TOKEN_FILE: join(box.dir, 'absent'),
  });
  await chat.turn('Hello');
  assertHolds(model.read('arguments'), '--safe-mode\n--model\nhaiku', '--tools\n\n');
  assertLacks(model.read('arguments'), 'Hello');
  assert.doesNotMatch(model.read('environment'), /^(CLAUDECODE|CLAUDE_(CODE_SESSION|SESSION|PROJECT|PLUGIN))/m);
  assertLacks(/^PWD=.*/m.exec(model.read('environment'))[0], box.repo);
});

test('a claude that hangs is ended at the deadline, with the child that it forked', async (t) => {
  const { box, model, chat } = await memoryWithModel(t);
  box.env.CLAWLIKE_TIMEOUT_SECS = '2';
  box.expectError('claude did not answer within 2 s');
  const started = model.hangs();
  await chat.turn('Hello');
  const { claude, child } = await started();
  await eventually(() => !isRunning(claude) && !isRunning(child));
  assertHolds(await box.ok(['status']), 'claude did not answer within 2 s');
});

test("a claude that runs this plugin's hooks again makes one call and no second session", async (t) => {
  const { box, model, chat } = await memoryWithModel(t);
  const { session: session_id, path: transcript_path, cwd } = box.transcript().user('The prompt of the classifier');
  box.write(model.path('payload'), JSON.stringify({ session_id, transcript_path, cwd, hook_event_name: 'Stop' }));
  model.firstRuns(`[ -e "$FAKE_MODEL/nested" ] ||
    CLAUDE_PROJECT_DIR="${cwd}" bash "${PACKAGE}/hooks/stop.sh" <"$FAKE_MODEL/payload" >"$FAKE_MODEL/nested"`);
  box.useScripts();
  await chat.settledTurn('Hello');
  assert.ok(existsSync(model.path('nested')));
  assert.equal(model.calls(), 1);
  assert.deepEqual(
    readdirSync(join(cwd, '.clawlike/sessions')).filter((name) => name !== '.gitignore'),
    [`${chat.session}.md`],
  );
});

for (const [what, output, reason] of [
  ['a usage-limit notice', '{"is_error":false,"result":"You have hit your limit, xylophone. It resets at 3pm"}', 'usage limit'],
  ['prose', '{"is_error":false,"result":"Sure, xylophone!"}', 'prose'],
  ['broken JSON', '{"structured_output":{"summary":"xylophone', 'broken JSON'],
  ['a 401', apiError(401, 'xylophone'), 'refused (401)'],
  ['a 429', apiError(429, 'xylophone'), 'limit was reached (429)'],
  ['a 529', apiError(529, 'xylophone'), 'overloaded (529)'],
  ['a missing login', '{"is_error":true,"result":"Not logged in, xylophone. Please run /login"}', 'not logged in'],
]) {
  test(`${what} is not stored, and pauses calls`, async (t) => {
    const { box, model, chat } = await memoryWithModel(t);
    box.expectError(reason);
    for (const purpose of ['classifier', 'summary']) model.prints(purpose, output);
    await chat.turn('Hello', 'Hi.');
    await chat.end();
    assert.equal(model.calls(), 1);
    assertHolds(/.*backing off.*/.exec(await box.ok(['status']))[0], reason);
    assertHolds(chat.saved, 'Asked: "Hello"');
    assertLacks(everythingStored(box), 'xylophone');
  });
}

test('built-in extraction stands in during a pause, and the model then gets the turns that it missed', async (t) => {
  const { box, model, chat } = await memoryWithModel(t);
  box.letPass(0);
  box.expectError('overloaded (529)');
  model.prints('classifier', apiError(529));
  await chat.settledTurn('Hello');
  model.proposes();
  assertHolds(contextOf(await chat.turn('we use pnpm here, never npm')), 'clawlike accept');
  box.letPass(61);
  await chat.settledTurn('Again');
  assert.equal(model.calls(), 2);
  assertHolds(model.lastPrompt(), 'new="true">\nHello');
  assertLacks(await box.ok(['status']), 'backing off');
});

test('a claude from before --safe-mode is run with its hooks, instructions and thinking off in the older way', async (t) => {
  const { model, chat } = await memoryWithModel(t);
  model.firstRuns(`case "$*" in *--safe-mode*) echo "error: unknown option '--safe-mode'" >&2; exit 1 ;; esac`);
  await chat.turn('Hello');
  assertHolds(model.read('arguments'), '--settings\n{"disableAllHooks":true}');
  assertHolds(model.read('environment'), 'CLAUDE_CODE_DISABLE_CLAUDE_MDS=1', 'MAX_THINKING_TOKENS=0');
});
