import { basename, dirname, join, relative } from 'node:path';
import { decodeText } from '../../base/encoding.ts';
import { stat } from '../../base/files.ts';
import { oneLine, timestamp } from '../../base/text.ts';
import { MEMORY, visibleLines } from '../../context/files.ts';
import { type PendingEntry, readPending } from '../../context/pending.ts';
import { COMMITTER } from '../../git/git.ts';
import { type Commit, trailerOf } from '../../git/log.ts';
import { readBlobs } from '../../git/objects.ts';
import { parseDocument } from '../../markdown/frontmatter.ts';
import { displayPath } from '../../project/display-path.ts';
import type { Project } from '../../project/project.ts';
import { taughtIn } from '../../sessions/agent.ts';
import { isTeamPath } from '../folders.ts';
import { type Lesson, type LessonContent, lessonId, parseLesson, type Scope, type Status } from '../lesson.ts';
import type { Standing } from '../standing.ts';
import { loadLessons } from '../store.ts';
import { readLessonCommits, type SourcedCommit } from './commits.ts';

export type Happening = 'proposed' | 'accepted' | 'rejected' | 'edited' | 'superseded' | 'forgotten';

/** Something that happened to a lesson or a context file. */
export interface MemoryEvent extends Pick<Standing, 'published' | 'from'> {
  at: string;
  event: Happening;
  /** `null` for an edit of a context file. */
  id: string | null;
  text: string;
  /** Who stated it or, for a later decision, who made that. */
  teacher: string | null;
  file: string;
  target: string | null;
  scope: Scope;
  commit: string | null;
  session: string | null;
  /** The agent in which the lesson was taught. */
  agent: string | null;
  quote: string | null;
  /** The lines that a context file gained and lost. */
  added: string[];
  removed: string[];
}

type Facts = Pick<MemoryEvent, 'event' | 'text'> & Partial<MemoryEvent>;

const BLANK = {
  id: null,
  teacher: null,
  target: null,
  commit: null,
  session: null,
  agent: null,
  quote: null,
  added: [],
  removed: [],
};

/** The memory's history, newest first. It is read from what commits changed, so hand edits and reverts count too. */
export async function readTimeline(project: Project): Promise<MemoryEvent[]> {
  const commits = await readLessonCommits(project);
  const ids = commits.flatMap(({ changes }) => changes.flatMap(({ before, after }) => [before ?? [], after ?? []].flat()));
  const blobs = await readBlobs(project.root, ids);
  const texts = new Map(ids.map((id, index) => [id, decodeText(blobs[index] ?? Buffer.alloc(0))]));
  const committed = commits.flatMap((commit) => eventsOf(project, commit, texts));
  const recorded = new Set(committed.map(({ event, id }) => `${event} ${id}`));
  const lessons = loadLessons(project);
  const replaced = new Set(lessons.flatMap(({ supersedes }) => supersedes));
  const local = lessons.flatMap((lesson) => localEvents(project, lesson, replaced.has(lesson.id)));
  const events = [...committed, ...local.filter(({ event, id }) => !recorded.has(`${event} ${id}`))];
  return events.sort((a, b) => b.at.localeCompare(a.at));
}

function eventsOf(project: Project, commit: SourcedCommit, texts: Map<string, string>): MemoryEvent[] {
  const author = commit.author === COMMITTER.name ? trailerOf(commit, 'Decided-by') : commit.author;
  const shared = {
    ...BLANK,
    at: commit.at,
    commit: commit.id,
    scope: 'team' as const,
    published: commit.published,
    from: commit.from,
    teacher: author ?? trailerOf(commit, 'Taught-by') ?? null,
  };
  return commit.changes.flatMap(({ path, before, after }) => {
    const absolute = join(project.boundary, path);
    const [old, now] = [texts.get(before ?? ''), texts.get(after ?? '')];
    const isLesson = isTeamPath(project, absolute);
    if (!/\.md$/i.test(path) || (!isLesson && dirname(absolute) !== join(project.root, '.clawlike/context'))) return [];
    const facts = isLesson
      ? [lessonChange(basename(path).slice(0, -3), old, now)]
      : contextChanges(commit, basename(path), old ?? '', now ?? '');
    return facts.map((fact) => ({ ...shared, file: relative(project.root, absolute), ...fact }));
  });
}

function lessonChange(id: string, old: string | undefined, now: string | undefined): Facts {
  const [before, after] = [old, now].map((text) => (text === undefined ? undefined : parseLesson(text)));
  const lesson = (after ?? before) as LessonContent;
  const about = { id, text: oneLine(lesson.text), target: lesson.target ?? null, ...originOf(lesson) };
  if (!after) return { ...about, event: 'forgotten' };
  if (after.status !== before?.status) {
    const taught = lesson.source.author && !before ? { teacher: lesson.source.author } : {};
    if (after.status === 'active' && before?.status !== 'disabled') return { ...about, ...taught, event: 'accepted' };
    if (after.status === 'candidate') return { ...about, ...taught, event: 'proposed' };
    if (after.status === 'archived') return { ...about, event: 'superseded' };
    if (after.status === 'rejected') return { ...about, event: 'rejected' };
  }
  return { ...about, event: 'edited' };
}

function contextChanges(commit: Commit, name: string, old: string, now: string): Facts[] {
  const [before = '', after = ''] = [old, now].map((text) => parseDocument(text).body);
  const quote = /^In their words: "(.*)"$/m.exec(commit.body)?.[1] ?? null;
  const origin = { quote, session: trailerOf(commit, 'Session') ?? null };
  const taught = trailerOf(commit, 'Taught-by');
  const about = ({ id, text, target, session }: PendingEntry): Omit<Facts, 'event'> => ({
    ...origin,
    id,
    text,
    target: target ?? null,
    ...(session && { session }),
  });
  const [waited, waits] = [before, after].map((body) => (name === MEMORY ? readPending(body, lessonId) : [])) as [
    PendingEntry[],
    PendingEntry[],
  ];
  const notIn = (entries: PendingEntry[]) => (entry: PendingEntry) => !entries.some(({ id }) => id === entry.id);
  const facts: Facts[] = [
    ...waits
      .filter(notIn(waited))
      .map((entry): Facts => ({ ...about(entry), event: 'proposed', ...(taught && { teacher: taught }) })),
    ...(commit.subject.startsWith('Reject: ') ? waited.filter(notIn(waits)) : []).map(
      (entry): Facts => ({ ...about(entry), event: 'rejected' }),
    ),
  ];

  const linesOf = (body: string): Set<string> =>
    new Set(visibleLines({ name, path: '', contract: '', body }).filter((line) => /^\s*[^#\s]/.test(line)));
  const [had, has] = [linesOf(before), linesOf(after)];
  const [added, removed] = [[...has].filter((line) => !had.has(line)), [...had].filter((line) => !has.has(line))];
  const contractChanged =
    old !== '' && now !== '' && String(parseDocument(old).fields.contract) !== String(parseDocument(now).fields.contract);
  if (added.length + removed.length === 0)
    return contractChanged ? [...facts, { event: 'edited', text: 'its contract', target: name }] : facts;
  const inline = commit.subject.startsWith('Learn: ') ? trailerOf(commit, 'Lesson') : undefined;
  const text = oneLine((added[0] ?? `removed: ${removed[0]}`).replace(/^(removed: )?\s*[-*] /, '$1'));
  const lines = { text, target: name, added, removed };
  return [
    ...facts,
    inline
      ? { ...lines, ...origin, id: inline, event: 'accepted', ...(taught && { teacher: taught }) }
      : { ...lines, event: 'edited' },
  ];
}

/** What only this clone knows: personal lessons, uncommitted ones, and proposals that were settled within their turn. */
function localEvents(project: Project, lesson: Lesson, isReplaced: boolean): MemoryEvent[] {
  const { id, scope, status, source, created } = lesson;
  const changed = timestamp(stat(lesson.path)?.mtimeMs ?? 0);
  const shared = {
    ...BLANK,
    ...originOf(lesson),
    id,
    scope,
    text: oneLine(lesson.text),
    target: lesson.target ?? null,
    teacher: source.author ?? null,
    file: displayPath(project, lesson.path),
  };
  const outcomes: Record<Status, Happening | undefined> = {
    candidate: undefined,
    active: 'accepted',
    disabled: 'accepted',
    rejected: lesson.forgotten ? 'forgotten' : 'rejected',
    archived: isReplaced ? 'superseded' : undefined,
  };
  const events: MemoryEvent[] = outcomes[status] ? [{ ...shared, at: changed, event: outcomes[status] }] : [];
  if (source.quote || status === 'candidate')
    events.push({ ...shared, at: Date.parse(created ?? '') ? timestamp(Date.parse(created ?? '')) : changed, event: 'proposed' });
  return lesson.text === '' ? [] : events;
}

function originOf({ source }: LessonContent): Pick<MemoryEvent, 'session' | 'agent' | 'quote'> {
  return { session: source.session ?? null, agent: taughtIn(source), quote: source.quote ?? null };
}
