import { failure } from '../../base/errors.ts';
import { unique } from '../../base/text.ts';
import { askGit } from '../../git/git.ts';
import { isAncestor } from '../../git/log.ts';
import { filesOf, peekObjects, resolveObjects } from '../../git/objects.ts';
import { PUBLISH_FOLDER } from '../../git/ref-files.ts';
import { KEY_WORDS, type Publication } from '../../lessons/journal/format.ts';
import type { Survey, Tree } from '../../lessons/journal/survey.ts';
import { versionIn } from '../../lessons/journal/survey.ts';
import { memoryPath } from '../../project/places.ts';

/** The clone's branch of lessons, as `publish` finds it. */
export interface LessonBranch {
  name: string;
  /** Its commits here, and on the remote as last fetched. */
  local: string | undefined;
  remote: string | undefined;
  /** The commit to go on from, unless the default branch has all that it holds. */
  tip: string | undefined;
  /** Somebody else's commits are on it, so it may only grow. */
  isShared: boolean;
  /** It started from a commit that the default branch does not have, or has no more. */
  isAdrift: boolean;
  /** Its lessons at `tip`, and where it left the default branch. */
  tree: Tree;
  fork: Tree;
  /** What is known of it, unless it starts anew. */
  publication: Publication | undefined;
}

/** A branch that was merged with a reviewer's commits on it can neither be rewritten nor used again, so the next gets a number. */
export async function findBranch(
  survey: Survey,
  team: string,
  clone: string,
  remoteName: string | undefined,
): Promise<LessonBranch> {
  const { publication } = survey.ledger;
  const first = `${PUBLISH_FOLDER}/${clone}`;
  for (let name = publication?.branch ?? first; ; name = `${first}-${(Number(name.slice(first.length + 1)) || 1) + 1}`) {
    const known = publication?.branch === name ? publication : undefined;
    const branch = await readBranch(survey, team, name, remoteName, known);
    const isMerged = changedPaths(branch).some((path) => isTaken(survey, branch, path));
    if (!isMerged) return branch;
    if (!branch.isShared) return { ...branch, tip: undefined, tree: survey.trees.team, fork: survey.trees.team };
  }
}

export const changedPaths = ({ tree, fork }: LessonBranch): string[] =>
  unique([...tree.keys(), ...fork.keys()]).filter((path) => tree.get(path) !== fork.get(path));

function isTaken({ trees, ledger }: Survey, { tree, fork }: LessonBranch, path: string): boolean {
  const [entry, there] = [ledger.entries[path], versionIn(trees.team, path)];
  // One that was also committed on a branch of the user's may have come that way.
  return there !== versionIn(fork, path) && (there === versionIn(tree, path) || entry?.closed === true) && !entry?.onBranch;
}

async function readBranch(
  survey: Survey,
  team: string,
  name: string,
  remoteName: string | undefined,
  publication?: Publication,
): Promise<LessonBranch> {
  const { top } = survey.repository;
  const [local, remote] = await resolveObjects(top, [`refs/heads/${name}`, `refs/remotes/${remoteName}/${name}`]);
  const open: string[] = [];
  for (const tip of [local, remote]) if (tip && !(await isAncestor(top, tip, team))) open.push(tip);
  const shared = open.filter((tip) => !publication?.own.includes(tip));

  let tip = shared[0] ?? open[0];
  const [, other] = shared;
  if (tip && other && !(await isAncestor(top, other, tip))) {
    // Where the local branch is as it was left, whatever it has beside the remote's commits is in the journal too.
    if (tip !== publication?.commit && !(await isAncestor(top, tip, other)))
      throw failure(`${name} has commits both here and on ${remoteName}. Check it out, pull, and publish again.`, 'refused');
    tip = other;
  }
  const fork = tip && (await askGit(top, ['merge-base', tip, team]));
  const [tree, forkTree] = [tip ?? team, fork ?? team].map((commit) => lessonsAt(survey, commit)) as [Tree, Tree];
  const strays = ['rev-list', '--max-count=1', '--invert-grep', `--grep=${KEY_WORDS}`, `${team}..${tip}`, '--'];
  const isAdrift = tip !== undefined && shared.length === 0 && Boolean(await askGit(top, strays));
  return { name, local, remote, tip, isShared: shared.length > 0, isAdrift, tree, fork: forkTree, publication };
}

function lessonsAt({ repository, places }: Survey, commit: string): Tree {
  const folders = places.map((place) => memoryPath(place, 'lessons'));
  const trees = peekObjects(
    repository.top,
    folders.map((folder) => `${commit}:${folder}`),
  );
  return new Map(
    trees.flatMap((tree, index) => [...filesOf(tree)].map(([name, blob]) => [`${folders[index]}/${name}`, blob] as const)),
  );
}
