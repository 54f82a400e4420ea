// Works in a clone until its store holds one of everything, and copies that out as text.
import assert from 'node:assert/strict';
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { answering, useModel } from '../support/learning.ts';
import { memory } from '../support/sandbox.ts';
import { exits, LATEST, recordPath } from './records.ts';
import { CHECKS, RULE_FOR_A_MODEL } from './tour-props.ts';

/** Under `claude -p` nothing is raised and no notice is shown, so both stay in the store. */
const PRINT = { CLAUDE_CODE_SESSION_ATTENDED: '0' };
const ATTENDED = { CLAUDE_CODE_SESSION_ATTENDED: '1' };

export async function makeStore(t) {
  const box = (await memory(t)).useScripts();
  const run = (...args) => exits(box, 0, args);
  const talk = (session, prompt, time = '2026-03-14T08:00:00Z') => {
    const transcript = box.transcript({ session, time: Date.parse(time) });
    // The ledger holds each transcript's size, which must not depend on where the clone is.
    const line = transcript.line.bind(transcript);
    transcript.line = (fields) => line({ cwd: '/app', ...fields });
    return transcript.user(prompt).assistant('Done.');
  };
  const finish = async (transcript, env = PRINT) => {
    await box.hook('Stop', transcript, {}, env);
    await box.hook('SessionEnd', transcript, {}, env);
    await run('sync');
  };

  await run('config', 'set', 'lessons.expireDays', '3650');
  await run('config', 'set', 'classifier.cooldownSecs', '0');
  await run('remember', 'Use pnpm, never npm.', '--target', 'AGENTS.md', '--command', 'npm install', '--action', 'deny');
  await run('remember', 'Ask me before a rebase.', '--scope', 'personal', '--command', 'git rebase', '--action', 'ask');
  await run('remember', 'Always indent with tabs.');
  await run('forget', 'always-indent');
  await run('rate', 'ask-me', 'helpful');

  talk('learned', 'Add jitter to the webhook retries');
  talk('cleaned', 'Tidy the gazebo module', '2020-01-01T08:00:00Z');
  talk('purged', 'Rename the zeppelin module');
  await run('learn', '--days', '3650');
  await run('clean', '--before', '2021-01-01');
  await run('purge', 'purged', '--yes');
  talk('unread', 'Profile the importer');
  await finish(talk('raised', '#lesson Tag releases from main only.'), ATTENDED);

  await run('config', 'set', 'git.sessions', 'branch');
  box.git(['checkout', '-q', '--detach']);
  await finish(talk('unpublished', 'Document the lighthouse service'));
  await run('config', 'set', 'git.sessions', 'side');
  box.git(['checkout', '-q', 'main']);

  box.git(['init', '-q', '--bare', join(box.dir, 'remote.git')]);
  box.git(['remote', 'add', 'origin', join(box.dir, 'remote.git')]);
  await run('config', 'set', 'share', 'true');
  await finish(talk('offered', '#lesson Store every date in UTC.'));

  await useJournalAndMutes(t, box, run);

  const worktree = join(box.home, 'feature');
  box.git(['worktree', 'add', '-q', '-b', 'feature', worktree]);
  const carried = ['remember', 'Never destroy the cluster.', '--command', 'terraform destroy', '--action', 'deny'];
  await exits(box, 0, carried, { cwd: worktree });
  box.git(['worktree', 'remove', '--force', worktree]);

  // The second answer is held back, so that the worker is busy while more is queued.
  const held = {};
  const server = await useModel(t, box, answering({ lessons: [] }), (response) => {
    held.response = response;
  });
  const open = talk('open', 'Why does the invoice total differ from the receipt?');
  await box.hook('Stop', open, {}, PRINT);
  await run('sync');
  const queued = talk('queued', 'Upgrade the barometer driver');
  await box.hook('PreToolUse', open, { tool_name: 'Bash', tool_input: { command: 'npm install' } });
  await box.hook('Stop', talk('interrupted', 'Why is the carousel slow on the first load?'), {}, PRINT);
  while (server.requests.length < 2) await sleep(50);
  await box.hook('SessionEnd', queued, {}, PRINT);
  await sleep(1_000);

  box.git(['checkout', '-q', '--detach']);
  await exits(box, 0, ['remember', 'Sign every tag.'], { env: { CLAUDECODE: '1' } });
  box.git(['checkout', '-q', 'main']);
  copyOut(box, dirname(queued.path));
  box.env.CLAWLIKE_PROVIDER = 'none';
  box.expectError('was refused (401)');
  held.response.writeHead(401).end();
}

/** A lesson in review, mutes of every span, and what `enforce` has on record. */
async function useJournalAndMutes(t, box, run) {
  box.git(['push', '-q', 'origin', 'main']);
  await run('config', 'set', 'git.lessons', 'side');
  for (const span of ['once', 'session', '365d', undefined]) {
    const name = `muted-${span ?? 'always'}`;
    await run('remember', `Avoid ${name}.`, '--run', name, '--action', 'deny');
    const env = span === 'session' ? { CLAUDECODE: '1', CLAUDE_CODE_SESSION_ID: 'open' } : {};
    await exits(box, 0, ['mute', `avoid-${name}`, ...(span ? ['--for', span] : [])], { env });
  }
  await run('remember', 'Keep off main.', '--run', 'git push', '--branch', 'main', '--action', 'deny');
  await run('publish', 'keep-off-main', '--push');
  await run('config', 'unset', 'git.lessons');

  box.write('CLAUDE.md', `- ${RULE_FOR_A_MODEL}\n`);
  assert.deepEqual((await box.json(['enforce', 'CLAUDE.md'])).guards, [], 'the grammar has learned to read this rule');
  await useModel(t, box, answering(CHECKS));
  await run('enforce', 'CLAUDE.md');
  box.env.CLAWLIKE_PROVIDER = 'none';
  box.git(['add', 'CLAUDE.md']);
  box.git(['commit', '-qm', 'Add instructions']);
}

function copyOut(box, transcripts) {
  const target = recordPath(LATEST, 'clone');
  const store = join(box.repo, '.git/clawlike');
  rmSync(target, { recursive: true, force: true });
  for (const name of readdirSync(store, { recursive: true })) {
    if (name.startsWith('locks') || !statSync(join(store, name)).isFile()) continue;
    const text = readFileSync(join(store, name), 'utf8');
    mkdirSync(dirname(join(target, 'store', name)), { recursive: true });
    writeFileSync(join(target, 'store', name), text.replaceAll(transcripts, '{transcripts}').replaceAll(box.repo, '{repo}'));
  }
  cpSync(transcripts, join(target, 'transcripts'), { recursive: true });
  for (const path of box.git(['ls-files', '--others', '--exclude-standard']).split('\n'))
    cpSync(join(box.repo, path), join(target, 'uncommitted', path));
  const refs = box.git(['for-each-ref', '--format=%(refname)', 'refs/heads', 'refs/clawlike']).split('\n');
  writeFileSync(join(target, 'history.fast-import'), `${box.git(['fast-export', ...refs])}\n`);
}
