import type { Repository } from '../base/repository.ts';
import { outputOf, peekGit, peekText } from './git.ts';
import { PUBLISH_FOLDER, USUAL_DEFAULTS } from './ref-files.ts';

/** The branch that the team merges into, as this clone last fetched it. */
export interface DefaultBranch {
  name: string;
  /** The commit of the local branch of that name. */
  local?: string;
  remote?: { name: string; commit: string };
  /** No remote's `HEAD` names it. */
  isGuess: boolean;
}

export interface Tips {
  /** The commit of each ref that lessons depend on. */
  refs: Map<string, string>;
  main: DefaultBranch | undefined;
  /** The commit of the branch that is out. */
  current?: string;
}

export function peekTips({ top }: Repository): Tips {
  const names = ['HEAD', ...USUAL_DEFAULTS, `${PUBLISH_FOLDER}/*`];
  // A remote can have thousands of branches, so all are listed only where no usual name is to be seen.
  const usual = listRefs(top, ['refs/heads/', ...names.map((name) => `refs/remotes/*/${name}`)]);
  const isPlain = usual.some(({ ref, target }) => target !== '' || USUAL_DEFAULTS.some((name) => ref.endsWith(`/${name}`)));
  const listed = isPlain ? usual : listRefs(top, ['refs/heads/', 'refs/remotes/']);
  const refs = new Map(listed.map(({ ref, commit }) => [ref, commit]));
  const branchesIn = (folder: string): string[] =>
    listed.flatMap(({ ref }) =>
      ref.startsWith(folder) && !ref.startsWith(`${folder}clawlike-`) ? ref.slice(folder.length) : [],
    );
  const remotes = listed.flatMap(({ ref }) => /^refs\/remotes\/([^/]+)\/(?!clawlike-)/.exec(ref)?.[1] ?? []);
  const remote = remotes.includes('origin') ? 'origin' : remotes[0];

  const prefix = `refs/remotes/${remote}/`;
  const pointer = listed.find(({ ref, target }) => ref === `${prefix}HEAD` && target.startsWith(prefix));
  if (pointer) refs.set(pointer.target, pointer.commit);
  const [heads, tracked] = [branchesIn('refs/heads/'), branchesIn(prefix)];
  const name =
    pointer?.target.slice(prefix.length) ??
    USUAL_DEFAULTS.find((name) => tracked.includes(name)) ??
    USUAL_DEFAULTS.find((name) => heads.includes(name)) ??
    [tracked, heads].find(({ length }) => length === 1)?.[0];
  if (name === undefined) return { refs, main: undefined };
  const commit = refs.get(prefix + name);
  return {
    refs,
    current: listed.find(({ isOut }) => isOut)?.commit,
    main: {
      name,
      local: refs.get(`refs/heads/${name}`),
      remote: remote && commit ? { name: remote, commit } : undefined,
      isGuess: !pointer,
    },
  };
}

/** What the team has: the remote's branch, or with no remote the local one. */
export const teamTip = (main: DefaultBranch | undefined): string | undefined => main?.remote?.commit ?? main?.local;

export const branchLabel = ({ name, remote }: DefaultBranch): string => (remote ? `${remote.name}/${name}` : name);

/** The latest commit that `one` has in common with any of the others. */
export function peekMergeBase({ top }: Repository, one: string, others: string[]): string | undefined {
  return peekText(top, ['merge-base', one, ...others]).trim() || undefined;
}

/** Where HEAD left the default branch, and where its local and its remote copy parted. */
export function peekForks(repository: Repository, { main, current }: Tips): { fork?: string; parted?: string } {
  const [local, team] = [main?.local ?? teamTip(main), teamTip(main)];
  if (!local || !team) return {};
  const isOnDefault = current === local || current === team;
  if (local === team) return { parted: team, fork: isOnDefault ? current : peekMergeBase(repository, 'HEAD', [team]) };
  // One process for both: each range is printed as its two ends, and then its merge bases with a `^`.
  const output = peekText(repository.top, ['rev-parse', `${local}...${team}`, `HEAD...${team}`, '--']);
  const [parted, fromTeam] = Array.from(output.matchAll(/^\w+\n\w+\n(?:\^(\w+)\n)?(?:\^.*\n)*/gm), ([, base]) => base);
  return { parted, fork: isOnDefault ? current : parted === local ? fromTeam : peekMergeBase(repository, 'HEAD', [team, local]) };
}

function listRefs(top: string, patterns: string[]): { ref: string; commit: string; target: string; isOut: boolean }[] {
  const listed = peekGit(top, ['for-each-ref', '--format=%(refname) %(objectname) %(symref) %(HEAD)', ...patterns]);
  const lines = String(outputOf('for-each-ref', listed)).matchAll(/^(\S+) (\w+) (\S*) (.)$/gm);
  return Array.from(lines, ([, ref = '', commit = '', target = '', mark]) => ({ ref, commit, target, isOut: mark === '*' }));
}
