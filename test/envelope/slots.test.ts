import assert from 'node:assert/strict';
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { letFileTimesPass } from '../support/file-times.ts';
import { team } from '../support/team.ts';

const RULES = 240;
const rule = (n) => `---\ntarget: AGENTS.md\n---\nRule ${n} says ${'that it takes several parts, '.repeat(4)}and no more.\n`;

test('a memory that a fetch has made several parts longer arrives whole, and few slots start Node for it', async (t) => {
  const { box, mate, theirs } = await team(t);
  const starts = join(box.dir, 'starts');
  box.write(join(box.bin, 'counted'), `#!/bin/sh\necho started >>'${starts}'\nexec node "$@"\n`, { mode: 0o755 });
  box.env.CLAWLIKE_NODE = join(box.bin, 'counted');
  const start = async () => {
    box.write(starts, '');
    await letFileTimesPass(box);
    const context = await box.useScripts().transcript().start();
    return [new Set(context.match(/Rule \d+/g)).size, box.read(starts).trim().split('\n').length];
  };
  await start();
  assert.deepEqual(await start(), [0, 1]);

  for (let n = 0; n < RULES; n++) box.write(join(mate, `.clawlike/lessons/rule-${n}.md`), rule(n));
  theirs('add', '-A');
  theirs('commit', '-qm', 'Add rules');
  theirs('push', '-q');
  box.git(['fetch', '-q']);
  const [rules, nodes] = await start();
  assert.equal(rules, RULES);
  assert.ok(nodes < 14, 'every slot started Node');
  assert.deepEqual(await start(), [RULES, 1]);

  // The slot that was rendering it has been killed.
  rmSync(join(box.cache, 'envelope-session.slots'));
  mkdirSync(join(box.cache, 'building.session'));
  const alone = (slot) =>
    box.run('bash', [join(box.package, 'hooks/session-start.sh'), slot], {
      input: JSON.stringify({ session_id: 'one', cwd: box.repo, source: 'startup' }),
    });
  assert.match((await alone('2')).stdout, /Rule \d+/);
});
