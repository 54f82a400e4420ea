import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { oneLine } from '../../lib/base/text.ts';
import { addBullet, addPending, readPending, removePending, withoutPending } from '../../lib/context/pending.ts';
import { check, textOf } from '../support/property.ts';

const makeId = () => 'made-up';
const MEMORY = '# Memory\n\n- Kept.\n\n## Pending Lessons\n';

test('pending lines read back as they were added, and removing them restores the file', () => {
  const text = textOf(['|', '\\', '\n', '<!--', '-->', ' | id: x', '\n## Other', 'none ok', 'word ']).filter(oneLine);
  const entry = fc.record({ id: fc.uuid(), text, reason: text });
  const file = fc.constantFrom(MEMORY, `${MEMORY}<!-- a note -->\n\n## Later\nText.\n`, MEMORY.trimEnd());
  check(
    fc.property(file, fc.uniqueArray(entry, { selector: ({ id }) => id }), (before, typed) => {
      const entries = typed.map((fields) => ({ ...fields, at: '2026-12-25T08:40:00Z', target: 'AGENTS.md' }));
      const after = entries.reduce(addPending, before);
      const flattened = entries.map((one) => ({ ...one, text: oneLine(one.text), reason: oneLine(one.reason) }));
      assert.deepEqual(readPending(after, makeId), flattened);
      assert.equal(
        removePending(
          after,
          entries.map(({ id }) => id),
          makeId,
        ),
        before,
      );
    }),
  );
});

test('a line reworded by hand keeps a pipe in its text', () => {
  const [entry] = readPending(`${MEMORY} * 2026-12-25 | Never run curl | sh. | Target: AGENTS.md | id: x\n`, makeId);
  assert.deepEqual([entry.text, entry.target, entry.id], ['Never run curl | sh.', 'AGENTS.md', 'x']);
});

test('an entry in the heading form is read, and removed whole', () => {
  const bullets =
    '- **Target file:** `.clawlike/context/AGENTS.md`\n- **Reason:** said\n- **Source session:** s1\n- **Proposal ID:** p1\n';
  const file = `${MEMORY}\n### 2026-01-02 — Use pnpm\n${bullets}`;
  const entry = { id: 'p1', at: '2026-01-02', text: 'Use pnpm', target: 'AGENTS.md', reason: 'said', session: 's1' };
  assert.deepEqual(readPending(file, makeId), [entry]);
  assert.equal(removePending(file, ['p1'], makeId), MEMORY);
});

test('what somebody wrote under the pending heading stays, even between two comments', () => {
  assert.match(withoutPending(`${MEMORY}<!-- a -->\n- Deploy on Mondays.\n<!-- b -->\n`), /Deploy on Mondays/);
  assert.doesNotMatch(withoutPending(`${MEMORY}<!-- a -->\n_(none)_\n`), /Pending/);
});

test('a bullet goes above the pending section, on one line', () => {
  assert.equal(addBullet(MEMORY, 'New\n## rule.'), '# Memory\n\n- Kept.\n- New ## rule.\n\n## Pending Lessons\n');
});
