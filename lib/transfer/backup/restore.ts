import { join } from 'node:path';
import { assertNoSymlink, createOnce, isTaken, writeAtomic, writeState } from '../../base/files.ts';
import { withLock } from '../../base/lock.ts';
import { count } from '../../base/text.ts';
import { readTextFile } from '../../base/text-file.ts';
import { isUntouchedStarter } from '../../context/untouched.ts';
import { recordChange } from '../../curation/record.ts';
import { listRefSessions, readSideSession, SIDE_REF } from '../../git/side-ref.ts';
import { stopsCalls } from '../../guards/entries.ts';
import { lessonPath, lessonsLock } from '../../lessons/folders.ts';
import { parseLesson, type Scope } from '../../lessons/lesson.ts';
import { lessonsMode } from '../../lessons/mode.ts';
import { type Evidence, ratingsFile, readRatings } from '../../lessons/scores.ts';
import { bytesInForce, listLessonFiles } from '../../lessons/store.ts';
import type { Project } from '../../project/project.ts';
import { loadSettings } from '../../project/settings.ts';
import { sessionLock } from '../../recording/save.ts';
import { redact } from '../../redact/redact.ts';
import { clearFlag, hasFlag, setFlag } from '../../sessions/flags.ts';
import { findSessionFile, MAX_SESSION_BYTES, writeUntracked } from '../../sessions/store.ts';
import { referenceFolder } from '../import/copies.ts';
import type { Backup } from './format.ts';

export interface Restoration {
  type: 'lesson' | 'context' | 'imported' | 'session';
  name: string;
  scope?: Scope;
  /** An active lesson that can stop a tool call. */
  stops?: boolean;
  /** `same`: it is here already. `kept`: what is here differs, and stays. */
  outcome: 'new' | 'same' | 'kept';
  reason?: string;
  path: string;
  markdown: string;
}

export interface RestorePlan {
  files: Restoration[];
  ratings: Evidence[];
  /** The team's lessons get no file in this checkout. */
  inJournal: boolean;
}

type Judgement = Pick<Restoration, 'outcome' | 'reason'>;

const kept = (reason: string): Judgement => ({ outcome: 'kept', reason });

/** A restore adds what is missing. It changes nothing that is here, and undoes no decision made since the backup. */
export function planRestore(project: Project, backup: Backup): RestorePlan {
  const files = [
    ...planLessons(project, backup),
    ...planFolder('context', project.context, backup),
    ...planFolder('imported', referenceFolder(project), backup),
    ...planSessions(project, backup),
  ];
  const taken = new Set<string>();
  for (const file of files.filter(({ outcome }) => outcome === 'new')) {
    assertNoSymlink(file.path);
    if (taken.has(file.path)) Object.assign(file, kept('the backup holds it twice, and the first counts'));
    taken.add(file.path);
  }
  const inJournal = lessonsMode(project, loadSettings(project)) === 'side' || project.borrowed !== false;
  return { files, ratings: newRatings(project, backup.ratings), inJournal };
}

export async function applyRestore(project: Project, { files, ratings }: RestorePlan): Promise<void> {
  const ofType = (wanted: Restoration['type']): Restoration[] =>
    files.filter(({ type, outcome }) => type === wanted && outcome === 'new');
  await withLock(lessonsLock(project), async () => {
    for (const { path, markdown } of ofType('context')) {
      if (!createOnce(path, markdown) && isUntouchedStarter(path)) writeAtomic(path, markdown);
    }
    for (const { path, markdown } of ofType('imported')) createOnce(path, markdown);
    const lessons = ofType('lesson').filter(({ path }) => !bytesInForce(project, path));
    const message = `Restore ${count(lessons.filter(({ scope }) => scope === 'team').length, 'lesson')} from a backup`;
    await recordChange(project, {
      files: new Map(lessons.map(({ path, markdown }) => [path, Buffer.from(markdown)])),
      message,
      noCommit: true,
    });
    if (ratings.length > 0) writeState(ratingsFile(project), [...readRatings(project), ...newRatings(project, ratings)]);
  });
  await restoreSessions(project, ofType('session'));
}

async function restoreSessions(project: Project, sessions: Restoration[]): Promise<void> {
  const { repository } = project;
  const recorded = repository && sessions.length > 0 ? await listRefSessions(repository, SIDE_REF) : undefined;
  for (const { name: id, markdown } of sessions) {
    await withLock(sessionLock(project, id), async () => {
      if (findSessionFile(project, id) || hasFlag(project, 'purged', id)) return;
      // The side ref is the record, and may hold turns from after the backup.
      const record = repository && recorded?.has(id) ? await readSideSession(repository, id) : undefined;
      if (!record && !hasFlag(project, 'shared', id)) setFlag(project, 'unshared', id);
      writeUntracked(project, id, record ?? markdown);
      clearFlag(project, 'cleaned', id);
    });
  }
}

function planLessons(project: Project, { lessons }: Backup): Restoration[] {
  const backedUp = new Set(lessons.map(({ scope, id }) => `${scope}/${id}`));
  const files = listLessonFiles(project);
  const covers = new Map(files.map(({ path, cover }) => [path, cover]));
  const later = files.filter(({ scope, id }) => !backedUp.has(`${scope}/${id}`));
  const movedTo = new Map(later.map(({ id, scope }) => [id, scope]));
  return lessons.map(({ id, scope, markdown: typed }) => {
    const [path, markdown] = [lessonPath(project, scope, id), redact(typed)];
    const stops = stopsCalls(parseLesson(markdown));
    const moved =
      movedTo.has(id) && !isTaken(path) ? kept(`it has been settled here since, in the ${movedTo.get(id)} scope`) : undefined;
    const cover = covers.get(path);
    const judgement = moved ?? (cover ? compareTexts(cover.text ?? '', markdown) : compare(path, markdown));
    return { type: 'lesson', name: id, scope, stops, path, markdown, ...judgement };
  });
}

function planFolder(type: 'context' | 'imported', folder: string, backup: Backup): Restoration[] {
  return backup[type].map(({ name, markdown: typed }) => {
    const [path, markdown] = [join(folder, name), redact(typed)];
    const judgement = compare(path, markdown);
    const isFree = judgement.outcome === 'kept' && isUntouchedStarter(path);
    return { type, name, path, markdown, ...(isFree ? { outcome: 'new' } : judgement) };
  });
}

function planSessions(project: Project, { sessions }: Backup): Restoration[] {
  return sessions.map(({ id, markdown: typed }) => {
    const [path, markdown] = [findSessionFile(project, id)?.path ?? join(project.sessions, `${id}.md`), redact(typed)];
    const judgement = hasFlag(project, 'purged', id) ? kept('it was purged') : compare(path, markdown);
    return { type: 'session', name: id, path, markdown, ...judgement };
  });
}

function newRatings(project: Project, ratings: Backup['ratings']): Evidence[] {
  const key = ({ lesson, occasion }: Backup['ratings'][number]): string => JSON.stringify([lesson, occasion]);
  const fresh = new Map(ratings.map((rating) => [key(rating), { ...rating, byUser: true }]));
  for (const rating of readRatings(project)) fresh.delete(key(rating));
  return [...fresh.values()];
}

const compareTexts = (here: string, markdown: string): Judgement =>
  here === markdown || redact(here) === markdown ? { outcome: 'same' } : kept('the lesson in force here differs');

function compare(path: string, markdown: string): Judgement {
  if (!isTaken(path)) return { outcome: 'new' };
  try {
    assertNoSymlink(path);
    if (compareTexts(readTextFile(path, MAX_SESSION_BYTES), markdown).outcome === 'same') return { outcome: 'same' };
  } catch {
    // A file that cannot be read is somebody's all the same.
  }
  return kept('the file here differs; delete it to restore this one');
}
