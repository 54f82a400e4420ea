import assert from 'node:assert/strict';
import { readdirSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { tryLock } from '../../lib/base/lock.ts';
import { assertHolds, assertLacks } from '../support/assertions.ts';
import { guardFile } from '../support/faults.ts';
import { memory, PACKAGE } from '../support/sandbox.ts';
import { isDenied, LESSONS, noticesAtStart, team } from '../support/team.ts';

// Each limit that the manual states, passed by a wide margin, with a cap on the memory and processor time of every Node.
// Processor time does not grow on a busy machine, as time on the clock does.

const MEGABYTE = 1024 * 1024;
const PEAK_MEGABYTES = 400;

/** From here on, a Node that passes a cap is killed, and the test fails as it ends. */
function cap(t, box, seconds = 20) {
  const [node, exits, peaks] = ['capped-node', 'exits', 'peaks'].map((name) => join(box.dir, name));
  const flags = `--max-old-space-size=256 --require '${join(PACKAGE, 'test/support/peak-memory.cjs')}'`;
  const script = `ulimit -t ${seconds}\nPEAK_MEMORY='${peaks}' node ${flags} "$@"\ncode=$?\necho $code >>'${exits}'\nexit $code`;
  box.write(node, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  box.useScripts().env.CLAWLIKE_NODE = node;
  return () => {
    const numbers = (path) => box.read(path).trim().split('\n').map(Number);
    assert.deepEqual(
      numbers(exits).filter((code) => code > 2),
      [],
    );
    const peak = Math.max(...numbers(peaks));
    t.diagnostic(`${peak} MB`);
    assert.ok(peak < PEAK_MEGABYTES, `${peak} MB`);
  };
}

/** A test of a memory that also has a plain guard, which must go on working. */
function capped(name, act, seconds?) {
  test(name, async (t) => {
    const box = await memory(t);
    box.write(`${LESSONS}/zz-yarn.md`, guardFile('yarn', 'No yarn.'));
    const assertWithinCaps = cap(t, box, seconds);
    await act(box);
    assert.ok(await isDenied(box, 'yarn add left-pad'));
    assertWithinCaps();
  });
}

const times = (length, make) => Array.from({ length }, (_, index) => make(index));
const lessonWith = (fields) =>
  `---\n${Object.entries(fields)
    .map(([key, value]) => `${key}: ${JSON.stringify(value)}\n`)
    .join('')}---\nCostly.\n`;
const writeLessons = (box, length, make) => times(length, (index) => box.write(`${LESSONS}/costly-${index}.md`, make(index)));
const warnings = async (box) => (await box.json(['status'])).warnings.join('\n');
const costly = (index) => `/(?:[a-z ]?){1000}[${index}#]/`;

/** A file of that size, which takes no room on the disk. */
function writeSparse(box, path, megabytes, start = '') {
  box.write(path, start);
  truncateSync(join(box.repo, path), megabytes * MEGABYTE);
}

capped(
  'a 47 KB lesson of legal patterns is refused, and the other guards answer at once',
  async (box) => {
    writeLessons(box, 1, () => lessonWith({ action: 'deny', commands: times(47, () => `/${'(?:[a-z ]?){1000}'.repeat(58)}/`) }));
    assert.ok(!(await isDenied(box, 'ls some thing')));
    assertHolds(await warnings(box), 'costly-0.md', 'over 10000 steps');
  },
  3,
);

capped(
  'a pattern or a lesson that is past its own limits is named, and not used',
  async (box) => {
    const lessons = [
      [{ commands: [`/${'a'.repeat(1_001)}/`] }, 'over 1000 characters'],
      [{ commands: ['/(?:abc){1000}/'] }, 'over 2500 steps'],
      [{ paths: ['**/a/**/b/**/c/**/d'] }, 'at most three "**"'],
      [{ paths: ['*a'.repeat(40)] }, '12 wildcards'],
      [{ commands: times(20_000, (index) => `t${index}`) }, 'over 500 patterns'],
    ];
    writeLessons(box, lessons.length, (index) => lessonWith(lessons[index][0]));
    writeSparse(box, `${LESSONS}/huge.md`, 2_000);
    writeSparse(box, `${LESSONS}/binary.md`, 1, 'Zeros follow.');
    assertHolds(
      await warnings(box),
      ...lessons.map(([, problem]) => problem),
      'huge.md: it is not used: it is larger than the limit of 1 MB',
      'binary.md: it is not used: it is not text',
    );
  },
  5,
);

capped('front matter that is nested, aliased or braced without end is harmless', async (box) => {
  const aliases = times(30, (level) => `a${level + 1}: &a${level + 1} [${times(9, () => `*a${level}`)}]\n`).join('');
  const blocks = [`a0: &a0 x\n${aliases}commands: *a30`, `guards: ${'['.repeat(100_000)}`, `paths: "${'{a,b}'.repeat(190)}"`];
  writeLessons(box, blocks.length, (index) => `---\n${blocks[index]}\n---\nCostly.\n`);
  assertHolds(await box.transcript().start(), '<persistent-memory');
  await box.hook('PreToolUse', box.transcript(), {
    tool_name: 'Write',
    tool_input: { file_path: join(box.repo, 'ab'.repeat(95)), content: '' },
  });
});

for (const [limit, length, make] of [
  ['200,000 steps', 1_000, (index) => lessonWith({ commands: times(4, (each) => costly(4 * index + each)) })],
  ['100,000 patterns', 600, (index) => lessonWith({ paths: times(490, (each) => `**/{a,b}*${index}x${each}/**`) })],
  ['16 MB', 100, (index) => times(100_000, (word) => `w${index}x${word}`).join(' ')],
  ['20,000 files', 40_000, (index) => guardFile(`tool${index}`, `Never run the tool with the number ${index}.`)],
]) {
  capped(
    `past ${limit} in all of a project's lessons, the costliest are left out and named`,
    async (box) => {
      writeLessons(box, length, make);
      box.write(
        '../.config/clawlike-code/lessons/own.md',
        lessonWith({ action: 'deny', commands: ['bun', ...times(4, costly)] }).padEnd(MEGABYTE - 1),
      );
      assert.ok(await isDenied(box, 'bun'));
      assert.match(
        await warnings(box),
        new RegExp(`costly-\\d+\\.md: it is not used, nor [\\d,]+ other lessons, as .* over ${limit}`),
      );
      await box.json(['review']);
      assert.match(JSON.stringify(await box.json(['doctor'])), new RegExp(`over ${limit}`));
    },
    60,
  );
}

capped('a call that is too large for a guard to check is put to the user', async (box) => {
  writeLessons(box, 1, () => lessonWith({ action: 'deny', tools: ['Write'], content: [costly(0)] }));
  const tool_input = { file_path: join(box.repo, 'notes'), content: 'some words '.repeat(MEGABYTE / 2) };
  const [{ hookSpecificOutput }] = await box.hook('PreToolUse', box.transcript(), { tool_name: 'Write', tool_input });
  assert.equal(hookSpecificOutput.permissionDecision, 'ask');
});

capped('a command is followed through 16 wrappers, and thousands take no longer', async (box) => {
  assert.ok(await isDenied(box, `${'env '.repeat(16)}yarn`));
  for (const nested of [`${'env '.repeat(50_000)}ls`, `${'$('.repeat(500)}ls${')'.repeat(500)}`])
    assert.ok(await isDenied(box, `yarn; ${nested}`));
});

capped(
  'context files past their size, total, number or contract are named, and the rest arrives',
  async (box) => {
    const file = (line, bytes, contract = 'Rules') => `---\ncontract: ${contract}\n---\n`.padEnd(bytes, `- ${line}\n`);
    writeSparse(box, '.clawlike/context/A-HUGE.md', 2_000, file('', 0));
    box.write('.clawlike/context/A-WORDY.md', file('Sign releases.', 7_000, 'Rules '.repeat(1_000)));
    times(8, (index) => box.write(`.clawlike/context/B${index}.md`, file('Use pnpm, never npm.', 8 * MEGABYTE)));
    times(2_000, (index) => box.write(`.clawlike/context/C${index}.md`, file('Pin charts.', 60)));
    assertHolds(await box.transcript().start(), 'Sign releases.');
    assertHolds(
      await warnings(box),
      'limit of 8 MB',
      'over 16 MB together',
      'more than 200 context files',
      'cut to 1500 characters',
    );
  },
  40,
);

capped(
  'settings, a session, a rule file and a backup past their sizes are refused unread',
  async (box) => {
    box.tolerateError('larger than the limit');
    for (const path of ['.clawlike/config.json', '.clawlike/sessions/huge.md', 'GEMINI.md', 'backup.json'])
      writeSparse(box, path, 2_000);
    assert.match(await warnings(box), /config\.json.*limit of 1 MB/);
    assert.match((await box.clawlike(['search', 'tides'])).stderr, /huge\.md.*limit of 128 MB/);
    assert.match(JSON.stringify(await box.clawlike(['import', 'GEMINI.md', '--dry-run'])), /limit of 1 MB/);
    assertHolds(await box.fails(1, ['import', 'backup.json']), 'limit of 500 MB');
  },
  5,
);

capped('a lesson, a tool call and a query are cut to their lengths', async (box) => {
  box.write(`${LESSONS}/long.md`, `---\ntarget: AGENTS.md\n---\n${'Start here. '.repeat(80_000)}The end.\n`);
  const chat = box.transcript().user('Look at the tides');
  const envelope = await chat.start();
  assertHolds(envelope, 'Start here.');
  assertLacks(envelope, 'The end.');
  await chat
    .tool('Bash', { command: `echo ${'word '.repeat(4 * MEGABYTE)}` })
    .assistant('Done.')
    .stop();
  await box.sync();
  assert.ok(chat.saved.length < 2_000, chat.saved.slice(0, 3_000));
  assertHolds(await box.ok(['search', `tides ${times(10_000, (index) => `w${index}`).join(' ')}`]), chat.session.slice(0, 8));
});

capped(
  "a session's start leaves large session files to the worker",
  async (box) => {
    const session = (summary, turns) => `## Summary\n${summary}\n\n${'## User — 2026-01-01T00:00:00Z\nHello\n\n'.repeat(turns)}`;
    times(3, (index) => box.write(`.clawlike/sessions/large-${index}.md`, session('Talked on.', 1_500_000)));
    box.write('.clawlike/sessions/small.md', session('Fixed the redirect.', 1));
    // The worker's turn is taken, so that the caps are the hook's alone.
    const release = tryLock(join(box.repo, '.git/clawlike/locks/worker'));
    const envelope = await box.transcript().start();
    await box.workersDone().finally(release);
    assertHolds(envelope, 'Fixed the redirect.');
  },
  5,
);

test('a fetch that brings files of 300 MB and 40 lessons of 1 MB costs the other lessons nothing', async (t) => {
  const { box, mate, theirs } = await team(t);
  await noticesAtStart(box);
  writeSparse(box, `../Mate/${LESSONS}/huge.md`, 300);
  times(40, (index) => writeSparse(box, `../Mate/${LESSONS}/large-${index}.md`, 1, `${index}`));
  writeSparse(box, '../Mate/.clawlike/context/HUGE.md', 300);
  box.write(join(mate, LESSONS, 'zz-yarn.md'), guardFile('yarn', 'No yarn.'));
  theirs('add', '-A');
  theirs('commit', '-qm', 'Teach');
  theirs('push', '-q');
  box.git(['fetch', '-q']);
  const assertWithinCaps = cap(t, box);
  assert.ok(await isDenied(box, 'yarn'));
  assertHolds(await noticesAtStart(box), 'No yarn.');
  box.git(['switch', '-q', '-c', 'before-init', 'HEAD~']);
  assertHolds(await box.transcript().start(), '<persistent-memory');
  assertWithinCaps();
});

test("past 20,000 of a teammate's sessions, and past 16 MB in one, the rest are skipped and named", async (t) => {
  const { box, remote } = await team(t, '--share');
  box.expectError(/^sharing: .* not read/);
  const file = (id, text) => `M 100644 inline sessions/${id.slice(0, 2)}/${id}.md\ndata ${text.length}\n${text}\n`;
  const files = [
    file('huge', 'x'.repeat(100 * MEGABYTE)),
    ...times(20_500, (index) => file(`${index}s`, `## User\nTide ${index}\n`)),
  ];
  const commit = 'commit refs/heads/clawlike-sessions/mate\ncommitter Mate <mate@example.com> 1700000000 +0000\ndata 0\n';
  await box.run('git', ['fast-import', '--quiet'], { cwd: remote, input: commit + files.join('') });
  const assertWithinCaps = cap(t, box, 90);
  await box.sync();
  assert.equal(readdirSync(join(box.repo, '.clawlike/sessions/team')).length, 20_000);
  assertHolds(await box.ok(['status']), '501 sessions of mate not read');
  assertWithinCaps();
});
