// The tour's legs for what 0.2 added, in a repository with a remote and `side` lessons.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { addRemote, cloneAs } from '../support/git.ts';
import { answering } from '../support/learning.ts';
import { startModelServer } from '../support/model-server.ts';
import { fakeGh } from '../support/team.ts';
import { readSample, samplePath } from './samples.ts';
import { CHECKS, commitAll, deploySession, NO_MODEL, RULE_FOR_A_MODEL } from './tour-props.ts';

export const LEGS_OF_0_2 = [setUp, enforce, guard, mute, publish, readSessions, redact, leave];

const modelSaying = async (t, answer) => ({ CLAWLIKE_BASE_URL: (await startModelServer(t, answering(answer))).url });

async function setUp(stage) {
  const { box, see, noClaude } = stage;
  box.write('CLAUDE.md', '- Never run `npm install`.\n- Never use yarn.\n- Write plainly.\n');
  commitAll(box);
  stage.remote = addRemote(box);
  deploySession(box, 'deployed', 1);
  await see('init --yes', ['--dry-run'], { env: noClaude });
  await see('init --yes', [], { env: noClaude });
  await see('init', ['--agent', 'codex', '--dry-run']);
  await see('init', ['--agent', 'codex,gemini']);
  await see('init', ['--agent', 'codex']);
  await see('config get', ['lessons.duplicateThreshold']);
  commitAll(box);
  box.git(['push', '-q', 'origin', 'main']);
}

async function enforce({ t, box, see }) {
  await see('enforce', ['--dry-run', '--no-model']);
  await see('enforce', ['--yes', '--no-model']);
  box.write('CLAUDE.md', `- Never run \`npm install\`.\n- ${RULE_FOR_A_MODEL}\n`);
  box.write('../utf-32.md', Buffer.from([0xff, 0xfe, 0, 0, 0x2d, 0, 0, 0]));
  await see('enforce', ['CLAUDE.md', '../utf-32.md', '--dry-run'], { env: NO_MODEL, code: 1 });
  await see('enforce', ['CLAUDE.md', '--yes'], { env: await modelSaying(t, CHECKS) });
  commitAll(box);
}

async function guard({ t, box, see }) {
  await see('remember', ['Leave no TODO.', '--write', 'src/', '--adds', 'TODO', '--action', 'deny', '--situation', 'editing']);
  await see('remember', ['Name the ticket.', '--run', 'git commit', '--message', 'OPS-*']);
  await see('remember', ['Never edit `gen/` by hand.', '--guard']);
  const found = { lessons: [{ lesson: 1, keywords: ['ticket'], situations: ['committing'] }] };
  await see('learn --keywords', ['--dry-run']);
  await see('learn --keywords', [], { env: await modelSaying(t, found) });
  await see('check', ['git commit -m Tidy']);
  await see('check', ['npm install', '--exit-code'], { code: 1 });
  await see('publish', ['leave-no', 'name-the', 'never-edit', '--here']);

  box.write('src/a.ts', '// TODO\n');
  box.write('gen/a.ts', 'export {};\n');
  box.git(['add', '-A']);
  await see('check --staged', [], { code: 1 });
  commitAll(box);
  await see('check --diff', ['HEAD~..HEAD'], { code: 1 });
  box.git(['push', '-q', 'origin', 'main']);
  await see('lessons');
}

async function mute({ box, see }) {
  await see('mute', ['leave-no', '--dry-run']);
  await see('mute', ['leave-no', 'name-the', '--for', '2h']);
  await see('mute', ['leave-no', '--for', 'once']);
  await see('mute', ['never-edit', '--for', 'session'], { env: { CLAUDECODE: '1', CLAUDE_CODE_SESSION_ID: 'deployed' } });
  await see('status');
  await see('lessons');
  await see('unmute', ['leave-no', 'name-the', 'never-edit']);
  await see('mute', ['leave-no']);
  await see('review');
  for (const id of ['one', 'two'])
    box.write(`.git/clawlike/lessons/${id}.md`, `---\nstatus: candidate\n---\nKeep ${id} spare.\n`);
  for (const command of ['accept', 'forget']) await see(`${command} (several)`, ['one', 'two']);
}

async function publish({ box, see, remote }) {
  fakeGh(box);
  await see('accept', ['run-the-smoke']);
  await see('edit', ['leave-no', 'Leave no TODO behind.']);
  await see('forget', ['name-the']);
  await see('publish', ['--dry-run']);
  await see('publish', ['--pr']);
  await see('lessons');

  const mate = cloneAs(box, 'Mate', remote);
  const path = box.git(['ls-files', '.clawlike/lessons/leave-no*'], mate);
  box.write(join(mate, path), 'Leave a TODO where it helps.\n');
  box.git(['commit', '-qam', 'Reword a lesson'], mate);
  box.git(['push', '-q'], mate);
  box.git(['fetch', '-q']);
  await see('publish', [], { code: 1 });
  await see('status');
  await see('lessons');
  await see('publish', ['--keep', 'theirs']);
  await see('lessons');
  await see('why (a lesson)', ['run-the-smoke']);
  await see('log');
}

/** The samples of format 2 have every key of a guard, and every mark of a turn. They are dated anew, to stay recent. */
async function readSessions({ box, see }) {
  const yesterday = new Date(Date.now() - 86_400_000).toISOString().slice(0, 10);
  for (const name of readdirSync(samplePath(2, 'memory'), { recursive: true }).filter((name) =>
    /^(?:lessons|sessions)\//.test(name),
  ))
    box.write(`.clawlike/${name}`, readSample(2, `memory/${name}`).replace(/\d{4}-\d\d-\d\d(?=T)/g, yesterday));
  await see('lessons', ['--all']);
  await see('show', ['01a2ae49', '--all']);
  await see('search', ['ledger', '--agent', 'codex']);
  for (const word of ['cron', 'nightly', 'pool', 'holds']) await see('search', [word]);
  await see('search', ['webhook'], { env: { CLAUDECODE: '1', CLAUDE_CODE_SESSION_ID: 'deployed' } });
  const scripted = `---\nstarted: ${new Date().toISOString()}\nfiles: [a.ts]\nscripted: [1]\n---\n`;
  box.write('.clawlike/sessions/script.md', `${scripted}## Summary\nRan a script.\n\n## User\nLint.\n`);
  await see('recap');
  for (const client of ['codex', 'gemini']) box.write(join(box.bin, client), '#!/bin/sh\nexit 1\n', { mode: 0o755 });
  await see('status', [], { env: { CLAWLIKE_PROVIDER: undefined, CLAWLIKE_BASE_URL: undefined } });
  await see('stats');
}

async function redact({ box, see }) {
  const leak = `Deploy with API_KEY_PROD=${['Zq7X', 'w3Kp', '9Rt2', 'Vb8N'].join('')} today.\n`;
  box.write('.clawlike/sessions/leaky.md', `## User\n${leak}`);
  box.write('.clawlike/lessons/leaky.md', leak);
  await box.sync();
  await see('redact', ['--dry-run']);
  await see('redact', ['--yes']);
}

async function leave({ box, see }) {
  await see('uninstall', ['--agent', 'gemini', '--dry-run']);
  await see('uninstall', ['--agent', 'gemini']);
  box.write('.codex/hooks.json', box.read('.codex/hooks.json').slice(0, -9));
  await see('uninstall', ['--agent', 'codex'], { code: 1 });
}
