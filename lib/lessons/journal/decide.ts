import { join } from 'node:path';
import { timestamp } from '../../base/text.ts';
import { peekText } from '../../git/git.ts';
import { blobId, peekObjects } from '../../git/objects.ts';
import { peekMergeBase, teamTip } from '../../git/tips.ts';
import type { Version } from './format.ts';
import { isInConflict, NONE, removalOf, withDecision } from './format.ts';
import { versionsOf, versionsOfFile, withPlainLineEnds } from './overlay.ts';
import type { Survey } from './survey.ts';
import { versionIn } from './survey.ts';

export interface NewDecision {
  key: string;
  /** By path from the top. A lesson that is forgotten has no bytes. */
  files: Map<string, Buffer | undefined>;
  /** Those of them that are also written on a branch of the user's. */
  onBranch: string[];
  /** It was not made in view of this checkout's files. */
  isElsewhere?: boolean;
}

/** The survey with one more decision in its ledger, which is yet to be written. */
export function withNewDecision(survey: Survey, { key, files, onBranch, isElsewhere }: NewDecision): Survey {
  const { repository, ledger, trees } = survey;
  const like = survey.head ?? survey.journal ?? peekText(repository.top, ['hash-object', '--stdin'], { input: '' }).trim();
  const [entries, unwritten] = [{ ...ledger.entries }, new Map(survey.unwritten)];
  for (const [path, bytes] of files) {
    const content = bytes && withPlainLineEnds(bytes);
    const version = content ? blobId(content, like) : NONE;
    if (content) unwritten.set(version, content);
    const replaces = [...(bytes ? versionsOf(bytes, like) : []), ...(isElsewhere ? [] : stateOfCheckout(survey, path, like))];
    const [earlier, onDefault] = [entries[path], versionIn(trees.team, path)];
    // Deciding again does not settle a conflict, so the teammate's version must not pass for an outdated one.
    const rival = earlier && isInConflict(earlier, onDefault) ? onDefault : undefined;
    const decided = { version, key, at: timestamp(), replaces: replaces.filter((other) => other !== rival) };
    entries[path] = withDecision(earlier, decided, onDefault);
  }
  return withOnBranch({ ...survey, ledger: { ...ledger, entries }, unwritten }, onBranch);
}

/** The survey once the decisions at these paths are also on the branch that is out. */
export function withOnBranch(survey: Survey, paths: string[]): Survey {
  const { repository, ledger, head, main } = survey;
  const marked = Object.entries(ledger.entries).filter(([path]) => paths.includes(path));
  const undoing = marked.filter(([, { version, keys }]) => version === NONE || keys.length > 1).map(([path]) => path);
  const team = teamTip(main);
  // Not the survey's fork, which may be on the local default branch: a forge merges into its own.
  const mergeBase = undoing.length > 0 && head && team && peekMergeBase(repository, head, [team]);
  const atBase = peekObjects(repository.top, mergeBase ? undoing.map((path) => `${mergeBase}:${path}`) : []);
  const versions = new Map(atBase.map((object, index) => [undoing[index], object?.id ?? NONE]));
  const entries = { ...ledger.entries };
  for (const [path, entry] of marked)
    entries[path] = { ...entry, onBranch: true, ...(versions.get(path) === entry.version && { cancelsOut: true }) };
  return { ...survey, ledger: { ...ledger, entries } };
}

/** What would otherwise count as a hand edit, and win over the decision that was made in view of it. */
function stateOfCheckout({ repository, trees }: Survey, path: string, like: string): Version[] {
  const [head, fork] = [versionIn(trees.head, path), versionIn(trees.fork, path)];
  const own = versionsOfFile(join(repository.top, path), like);
  if (head !== NONE) return own.length > 0 ? [...own, head] : [removalOf(head), head];
  return own.length > 0 || fork === NONE ? own : [NONE];
}
