import { decodeText } from '../base/encoding.ts';
import { readOwn, remove, writeState } from '../base/files.ts';
import type { Repository } from '../base/repository.ts';
import { clip, count, fingerprint, oneLine, unique } from '../base/text.ts';
import { COMMITTER } from '../git/git.ts';
import type { Commit } from '../git/log.ts';
import { peekChanges, peekCommits, peekMoves, trailerOf } from '../git/log.ts';
import { peekBlobs, peekObjects } from '../git/objects.ts';
import { JOURNAL_REF } from '../git/side-ref.ts';
import { memoryPath } from '../project/places.ts';
import type { Project } from '../project/project.ts';
import { storePath } from '../project/store.ts';
import { redact } from '../redact/redact.ts';
import type { Difference } from './difference.ts';
import { compareLessons } from './difference.ts';
import { isLessonPath } from './journal/follow.ts';
import { keysIn, LEDGER_FILE, NONE, parseLedger } from './journal/format.ts';
import { checkoutOf, overlaySummary } from './journal/overlay.ts';
import { placesOf } from './journal/resolve.ts';
import type { LessonContent } from './lesson.ts';
import { isGuard, parseLesson } from './lesson.ts';
import { heardFile, readHeard } from './news.ts';
import { MAX_FILE_BYTES, MAX_TOTAL_BYTES } from './totals.ts';

interface NetChange {
  path: string;
  before: string | undefined;
  after: string | undefined;
  by: string;
}

interface Arrival {
  difference: Difference;
  lesson: LessonContent;
  by: string;
}

const MAX_TIPS = 40;
const MAX_TOLD = 500;
/** Such a move made its commit. Any other, such as a pull or a switch, only came to one. */
const MADE_HERE = /^(?:commit|clawlike|revert|cherry-pick|am)\b|^[^:]*\((?:pick|continue|squash|fixup|reword|edit)\)/;
const NAMED = 3;

/** What pulls and fetches have changed in the team's lessons since this was last asked, as lines for the user. */
export function announceArrivals(project: Project): string[] {
  const [file, repository, heard] = [heardFile(project), checkoutOf(project), readHeard(project)];
  const { tips } = overlaySummary(project);
  if (!file || !repository) return [];
  const fresh = tips.filter((tip) => !heard?.tips.includes(tip));
  if (fresh.length === 0) return [];
  const markOf = ({ path, before, after }: NetChange): string => fingerprint(`${path} ${before} ${after}`);
  const changes = heard?.tips.length ? findChanges(project, repository, fresh, heard.tips) : [];
  const untold = changes.filter((change) => !heard?.told.includes(markOf(change)));
  // A lesson that goes and comes back is news again.
  const reversed = untold.map((change) => markOf({ ...change, before: change.after, after: change.before }));
  writeState(file, {
    tips: unique([...tips, ...(heard?.tips ?? [])]).slice(0, MAX_TIPS),
    told: [...untold.map(markOf), ...(heard?.told ?? []).filter((mark) => !reversed.includes(mark))].slice(0, MAX_TOLD),
  });
  remove(storePath(project, 'known-lessons'));
  const { arrivals, unread } = readArrivals(repository, untold);
  return describeArrivals(arrivals, unread);
}

/** For each lesson, from before the first of the others' new commits to after the last. */
function findChanges(project: Project, { top, commonDir }: Repository, tips: string[], heard: string[]): NetChange[] {
  const folders = placesOf(project).map((place) => memoryPath(place, 'lessons'));
  const range = ['--ignore-missing', ...tips, ...heard.map((tip) => `^${tip}`)];
  const commits = peekCommits(top, ['--topo-order', '--reverse', '--no-merges', ...range, '--', ...folders]);
  if (commits.length === 0) return [];
  const made = new Set(peekMoves(top, 1_000).flatMap(({ commit, how }) => (MADE_HERE.test(how) ? commit : [])));
  const { entries } = parseLedger(peekObjects(top, [`${JOURNAL_REF}:${LEDGER_FILE}`])[0]?.content);
  const cutOff = readOwn(`${commonDir}/shallow`) ?? '';
  const changes = new Map<string, NetChange>();
  for (const commit of commits.filter(({ id }) => !made.has(id))) {
    // Where a shallow history is cut off, a commit seems to add every file.
    const own = cutOff.includes(commit.id) ? peekChanges(top, heard[0] ?? '', commit.id, folders) : commit.changes;
    for (const { path, before, after } of own.filter((change) => isLessonPath(change.path))) {
      const entry = entries[path];
      // The journal tells of what became of this clone's own decisions.
      const isOwn =
        entry &&
        ([entry.version, entry.overruledBy].includes(after ?? NONE) ||
          keysIn(commit.body).some((key) => entry.keys.includes(key)));
      if (isOwn) changes.delete(path);
      else
        changes.set(path, {
          path,
          before: changes.has(path) ? changes.get(path)?.before : before,
          after,
          by: personBehind(commit, before),
        });
    }
  }
  return [...changes.values()].filter(({ before, after }) => before !== after);
}

function personBehind(commit: Commit, before: string | undefined): string {
  const [taught, decided] = [trailerOf(commit, 'Taught-by'), trailerOf(commit, 'Decided-by')];
  return (before ? undefined : taught) ?? (commit.author === COMMITTER.name ? (decided ?? taught) : undefined) ?? commit.author;
}

function readArrivals({ top }: Repository, changes: NetChange[]): { arrivals: Arrival[]; unread: NetChange[] } {
  const blobs = unique(changes.flatMap(({ before, after }) => [before ?? [], after ?? []].flat()));
  const contents = peekBlobs(top, blobs, MAX_FILE_BYTES, MAX_TOTAL_BYTES);
  const isRead = ({ before, after }: NetChange): boolean => [before, after].every((blob) => !blob || contents.get(blob));
  const arrivals = changes.filter(isRead).flatMap(({ before, after, by }) => {
    const [old, now] = [before, after].map((blob) => (blob ? parseLesson(decodeText(contents.get(blob) as Buffer)) : undefined));
    const difference = compareLessons(old, now);
    return difference ? { difference, lesson: (now ?? old) as LessonContent, by } : [];
  });
  return { arrivals, unread: changes.filter((change) => !isRead(change)) };
}

function describeArrivals(arrivals: Arrival[], unread: NetChange[]): string[] {
  const quoted = ({ lesson }: Arrival): string => `"${clip(oneLine(redact(lesson.text)), 80)}"`;
  const people = (some: { by: string }[]): string => clip(unique(some.map(({ by }) => by)).join(', '), 60);
  const lines: string[] = [];

  const added = arrivals.filter(({ difference }) => difference.kind === 'added').reverse();
  const guards = added.filter(({ lesson }) => isGuard(lesson) && lesson.action !== 'warn').length;
  if (added[0]) {
    const sample = `${quoted(added[0])}${added.length > 1 ? ' and more' : ''}`;
    lines.push(
      `${count(added.length, 'new lesson')} arrived from ${people(added)}${guards > 0 ? ` (${count(guards, 'guard')})` : ''}: ${sample}.`,
    );
  }
  const verbs = { stronger: 'made stronger', weaker: 'weakened', reworded: 'reworded', removed: 'removed' };
  for (const [kind, verb] of Object.entries(verbs)) {
    const some = arrivals.filter(({ difference }) => difference.kind === kind);
    const named = some.slice(0, NAMED).map((one) => `${quoted(one)}${one.difference.how ? ` (${one.difference.how})` : ''}`);
    const rest = some.length > NAMED ? ' and more' : '';
    if (some.length > 0)
      lines.push(`${count(some.length, 'lesson was', 'lessons were')} ${verb} by ${people(some)}: ${named.join(', ')}${rest}.`);
  }
  if (unread.length > 0)
    lines.push(
      `${count(unread.length, 'lesson was', 'lessons were')} changed by ${people(unread)}, and cannot be read before you pull: the clone is partial, or the files are too large.`,
    );
  return lines
    .map((line) => oneLine(line).replace(/([.!?]")\.$/, '$1'))
    .map((line, index) => (index === lines.length - 1 ? `${line} See "clawlike log".` : line));
}
