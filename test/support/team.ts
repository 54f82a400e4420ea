import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { addRemote, cloneAs } from './git.ts';
import { memory } from './sandbox.ts';

export const LESSONS = '.clawlike/lessons';

/** Makes a team lesson, and returns its id. */
export async function teach(box, text, flags = [], cwd = box.repo) {
  return (await box.json(['remember', text, ...flags], { cwd })).id;
}

export const inForce = (box, cwd = box.repo) => box.lessons('text', ['--status', 'active'], { cwd });

/** What the next session is told as it starts. */
export async function noticesAtStart(box, cwd = box.repo) {
  const outputs = await box.hook('SessionStart', box.transcript({ cwd }), {}, { CLAUDE_CODE_SESSION_ATTENDED: '1' });
  return outputs.map(({ systemMessage = '' }) => systemMessage).join('');
}

export async function isDenied(box, command, cwd = box.repo) {
  return (await box.transcript({ cwd }).bash(command))[0]?.hookSpecificOutput?.permissionDecision === 'deny';
}

/** A memory with a remote, and a teammate's clone of that. */
export async function team(t, ...flags) {
  const box = await memory(t, ...flags);
  const remote = addRemote(box);
  const mate = cloneAs(box, 'Mate', remote);
  const theirs = (...args) => box.git(args, mate);
  /** Commits a change by hand to a lesson in the teammate's clone. With no `change`, deletes it. */
  const byHand = (id, change?) => {
    const path = join(mate, LESSONS, `${id}.md`);
    if (change) box.write(path, change(existsSync(path) ? readFileSync(path, 'utf8') : ''));
    theirs(...(change ? ['add', path] : ['rm', '-q', path]));
    theirs('commit', '-q', '-m', `Look after ${id}`);
  };
  return { box, remote, mate, theirs, byHand };
}

/** A `gh` that notes its arguments, and lets one pull request be open. Returns a way to read each call. */
export function fakeGh(box) {
  const [calls, open] = [join(box.dir, 'gh-calls'), join(box.dir, 'gh-open')];
  const address = 'https://forge.example/pull/7';
  box.write(
    join(box.bin, 'gh'),
    `#!/bin/sh\nprintf '%s\\0' "$@" >>'${calls}'; printf '\\1' >>'${calls}'
if [ "$2" = create ] && ! mkdir '${open}' 2>/dev/null; then printf 'a pull request already exists:\\n${address}\\n' >&2; exit 1; fi
echo ${address}\n`,
  );
  chmodSync(join(box.bin, 'gh'), 0o755);
  return () =>
    box
      .read(calls)
      .split('\x01')
      .slice(0, -1)
      .map((call) => call.split('\0').slice(0, -1));
}
