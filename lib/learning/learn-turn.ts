import { withLock } from '../base/lock.ts';
import { count } from '../base/text.ts';
import { curate } from '../curation/curator.ts';
import type { LessonContent } from '../lessons/lesson.ts';
import { logInfo } from '../project/log.ts';
import type { Project } from '../project/project.ts';
import type { Settings } from '../project/settings-schema.ts';
import { storePath } from '../project/store.ts';
import type { Session, Turn } from '../sessions/session-file.ts';
import { classify, pickWindow } from './classifier.ts';
import { quotedFrom } from './evidence.ts';
import { extractLessons, needsReading } from './extract/extract.ts';
import { extractPromises } from './extract/promises.ts';
import { extractRequests } from './extract/requests.ts';
import { caughtUp, coolingLeft, keyOfWords, type Marks, readMarks, writeMarks } from './marks.ts';
import { noteRequests } from './recurring.ts';
import { sessionReader } from './session-reader.ts';
import { type Learner, loadKnowledge, reinforce, submitFromSession, writtenFor } from './submit.ts';

/**
 * `ahead` is a turn whose last words the transcript does not have yet. `last` is the last chance, so it ignores the cooldown.
 * `past` leaves the model's part to the digest, and raises nothing.
 */
export type Occasion = 'turn' | 'ahead' | 'last' | 'past';

/** Looks for lessons in the turns that are new. Where the model is not asked or fails, built-in extraction stands in. */
export function learnFromTurns(learner: Learner, settings: Settings, session: Session, occasion: Occasion): Promise<void> {
  const { project } = learner;
  // Its holder may be waiting for the classifier, and then for a guard to be mended.
  const longest = (2 * settings.timeoutSecs + 30) * 1000;
  const learn = (): Promise<void> => learnFromNew(learner, sessionReader(project, settings, session), session, occasion);
  return withLock(storePath(project, 'locks', `learn-${session.id}`), learn, longest);
}

async function learnFromNew(learner: Learner, settings: Settings, session: Session, occasion: Occasion): Promise<void> {
  const { project } = learner;
  const { turns } = session;
  const marks = caughtUp(readMarks(project, session.id), turns);
  const cooling = occasion !== 'last' && coolingLeft(marks, settings) > 0;
  const usesModel = settings.provider !== 'none' && occasion !== 'past';
  const worthAsking = usesModel && !cooling && turns.slice(marks.classified).some(needsReading);
  const classified = worthAsking ? await runClassifier(learner, settings, session, marks) : undefined;

  const extracted = extractLessons(project, session, marks.extracted, classified?.turns);
  if (extracted.length > 0)
    logInfo(project, 'classifier', `session ${session.id}: ${count(extracted.length, 'proposal')} by built-in extraction`);
  const stated = [...extracted, ...(classified?.proposals ?? [])];
  const recurring = noteRequests(project, session, extractRequests(turns.slice(marks.extracted).filter(needsReading), stated));
  await submitFromSession(learner, settings, session, [...stated, ...recurring], occasion !== 'past');
  // After those, since a promise often repeats what the person has just said.
  await submitFromSession(learner, settings, session, extractPromises(project, session, marks.extracted), false);
  if (classified) await reinforceRestated(project, session, marks.classified);

  const isRead = classified !== undefined || !usesModel;
  const recorded = turns.length - Number(occasion === 'ahead');
  const ahead = occasion === 'ahead' && isRead ? keyOfWords(turns.at(-1)?.body ?? '') : marks.ahead;
  writeMarks(project, session.id, { ...marks, classified: isRead ? recorded : marks.classified, extracted: recorded, ahead });
}

/** The classifier is told to pass over what is known, so a rule that is said again is left to built-in extraction to notice. */
async function reinforceRestated(project: Project, session: Session, first: number): Promise<void> {
  const stated = extractLessons(project, session, first);
  if (stated.length > 0) await reinforce(project, session, curate(stated, loadKnowledge(project)));
}

async function runClassifier(
  learner: Learner,
  settings: Settings,
  session: Session,
  marks: Marks,
): Promise<{ turns: Turn[]; proposals: LessonContent[] } | undefined> {
  const { project } = learner;
  const window = pickWindow(session.turns, marks.classified, settings['classifier.maxTurns']);
  const answer = await classify(project, settings, window, loadKnowledge(project, await writtenFor(learner, session)));
  const log = (message: string): void => logInfo(project, 'classifier', `session ${session.id}: ${message}`);
  if (answer.ok || (answer.kind !== 'budget' && answer.kind !== 'backoff')) marks.lastRun = Date.now();
  if (!answer.ok) {
    log(`no answer, as ${answer.message}`);
    return undefined;
  }
  const proposals = answer.value.flatMap((lesson) => quotedFrom(project, session, window.turns, lesson, 'user') ?? []);
  const dropped = answer.value.length - proposals.length;
  log(
    `read ${count(window.turns.length, 'turn')}, ${count(proposals.length, 'proposal')}${dropped ? `; dropped ${dropped} not quoted from the user` : ''}`,
  );
  return { turns: window.turns, proposals };
}
