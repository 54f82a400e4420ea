import { unique } from '../../base/text.ts';
import type { Entry } from '../../lessons/journal/format.ts';
import { isInConflict, NONE } from '../../lessons/journal/format.ts';
import type { Survey, Tree } from '../../lessons/journal/survey.ts';
import { versionIn } from '../../lessons/journal/survey.ts';
import type { LessonBranch } from './branch.ts';
import { changedPaths } from './branch.ts';
import { entryAt, pathsLacking } from './items.ts';

export interface Plan {
  /** What the new commits go on, and its lessons. */
  parent: string;
  tree: Tree;
  /** The lessons that get a commit, and all whose decision the branch then holds. */
  writes: string[];
  held: string[];
  /** Those that somebody else has changed, each with their version. */
  conflicts: Map<string, string>;
}

/** Somebody else's version of a lesson, on the default branch or in review, that the decision did not take into account. */
export function rivalOf(survey: Survey, branch: LessonBranch | undefined, path: string): string | undefined {
  const entry = entryAt(survey, path);
  const onDefault = versionIn(survey.trees.team, path);
  if (isInConflict(entry, onDefault)) return onDefault;
  if (!branch?.isShared || entry.sent) return undefined;
  const there = versionIn(branch.tree, path);
  return [onDefault, versionIn(branch.fork, path), ...entry.known].includes(there) ? undefined : there;
}

/** A branch that holds only our commits is made anew where that gives each lesson one commit. Any other only grows. */
export function planBranch(survey: Survey, team: string, branch: LessonBranch, selected: string[]): Plan {
  const { trees, ledger } = survey;
  const onBranch = unique([...changedPaths(branch), ...(branch.tip ? (branch.publication?.paths ?? []) : [])]);
  const wanted = pathsLacking(survey, trees.team).filter((path) => selected.includes(path) || onBranch.includes(path));
  const conflicts = new Map(
    wanted.flatMap((path) => {
      const rival = rivalOf(survey, branch, path);
      return rival === undefined ? [] : [[path, rival] as const];
    }),
  );
  const held = wanted.filter((path) => !conflicts.has(path));
  const differs = (path: string): boolean => entryAt(survey, path).version !== versionIn(branch.tree, path);

  if (branch.tip && branch.isShared) {
    const isReviewed = (path: string): boolean => entryAt(survey, path).sent?.reviewed !== undefined;
    const isTakenBack = (path: string, entry: Entry | undefined): boolean =>
      entry !== undefined && !entry.closed && !wanted.includes(path) && entry.known.includes(versionIn(branch.tree, path));
    const takenBack = changedPaths(branch).filter((path) => isTakenBack(path, ledger.entries[path]));
    const writes = [...held.filter((path) => !isReviewed(path)), ...takenBack].filter(differs);
    return { parent: branch.tip, tree: branch.tree, writes, held, conflicts };
  }
  const stands = (path: string): boolean => versionIn(branch.fork, path) === versionIn(trees.team, path);
  const canGrow = changedPaths(branch).every((path) => held.includes(path) && !differs(path)) && held.every(stands);
  return branch.tip && canGrow && !branch.isAdrift
    ? { parent: branch.tip, tree: branch.tree, writes: held.filter(differs), held, conflicts }
    : { parent: team, tree: trees.team, writes: held, held, conflicts };
}

/** The survey with these conflicts settled. */
export function withChoice(survey: Survey, branch: LessonBranch | undefined, paths: string[], keep: 'mine' | 'theirs'): Survey {
  const entries = { ...survey.ledger.entries };
  for (const path of paths) {
    const [entry, rival] = [entryAt(survey, path), rivalOf(survey, branch, path)];
    const base = versionIn(survey.trees.team, path);
    if (rival === undefined) continue;
    const known = unique([...entry.known, ...(rival === NONE ? [] : [rival])]);
    if (keep === 'mine') entries[path] = { ...entry, base, known };
    else entries[path] = rival === base ? { ...entry, closed: true } : { ...entry, version: rival, known };
  }
  return { ...survey, ledger: { ...survey.ledger, entries } };
}
