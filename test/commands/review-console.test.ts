import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { isRunning } from '../../lib/base/processes.ts';
import { everything, fill, lessonOf, PERSONAL, stepper, TEAM, workplace, writeLesson } from '../support/review.ts';

const COLOUR = '\x1b[3';

async function filled(t) {
  const place = await workplace(t);
  await fill(place.sandbox);
  return place;
}

async function isRestored(screen, code) {
  await screen.shows(/^exit \d+/m);
  assert.match(screen.text, new RegExp(`^exit ${code} restored$`, 'm'));
  assert.equal(screen.ask('#{alternate_on} #{cursor_flag} #{wrap_flag}'), '0 1 1');
}

async function consolePid(sandbox, screen) {
  const { stdout } = await sandbox.run('ps', ['-A', '-o', 'ppid=,pid=']);
  return Number(new RegExp(`^ *${screen.ask('#{pane_pid}')} +(\\d+)$`, 'm').exec(stdout)[1]);
}

test('it opens on what needs a decision, with the evidence in sight at 80×24', async (t) => {
  const { review } = await filled(t);
  const { text, styled } = await review({ DEV: 'true' });

  assert.match(
    text,
    /\[To decide 4\].*\n ❯ candidate +Use pnpm.*\n +contradiction .*spaces.*\n +contradiction .*tabs.*\n +stale +Seed/,
  );
  assert.doesNotMatch(text, /Every migration/);
  for (const fact of [/Replaces +Install packages with npm/, /Quote +"we use pnpm here/, /Source +Dev, [\d-]{10}, session/])
    assert.match(text, fact);
  assert.match(text, /Backtest +it would have fired on 1 of 2 past calls/);
  assert.match(text, /Score +none yet/);
  assert.ok(styled.includes(COLOUR));
});

test('accepting commits the lesson and arms its guard, and undo restores every byte', async (t) => {
  const { sandbox, review } = await filled(t);
  const before = everything(sandbox);
  const guarded = () =>
    sandbox.hook('PreToolUse', sandbox.transcript(), { tool_name: 'Bash', tool_input: { command: 'npm install' } });
  const step = stepper(await review());

  await step('a', /Accepted "Use pnpm.*in place of 1 other/);
  assert.match(sandbox.git(['log', '-1', '--format=%B']), /^Learn: Use pnpm[\s\S]*Taught-by: Dev/);
  assert.equal((await guarded())[0].hookSpecificOutput.permissionDecision, 'deny');
  assert.equal((await lessonOf(sandbox, 'use-npm')).status, 'archived');

  await step('u', /❯ candidate +Use pnpm[\s\S]*Undid "Accepted/);
  assert.deepEqual(everything(sandbox), before);
  assert.match(sandbox.git(['log', '-1', '--format=%B']), /^Undo "Learn: Use pnpm.*"\n\nDecision .*\n\nLesson: use-pnpm$/);
  assert.deepEqual(await guarded(), []);
  await step('u', 'There is nothing to undo.');
});

test('each key makes its decision, and undo walks back through all of them', async (t) => {
  const { sandbox, review } = await filled(t);
  const before = everything(sandbox);
  const screen = await review({ EDITOR: "sed -i.old 's/a rollback/a tested rollback/'" });
  const step = stepper(screen);
  const has = async (id, field, value) => assert.equal((await lessonOf(sandbox, id))[field], value);

  await step('r', 'Rejected "Use pnpm');
  await has('use-pnpm', 'status', 'rejected');
  await step('a', 'Kept "Indent with spaces", in place of 1 other');
  await has('indent-tabs', 'status', 'archived');
  await step('a', /It is still\s+stale/);
  await step('Right / rollback Enter Space', 'Switched off');
  await has('migrations', 'status', 'disabled');
  await step('Space', 'Switched on');
  await step('t j j j Enter', /Target +AGENTS\.md/);
  await step('e', 'Changed "Every migration needs a tested');
  await step('s k Enter', '(personal rule, active)');
  assert.equal(sandbox.git(['ls-files', `${TEAM}/migrations.md`]), '');
  await step('f', 'Forget this lesson? [y/N]');
  await step('n f y', 'Forgot "Every migration');
  await has('migrations', 'status', 'rejected');

  await step('u u u u u u u u u', 'Undid "Rejected');
  assert.deepEqual(everything(sandbox), before);
  screen.press('q');
  await isRestored(screen, 0);
});

test('an editor gets the terminal, a candidate stays one, and a failing editor changes nothing', async (t) => {
  const { sandbox, review } = await filled(t);
  sandbox.write(join(sandbox.dir, 'editor'), 'printf "Add: "; read -r line; [ -n "$line" ] && echo "$line" >>"$1"\n');
  const screen = await review({ EDITOR: `sh ${join(sandbox.dir, 'editor')}` });
  const step = stepper(screen);

  await step('e', 'Add:');
  await step('Enter', 'exited with code 1');
  await step('e', 'Add:');
  screen.run('Also in CI.');
  await screen.shows('Changed "Use pnpm');

  const { text, status } = await lessonOf(sandbox, 'use-pnpm');
  assert.deepEqual([text, status], ["Use pnpm, never npm: the lockfile is pnpm's.\nAlso in CI.", 'candidate']);
});

test('a guard that is too broad is refused, and taken only with A', async (t) => {
  const { sandbox, review } = await workplace(t);
  writeLesson(sandbox, PERSONAL, 'no-edits', 'Edit nothing.', { status: 'candidate', paths: ['*'], action: 'deny' });
  const step = stepper(await review());

  await step('a', /Backtest +too broad[\s\S]*Press e to narrow it/);
  await step('A', 'Accepted "Edit nothing"');
});

test('an edit that is refused is still there when the editor opens again', async (t) => {
  const { sandbox, review } = await workplace(t);
  writeLesson(sandbox, TEAM, 'locks', 'Leave the lockfile.', { paths: ['first'], action: 'deny' });
  const editor = join(sandbox.dir, 'editor');
  sandbox.write(editor, `sed -i.old 's/"[*]"/yarn.lock/; s/first/"*"/' "$1"\n`);
  const step = stepper(await review({ EDITOR: `sh ${editor}` }));

  await step('e', /Nothing was changed/);
  await step('e', 'deny edits to `yarn.lock`');
});

test('a prompt shows what it would recall, and pasted letters are never taken for keys', async (t) => {
  const { sandbox, review } = await filled(t);
  const before = everything(sandbox);
  const screen = await review();
  const step = stepper(screen);

  screen.paste('a fair quarry');
  await step('p', 'Prompt:');
  screen.paste('add a\nmigration');
  await step('Enter', /Recalled for "add a migration" +1\/1\n ❯ active +Every migration[\s\S]*Recalled +score/);
  await step('Escape', '[To decide 4]');
  await step('?', /Shift-Tab filters by scope[\s\S]*q +quit/);
  assert.deepEqual(everything(sandbox), before);
});

test('wide and control characters leave the frame whole at every size, and NO_COLOR leaves it plain', async (t) => {
  const { sandbox, review } = await workplace(t);
  const text = `${'迁移必须可以回滚'.repeat(100)}\n\x1b]0;hijacked\x07\x1b[2J\x1b[31mbell\tand tab\n\nthe very end`;
  writeLesson(sandbox, PERSONAL, 'wide', text, { status: 'candidate', source: { quote: '\x1b[31mquoted\r' } });
  const screen = await review({ NO_COLOR: '1', FORCE_COLOR: '1', CI: 'true' });
  const width = (line) => line.length + (line.match(/\p{Script=Han}/gu)?.length ?? 0);
  const isWhole = (columns, rows) => {
    const lines = screen.text.split('\n');
    const frame = lines.filter((line) => /^[╭│╰]/.test(line));
    return (
      frame.length > 2 && frame.every((line) => width(line) === columns && /[╮│╯]$/.test(line)) && /q quit/.test(lines[rows - 1])
    );
  };

  assert.match(screen.text, /Quote +"quoted"/);
  for (const [columns, rows] of [
    [41, 10],
    [133, 40],
    [80, 24],
  ]) {
    screen.resize(columns, rows);
    await screen.until(`a whole frame at ${columns}×${rows}`, () => isWhole(columns, rows));
  }
  await stepper(screen)('Enter G', /bell +and tab[\s\S]*the very end/);
  assert.ok(!screen.styled.includes('\x1b'));
  assert.notEqual(screen.ask('#{pane_title}'), 'hijacked');
  screen.resize(20, 5);
  await screen.shows('Too small');
});

test('the terminal is given back after Ctrl-C, a signal and Ctrl-Z, and a closed window ends the console', async (t) => {
  const { sandbox, review, shell } = await filled(t);
  const interrupted = await review();
  await stepper(interrupted)('r', 'Rejected "');
  interrupted.press('C-c');
  await isRestored(interrupted, 0);
  assert.match(interrupted.text, /^Rejected: Use pnpm/m);

  const signalled = await review();
  process.kill(await consolePid(sandbox, signalled), 'SIGTERM');
  await isRestored(signalled, 143);

  const screen = shell();
  screen.run('clawlike review');
  await screen.shows('q quit');
  await stepper(screen)('C-z', 'Stopped');
  assert.equal(screen.ask('#{alternate_on} #{cursor_flag}'), '0 1');
  screen.run('fg');
  await screen.shows('q quit');
  await stepper(screen)('j', '2/3');

  const pid = await consolePid(sandbox, screen);
  screen.close();
  await interrupted.until('the console to end', () => !isRunning(pid));
});

test('with no terminal it lists what needs a decision, and exits', async (t) => {
  const { sandbox, shell } = await filled(t);

  const listed = (await sandbox.json(['review'])).map(({ id, needs, contradicts }) => [id, needs, ...contradicts]);
  assert.deepEqual(listed, [
    ['use-pnpm', 'candidate', 'use-npm'],
    ['indent-spaces', 'contradiction', 'indent-tabs'],
    ['indent-tabs', 'contradiction', 'indent-spaces'],
    ['seed', 'stale'],
  ]);
  const screen = shell();
  screen.run('clawlike review | cat; echo "exit $?"');
  await screen.shows(/^ID +NEEDS +LESSON\nuse-pnpm +candidate[\s\S]*^exit 0/m);
});
