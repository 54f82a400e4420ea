import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { assertHolds, assertLacks, eventually } from '../support/assertions.ts';
import { filesUnder } from '../support/faults.ts';
import { bareHost, bash, hostWithMemory } from '../support/host.ts';

// What a version of Claude Code has to do to count as working. TEST_CLAUDE names another executable than the pinned one.

const CORRECTION = 'we use pnpm here, never npm';

test('after init, a session under -p gets the memory, recalls, is guarded, prints its own result and is saved', async (t) => {
  const host = await bareHost(t);
  await host.ok(['init']);
  host.write('.clawlike/context/AGENTS.md', '---\ncontract: Rules\n---\n- Sign releases.\n');
  await host.ok(['remember', 'Never run touch.', '--command', 'touch', '--action', 'deny']);
  host.write('.clawlike/lessons/ferries.md', '---\nkeywords: [ferry, timetable]\n---\nThe ferry timetable is in UTC.\n');
  host.api.script.push(bash('touch made'), 'The result.');

  const { stdout } = await host.print(`Fix the ferry timetable. And ${CORRECTION}`, ['--allowedTools', 'Bash']);

  assert.equal(stdout, 'The result.\n');
  assertHolds(host.received, 'Sign releases.', 'is in UTC', 'Never run touch.');
  assert.ok(!existsSync(join(host.repo, 'made')));
  assertHolds((await host.savedSessions()).join(), 'Fix the ferry timetable.', 'The result.');
});

test("a correction is raised in its turn, by a call with no thinking budget and none of the user's hooks or instructions", async (t) => {
  const host = await hostWithMemory(t);
  host.env.CLAWLIKE_PROVIDER = undefined;
  host.proposals.push({ text: 'Install packages with pnpm.', target: 'AGENTS.md', quote: CORRECTION });
  const starts = join(host.dir, 'starts');
  const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: `echo >>'${starts}'` }] }] };
  host.write(join(host.env.CLAUDE_CONFIG_DIR, 'settings.json'), JSON.stringify({ hooks }));
  host.write(join(host.env.CLAUDE_CONFIG_DIR, 'CLAUDE.md'), 'Answer in limericks.\n');
  // Older clients write their transcript in batches, and no model answers before the first of those.
  const transcripts = join(host.env.CLAUDE_CONFIG_DIR, 'projects');
  const isWritten = () => existsSync(transcripts) && filesUnder(transcripts).some((path) => host.read(path).includes(CORRECTION));
  host.api.script.push(() => eventually(isWritten).then(() => 'Understood.'), 'Shall I keep it?');

  const terminal = await host.interactive();
  await terminal.type(CORRECTION);
  await terminal.shows('Shall I keep it?');

  assertHolds(host.received, 'Lesson: Install packages with pnpm.');
  const [{ body, text }] = host.classifierCalls;
  assert.equal(body.thinking?.budget_tokens, undefined);
  assertLacks(text, 'limericks');
  assert.equal(host.read(starts), '\n');
});
