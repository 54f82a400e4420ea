import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { test } from 'node:test';
import { tryLock } from '../../lib/base/lock.ts';
import { assertHolds } from '../support/assertions.ts';
import { decisionOn } from '../support/faults.ts';
import { bash, hostWithMemory, lend } from '../support/host.ts';

const works = (program, ...args) => spawnSync(program, args).status === 0;
const hasTools = works('socat', '-V') && works('bwrap', '--unshare-pid', '--ro-bind', '/', '/', '--proc', '/proc', 'true');
const skip = !hasTools && "Claude Code's sandbox needs socat, and a bubblewrap that may make namespaces";

test("in Claude Code's Bash sandbox the agent can teach and search, respects a live lock, and is told what it cannot write", {
  skip,
}, async (t) => {
  const host = await hostWithMemory(t);
  for (const program of ['bwrap', 'socat']) lend(host, program);
  const sandbox = { enabled: true, failIfUnavailable: true, allowUnsandboxedCommands: false };
  host.write(join(host.env.CLAUDE_CONFIG_DIR, 'settings.json'), JSON.stringify({ sandbox }));
  await host.transcript().user('Look at the tides').assistant('They are high.').end();
  await host.sync();
  const release = tryLock(join(host.repo, '.git/clawlike/locks/worker'));
  host.api.script.push(
    bash('clawlike remember "Never run yarn." --command yarn --action deny'),
    bash('clawlike search tides'),
    bash('clawlike status --json'),
    bash('clawlike remember "Be brief." --scope global'),
    'Done.',
  );

  await host.print('Go', ['--allowedTools', 'Bash']).finally(release);

  const [taught, found, status, refused] = host.toolResults;
  assertHolds(taught, 'Learned: Never run yarn.');
  assert.equal(host.git(['log', '-1', '--format=%s']), 'Learn: Never run yarn.');
  assertHolds(found, 'Look at the tides');
  assertHolds(status, '"workerRunning": true', '"errors": []');
  assertHolds(refused, 'clawlike-code/lessons', 'is read-only', "In an agent's sandbox, run the command outside it");
  assert.equal(await decisionOn(host, host.transcript(), 'yarn'), 'deny');
});
