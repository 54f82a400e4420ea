import { fingerprint, unique } from '../../base/text.ts';
import type { Commit } from '../../git/log.ts';
import type { Entry, Ledger, Version } from './format.ts';
import { keysIn, NONE, withDecision } from './format.ts';

// What git has done since the journal was last written, as changes to its entries. Nothing here reads or writes.

/** A commit that is not on the default branch, or that the user made there. */
export interface BranchCommit extends Commit {
  /** `new`: the user made it. `amended`: they made it out of an earlier one. `brought`: it came to HEAD by a pull or a rebase. */
  how: 'new' | 'amended' | 'brought';
}

export interface DefaultBranchFacts {
  /** A local branch can be reset, so only what a remote has is there for good. */
  isRemote: boolean;
  versionOf(path: string): Version;
  /** Whether the two say the same, whoever taught them and however they are spaced. */
  areAlike(one: Version, other: Version): boolean;
  /** What it has gained since the ledger's `tip`, and the decisions that those commits name. */
  commits: Commit[];
  keys: Set<string>;
  /** Whether the decision is a commit of the user's that was made on top of this one, which then says nothing of its fate. */
  precedes(commit: Commit, key: string): boolean;
  /** What the remote has on the branch that `publish` made, as last fetched. */
  review: { versionOf(path: string): Version } | 'gone' | undefined;
}

/** Something that the user is told once it is written down. */
export interface Turn {
  what: 'deleted' | 'changed in review' | 'dropped in review';
  path: string;
  /** The version that gave way. */
  version: Version;
  /** The default branch never had the lesson. */
  isNew?: boolean;
  commit?: string;
}

export interface Followed {
  ledger: Ledger;
  turns: Turn[];
}

/**
 * Takes as decisions the commits that plainly are some: the user's own deletion or revert, and anybody's change to a version
 * that only this clone has decided. Any other commit is a hand edit, which holds where it is checked out. Oldest first.
 */
export function adoptCommits(ledger: Ledger, commits: BranchCommit[], onDefault: (path: string) => Version): Followed {
  const [entries, seen, turns] = [{ ...ledger.entries }, new Set(ledger.seen), [] as Turn[]];
  for (const commit of commits) {
    // Taking the whole memory out of a branch says nothing about each lesson.
    const removesMemory = commit.changes.some(({ path, after }) => !after && path.endsWith('/context/MEMORY.md'));
    const changes = commit.changes.filter(({ path }) => isLessonPath(path) && !removesMemory);
    // An amended or rebased commit has a new id, and the same date and changes.
    const mark = fingerprint(`${commit.at} ${JSON.stringify(changes)}`);
    if (changes.length === 0 || seen.has(commit.how === 'new' ? commit.id : mark)) continue;
    for (const { path, before = NONE, after = NONE } of changes) {
      if (!decides(commit, entries[path], before, after)) continue;
      const decided = { version: after, key: commit.id.slice(0, 8), at: commit.at, replaces: before === NONE ? [] : [before] };
      entries[path] = { ...withDecision(entries[path], decided, onDefault(path)), onBranch: true };
      if (after === NONE && !isRevert(commit)) turns.push({ what: 'deleted', path, version: before, commit: commit.id });
    }
    if (commit.how !== 'brought' || changes.some(({ path }) => entries[path]?.keys[0] === commit.id.slice(0, 8)))
      seen.add(commit.id).add(mark);
  }
  return { ledger: { ...ledger, entries, seen: [...seen] }, turns };
}

function decides(commit: BranchCommit, entry: Entry | undefined, before: Version, after: Version): boolean {
  if (entry && keysIn(commit.body).some((key) => entry.keys.includes(key))) return false;
  const isOpen = entry !== undefined && !entry.closed;
  if (isOpen && entry.version === after) return false;
  if (commit.how !== 'brought' && (isRevert(commit) || after === NONE)) {
    // A squash can carry an old deletion of a lesson that has been taught again since.
    return isRevert(commit) || !isOpen || entry.version === before || !entry.known.includes(NONE);
  }
  if (!isOpen || before === NONE || entry.version !== before) return false;
  if (commit.how === 'brought' && (commit.at < entry.at || entry.base === before)) return false;
  return after === NONE || !entry.known.includes(after);
}

const isRevert = ({ subject }: Commit): boolean => /^(?:Revert|Reapply) "/.test(subject);

export const isLessonPath = (path: string): boolean => /(?:^|\/)\.clawlike\/lessons\/(?!readme\.md$)[^/.][^/]*\.md$/i.test(path);

/** Closes each entry that the default branch has taken, changed or turned down. `paths` are those that it was asked about. */
export function followDefault(ledger: Ledger, paths: string[], facts: DefaultBranchFacts): Followed {
  const [entries, turns] = [{ ...ledger.entries }, [] as Turn[]];
  const pushed = ledger.publication?.pushed ?? 0;
  const open = paths.flatMap((path): [string, Entry][] => {
    const entry = entries[path];
    return entry && !entry.closed ? [[path, withReview(path, withBase(path, entry, facts), pushed, facts)]] : [];
  });
  const fates = new Map(open.map(([path, entry]) => [path, fateOf(path, entry, pushed, facts)]));

  // A squash may keep no message. Then the only sign that a lesson was taken out is that those sent with it have come.
  const hasCome = ([path, { sent, onBranch, base }]: [string, Entry]): boolean =>
    sent !== undefined && !onBranch && fates.get(path) !== 'waits' && facts.versionOf(path) !== base;
  const merged = Math.max(0, ...open.filter(hasCome).map(([, { sent }]) => sent?.round ?? 0));

  for (const [path, entry] of open) {
    const there = facts.versionOf(path);
    const isLeftOut = entry.sent !== undefined && entry.sent.round <= merged && there === entry.base && there !== entry.version;
    const fate = isLeftOut ? 'overruled' : fates.get(path);
    const what = there === entry.base ? 'dropped in review' : 'changed in review';
    if (fate === 'overruled') turns.push({ what, path, version: entry.version, isNew: entry.base === NONE });
    const { sent: _sent, ...unsent } = entry;
    if (fate === 'overruled') entries[path] = { ...unsent, closed: true, overruledBy: there };
    else if (fate === 'overtaken' || (fate === 'arrived' && facts.isRemote)) entries[path] = { ...unsent, closed: true };
    else if (fate === 'arrived') entries[path] = { ...unsent, version: there, known: unique([there, ...entry.known]) };
    else entries[path] = entry;
  }
  return { ledger: { ...ledger, entries }, turns };
}

/** An earlier version of this clone's has arrived, so the decision now builds on that. */
function withBase(path: string, entry: Entry, { isRemote, commits, versionOf }: DefaultBranchFacts): Entry {
  const arrivals = commits.flatMap(({ changes }) => changes.flatMap((change) => (change.path === path && change.after) || []));
  const base = [versionOf(path), ...arrivals].find((version) => version !== entry.version && entry.known.includes(version));
  return isRemote && base ? { ...entry, base } : entry;
}

function withReview(path: string, entry: Entry, pushed: number, { review }: DefaultBranchFacts): Entry {
  const { sent } = entry;
  if (!sent || sent.round > pushed || typeof review !== 'object') return entry;
  const reviewed = review.versionOf(path);
  return { ...entry, sent: { round: sent.round, ...(reviewed !== entry.version && { reviewed }) } };
}

/** `overtaken`: it arrived, and has been changed since. `overruled`: the team took something else in its place. */
type Fate = 'waits' | 'arrived' | 'overtaken' | 'overruled';

function fateOf(path: string, entry: Entry, pushed: number, facts: DefaultBranchFacts): Fate {
  const { version, base, known, sent, keys } = entry;
  const there = facts.versionOf(path);
  const isOutdated = (commit: Commit): boolean => {
    const own = keysIn(commit.body).filter((key) => keys.includes(key));
    return own.length > 0 && !own.includes(keys[0] ?? '');
  };
  const changes = facts.commits.flatMap((commit) =>
    isOutdated(commit) || facts.precedes(commit, keys[0] ?? '') ? [] : commit.changes.filter((one) => one.path === path),
  );
  // A decision that changes nothing there stays open, against an old branch that is yet to be merged.
  if (there === version) return version !== base || changes.length > 0 ? 'arrived' : 'waits';
  if (there !== base && facts.areAlike(there, version)) return 'arrived';

  // Only on a local branch can it have arrived earlier and still be open.
  if (changes.some(({ before, after = NONE }) => after === version || (before === version && !facts.isRemote)))
    return 'overtaken';
  if (there === sent?.reviewed) return 'overruled';
  const hasEnded = sent !== undefined && sent.round <= pushed && facts.review === 'gone';
  if (facts.keys.has(keys[0] ?? '') && (!entry.cancelsOut || hasEnded)) return 'overruled';
  if (there === base || known.includes(there)) return 'waits';
  if (version === base) return 'overtaken';
  return hasEnded || (base === NONE && (sent || entry.onBranch)) ? 'overruled' : 'waits';
}
