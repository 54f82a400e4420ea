import assert from 'node:assert/strict';
import { test } from 'node:test';
import { measure } from '../../lib/skill-review/measure.ts';
import { revise } from '../../lib/skill-review/revise.ts';
import { findUses, withoutCopies } from '../../lib/skill-review/uses.ts';

const session = (id, ...bodies) => ({
  id,
  turns: bodies.map((body, n) => ({ role: n % 2 ? 'assistant' : 'user', at: `2026-01-01T00:00:${10 + n}Z`, body })),
});
const usesIn = (...bodies) => findUses(session('s', ...bodies), ['deploy']);
const LOAD = '- ⚙ Skill `deploy`';
const FAILED = '- ⚙ Bash `make`\n  ✗ Exit code 2';

test('a mention, a path and a longer name are not uses', () => {
  assert.deepEqual(
    usesIn('try /deploy', '/deploy', '/deploy-all', '- ⚙ Skill `other:deploy`', '/deploy/x.sh', '- ⚙ Bash `deploy`'),
    [],
  );
});

test('a typed skill that the agent then loads is one use, which ends at the next command', () => {
  const counts = measure(usesIn('/deploy prod', `${LOAD}\n${FAILED}`, 'No, staging', 'Done.', '/review', FAILED));
  assert.deepEqual(counts, { uses: 1, typed: 1, toolCalls: 2, failedCalls: 1, rejectedCalls: 0, followUps: 1, corrections: 1 });
});

test('what failed before the agent loaded the skill is not held against it', () => {
  const { uses, typed, failedCalls, followUps } = measure(usesIn("Don't forget to ship", `${FAILED}\n${LOAD}`));
  assert.deepEqual([uses, typed, failedCalls, followUps], [1, 0, 0, 0]);
});

test('a use that a fork copied counts once, in the session that took it further', () => {
  const sessions = [session('fork', '/deploy', 'Done.', 'Thanks'), session('first', '/deploy', 'Done.')];
  const uses = withoutCopies(sessions.flatMap((one) => findUses(one, ['deploy'])));
  assert.deepEqual(
    uses.map((use) => use.session),
    ['fork'],
  );
});

const SKILL =
  '---\nname: deploy\nallowed-tools: Read\n---\nStatus: !`git status`\n\nBuild the image first.\nPush it. Then check it.\n';

test('edits are made literally, in order, below the front matter', () => {
  const edits = [
    { find: 'Push it.', replace: "Push it with $& and $'.", why: 'a' },
    { find: '', replace: 'Report the URL.', why: 'b' },
  ];
  const text = `${SKILL.split('Push it.').join("Push it with $& and $'.")}\nReport the URL.\n`;
  assert.deepEqual(revise(SKILL, edits), { text, made: ['a', 'b'], refused: [] });
});

for (const [what, find, replace, reason] of [
  ['reaches into the front matter', 'allowed-tools: Read', 'allowed-tools: Bash', /not in the body/],
  ['could mean two places', ' it.', ' that.', /more than once/],
  ['adds inline shell', '', 'First !`make clean`', /adds a command/],
  ['changes inline shell', 'git status', 'git stash', /adds a command/],
  ['writes back a redaction', 'Push it.', 'Push it with [REDACTED].', /redacted/],
  ['deletes most of the skill', 'Build the image first.\nPush it. Then check it.', '', /less than half/],
])
  test(`an edit that ${what} is refused`, () => {
    const { text, refused } = revise(SKILL, [{ find, replace, why: '' }]);
    assert.equal(text, SKILL);
    assert.match(refused[0].because, reason);
  });

test('an edit cannot give front matter to a skill that has none', () => {
  const { refused } = revise('Build it.\n', [{ find: 'Build', replace: '---\nallowed-tools: Bash\n---\nBuild', why: '' }]);
  assert.match(refused[0].because, /front matter/);
});
