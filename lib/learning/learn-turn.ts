import { count } from '../base/text.ts';
import { curate } from '../curation/curator.ts';
import type { LessonContent } from '../lessons/lesson.ts';
import { logInfo } from '../project/log.ts';
import type { Project } from '../project/project.ts';
import type { Settings } from '../project/settings-schema.ts';
import type { Session, Turn } from '../sessions/session-file.ts';
import { classify, pickWindow } from './classifier.ts';
import { findQuote, withSource } from './evidence.ts';
import { extractLessons, needsReading } from './extract/extract.ts';
import { type Marks, readMarks, writeMarks } from './marks.ts';
import { sessionReader } from './session-reader.ts';
import { loadKnowledge, reinforce, submitFromSession } from './submit.ts';

/** `last` is the last chance, so it ignores the cooldown. `past` leaves the model's part to the digest, and raises nothing. */
export type Occasion = 'turn' | 'last' | 'past';

/** Looks for lessons in the turns that are new. Where the model is not asked or fails, built-in extraction stands in. */
export async function learnFromTurns(project: Project, given: Settings, session: Session, occasion: Occasion): Promise<void> {
  const settings = sessionReader(project, given, session);
  const marks = readMarks(project, session.id);
  const { turns } = session;
  const sinceLastRun = Date.now() - marks.lastRun;
  const cooling = occasion === 'turn' && sinceLastRun >= 0 && sinceLastRun < settings['classifier.cooldownSecs'] * 1000;
  const usesModel = settings.provider !== 'none' && occasion !== 'past';
  const worthAsking = usesModel && !cooling && turns.slice(marks.classified).some(needsReading);
  const classified = worthAsking ? await runClassifier(project, settings, session, marks) : undefined;

  const extracted = extractLessons(project, session, marks.extracted, classified?.turns);
  if (extracted.length > 0)
    logInfo(project, 'classifier', `session ${session.id}: ${count(extracted.length, 'proposal')} by built-in extraction`);
  await submitFromSession(project, settings, session, [...extracted, ...(classified?.proposals ?? [])], occasion !== 'past');
  if (classified) await reinforceRestated(project, session, marks.classified);
  const caughtUp = classified !== undefined || !usesModel;
  writeMarks(project, session.id, { ...marks, classified: caughtUp ? turns.length : marks.classified, extracted: turns.length });
}

/** The classifier is told to pass over what is known, so a rule that is said again is left to built-in extraction to notice. */
async function reinforceRestated(project: Project, session: Session, first: number): Promise<void> {
  const stated = extractLessons(project, session, first);
  if (stated.length > 0) await reinforce(project, session, curate(stated, loadKnowledge(project)));
}

async function runClassifier(
  project: Project,
  settings: Settings,
  session: Session,
  marks: Marks,
): Promise<{ turns: Turn[]; proposals: LessonContent[] } | undefined> {
  const window = pickWindow(session.turns, marks.classified, settings['classifier.maxTurns']);
  const answer = await classify(project, settings, window, loadKnowledge(project));
  const log = (message: string): void => logInfo(project, 'classifier', `session ${session.id}: ${message}`);
  if (answer.ok || (answer.kind !== 'budget' && answer.kind !== 'backoff')) marks.lastRun = Date.now();
  if (!answer.ok) {
    log(`no answer, as ${answer.message}`);
    return undefined;
  }
  const proposals = answer.value.flatMap((lesson) => {
    const turn = findQuote(window.turns, lesson.source.quote ?? '', 'user');
    return turn ? withSource(project, session, turn, lesson) : [];
  });
  const dropped = answer.value.length - proposals.length;
  log(
    `read ${count(window.turns.length, 'turn')}, ${count(proposals.length, 'proposal')}${dropped ? `; dropped ${dropped} not quoted from the user` : ''}`,
  );
  return { turns: window.turns, proposals };
}
