import { environmentWithout, runChild } from '../base/child.ts';
import type { Repository } from '../base/repository.ts';
import { clip, oneLine } from '../base/text.ts';
import { redact } from '../redact/redact.ts';
import { askGit, SAFE_CONFIG, withoutConfiguredHooks } from './git.ts';

export interface RemoteFailure {
  ok: false;
  /** `refused`: the remote said no, and will again. `diverged`: its branch has commits that ours lacks. */
  kind: 'unreachable' | 'refused' | 'diverged';
  message: string;
}

export type RemoteResult = { ok: true; stdout: string } | RemoteFailure;

export interface Remote {
  repository: Repository;
  name: string;
  timeoutMs: number;
}

/** Variables that would point git at another repository, or let something ask for a password. */
const DROPPED = /^(?:GIT_(?:DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|NAMESPACE|PREFIX|OBJECT_DIRECTORY|TRACE\w*)|SSH_ASKPASS)$/;

/** The remote that was chosen, or else `origin`, or else the only one. */
export async function findRemote(repository: Repository, chosen: string): Promise<string | undefined> {
  const names = (await askGit(repository.top, ['remote']))?.split('\n').filter((name) => !name.startsWith('-')) ?? [];
  return names.find((name) => name === (chosen || 'origin')) ?? (!chosen && names.length === 1 ? names[0] : undefined);
}

/** Pushes exactly one commit to one branch. With `lease`, only if the remote's branch is at that commit (`''`: absent). */
export function pushCommit(
  remote: Remote,
  commit: string,
  branch: string,
  how: { force?: boolean; lease?: string },
): Promise<RemoteResult> {
  const force = how.force ? ['--force'] : how.lease === undefined ? [] : [`--force-with-lease=${branch}:${how.lease}`];
  const plain = ['--porcelain', '--no-verify', '--no-follow-tags', '--no-signed', '--recurse-submodules=no'];
  return talk(remote, ['push', ...plain, ...force, remote.name, `${commit}:${branch}`]);
}

/** Fetches into clawlike's own refs, leaving tags, FETCH_HEAD and the remote-tracking branches alone. */
export function fetchRefs(remote: Remote, refspecs: string[]): Promise<RemoteResult> {
  const plain = ['--quiet', '--prune', '--no-tags', '--no-write-fetch-head', '--no-recurse-submodules', '--refmap='];
  // A partial clone would otherwise go back to the remote for each session, with no deadline.
  return talk(remote, ['fetch', ...plain, '--no-filter', remote.name, ...refspecs]);
}

export function listRemoteBranch(remote: Remote, branch: string): Promise<RemoteResult> {
  return talk(remote, ['ls-remote', remote.name, branch]);
}

/** The branch that the remote itself calls its default, unless that has no commit. */
export async function askDefaultBranch(remote: Remote): Promise<{ ok: true; name: string | undefined } | RemoteFailure> {
  const result = await talk(remote, ['ls-remote', '--symref', remote.name, 'HEAD']);
  return result.ok ? { ok: true, name: /^ref: refs\/heads\/(\S+)\tHEAD$/m.exec(result.stdout)?.[1] } : result;
}

/** Not through simple-git: ssh and credential helpers are git's children, and must get no terminal and end with it. */
async function talk({ repository, name, timeoutMs }: Remote, args: string[]): Promise<RemoteResult> {
  const config = [
    ...SAFE_CONFIG,
    ...['credential.interactive=false', 'fetch.pruneTags=false', 'fetch.writeCommitGraph=false'],
    ...[`remote.${name}.mirror=false`, `remote.${name}.pruneTags=false`],
  ];
  const env = withoutConfiguredHooks(repository.top, {
    ...environmentWithout(DROPPED),
    LC_ALL: 'C',
    GIT_TERMINAL_PROMPT: '0',
    GIT_ASKPASS: '',
    SSH_ASKPASS_REQUIRE: 'never',
    GCM_INTERACTIVE: 'never',
  });
  const flags = config.flatMap((setting) => ['-c', setting]);
  const { code, stdout, stderr, timedOut } = await runChild('git', [...flags, ...args], { cwd: repository.top, env, timeoutMs });
  if (code === 0) return { ok: true, stdout };
  if (timedOut) return { ok: false, kind: 'unreachable', message: `${name} did not answer within ${timeoutMs / 1000} s` };
  if (/could not read (?:Username|Password)|unable to get password|Authentication failed|Permission denied \(/.test(stderr)) {
    return {
      ok: false,
      kind: 'unreachable',
      message: `${name} wants a password or key; set up a credential helper or ssh-agent`,
    };
  }
  const verdict = /^!\t.*\t(.*)$/m.exec(stdout)?.[1] ?? '';
  const said = stderr.split('\n').filter((line) => /^(?:remote|fatal|error): ./.test(line) && !line.includes('failed to push'));
  const reasons = said.slice(0, 2).map((line) => line.replace(/^(?:fatal|error): /, '').replace(/\.?\s*$/, ''));
  const reason = reasons.join('; ') || (verdict ? '' : stderr || 'git gave no reason');
  const message = clip(oneLine(redact(`${name}: ${verdict} ${reason}`)), 300);
  if (verdict.startsWith('[rejected]')) return { ok: false, kind: 'diverged', message };
  return {
    ok: false,
    kind: verdict.startsWith('[remote rejected]') || /\b403\b/.test(stderr) ? 'refused' : 'unreachable',
    message,
  };
}
