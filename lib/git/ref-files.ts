import { listFolder, readOwn, stat } from '../base/files.ts';
import type { Repository } from '../base/repository.ts';

/** Tried in this order where no remote names its default branch. */
export const USUAL_DEFAULTS = ['main', 'master', 'trunk', 'develop'];
/** The branches that `publish` makes. */
export const PUBLISH_FOLDER = 'clawlike-lessons';

/**
 * The files of git's of which one changes when any worktree commits or switches, or the default branch or the journal moves.
 * A hook looks at these in place of running git. None of them changes for a session that is saved, or for `git status`.
 */
export function refFiles({ gitDir, commonDir }: Repository): string[] {
  const targetOf = (file: string): string[] => /^ref: (refs\/\S+)/.exec(readOwn(file) ?? '')?.slice(1) ?? [];
  const remotes = listFolder(`${commonDir}/refs/remotes`).map((name) => `refs/remotes/${name}`);
  const defaults = remotes.flatMap((remote) =>
    targetOf(`${commonDir}/${remote}/HEAD`).flatMap((ref) => [ref, ref.replace(remote, 'refs/heads')]),
  );
  const worktrees = listFolder(`${commonDir}/worktrees`).map(
    (name) => `worktrees/${name}/${usesReftable({ commonDir }) ? 'reftable' : 'logs/HEAD'}`,
  );
  // Git replaces a ref's file by renaming, which also dates the folder.
  const shared = [
    ...['packed-refs', 'reftable', 'logs/HEAD', 'worktrees', 'refs/heads', 'refs/remotes', 'refs/clawlike/lessons'],
    ...remotes.flatMap((remote) => [remote, `${remote}/${PUBLISH_FOLDER}`]),
    ...targetOf(`${gitDir}/HEAD`),
    ...defaults,
    ...worktrees,
  ];
  const own = ['HEAD', 'reftable', 'info/sparse-checkout'].map((name) => `${gitDir}/${name}`);
  return [...new Set([...own, ...shared.map((name) => `${commonDir}/${name}`)])];
}

/** Then git keeps its refs and reflogs in tables, and the file HEAD names no branch. */
export const usesReftable = ({ commonDir }: Pick<Repository, 'commonDir'>): boolean =>
  stat(`${commonDir}/reftable`) !== undefined;

/** The name of the branch that is out. It takes a process only in a reftable repository. */
export function branchOut({ top, gitDir }: Repository): string | undefined {
  const named = /^ref: refs\/heads\/(.+)/.exec(readOwn(`${gitDir}/HEAD`) ?? '')?.[1];
  if (named !== '.invalid') return named;
  const { peekText }: typeof import('./git.ts') = require('./git.ts');
  return /^refs\/heads\/(.+)/.exec(peekText(top, ['symbolic-ref', '--quiet', 'HEAD']))?.[1];
}

/** Whether a ref has exactly this name. It too takes a process only in a reftable repository. */
export function hasRef({ top, commonDir }: Repository, ref: string): boolean {
  if (usesReftable({ commonDir })) {
    const { peekGit }: typeof import('./git.ts') = require('./git.ts');
    return peekGit(top, ['show-ref', '--verify', '--quiet', ref]).code === 0;
  }
  // Git packs a ref before it removes its file, so in this order it is never missed.
  return stat(`${commonDir}/${ref}`)?.isFile() || (readOwn(`${commonDir}/packed-refs`) ?? '').includes(` ${ref}\n`);
}
