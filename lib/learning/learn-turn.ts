import { logInfo } from '../base/log.ts';
import type { Project } from '../base/project.ts';
import type { Settings } from '../base/settings-schema.ts';
import { count } from '../base/text.ts';
import type { LessonContent } from '../lessons/lesson.ts';
import type { Session, Turn } from '../sessions/session-file.ts';
import { proseOf } from '../sessions/turn-body.ts';
import { classify, pickWindow } from './classifier.ts';
import { findQuote, withSource } from './evidence.ts';
import { type Marks, readMarks, writeMarks } from './marks.ts';
import { offerToRaise } from './raise-queue.ts';
import { extractRules } from './rules.ts';
import { loadMemory, submitProposals } from './submit.ts';
import { extractTagged } from './tags.ts';

/** Looks for lessons in the turns that are new. Where the model is not asked or fails, built-in extraction stands in. */
export async function learnFromTurns(
  project: Project,
  settings: Settings,
  session: Session,
  ignoreCooldown: boolean,
): Promise<void> {
  const marks = readMarks(project, session.id);
  const { turns } = session;
  const sinceLastRun = Date.now() - marks.lastRun;
  const cooling = !ignoreCooldown && sinceLastRun >= 0 && sinceLastRun < settings['classifier.cooldownSecs'] * 1000;
  const worthAsking = settings.provider !== 'none' && !cooling && turns.slice(marks.classified).some(needsReading);
  const classified = worthAsking ? await runClassifier(project, settings, session, marks) : undefined;

  const unread = turns.slice(marks.extracted).filter((turn) => needsReading(turn) && !classified?.turns.includes(turn));
  const extracted = unread.flatMap((turn) =>
    extractRules(proseOf(turn)).map((lesson) => withSource(project, session, turn, lesson)),
  );
  if (extracted.length > 0)
    logInfo(project, 'classifier', `session ${session.id}: ${count(extracted.length, 'proposal')} by built-in extraction`);

  // The last reply may have grown since it was read.
  const tagged = turns
    .slice(Math.max(0, marks.extracted - 1))
    .flatMap((turn) => extractTagged(proseOf(turn)).map((lesson) => withSource(project, session, turn, lesson)));

  for (const verdict of await submitProposals(project, [...tagged, ...(classified?.proposals ?? []), ...extracted])) {
    if (verdict.outcome === 'candidate' && verdict.lesson.source.by === 'user') offerToRaise(project, verdict.id, session.id);
  }
  const caughtUp = classified !== undefined || settings.provider === 'none';
  writeMarks(project, session.id, { ...marks, classified: caughtUp ? turns.length : marks.classified, extracted: turns.length });
}

async function runClassifier(
  project: Project,
  settings: Settings,
  session: Session,
  marks: Marks,
): Promise<{ turns: Turn[]; proposals: LessonContent[] } | undefined> {
  const window = pickWindow(session.turns, marks.classified, settings['classifier.maxTurns']);
  const answer = await classify(project, settings, window, loadMemory(project));
  const note = (message: string): void => logInfo(project, 'classifier', `session ${session.id}: ${message}`);
  if (answer.ok || (answer.kind !== 'budget' && answer.kind !== 'backoff')) marks.lastRun = Date.now();
  if (!answer.ok) {
    note(`no answer, as ${answer.message}`);
    return undefined;
  }
  const proposals = answer.value.flatMap((lesson) => {
    const turn = findQuote(window.turns, lesson.source.quote ?? '', 'user');
    return turn ? withSource(project, session, turn, lesson) : [];
  });
  const dropped = answer.value.length - proposals.length;
  note(
    `read ${count(window.turns.length, 'turn')}, ${count(proposals.length, 'proposal')}${dropped ? `; dropped ${dropped} not quoted from the user` : ''}`,
  );
  return { turns: window.turns, proposals };
}

/** A shell command, or one of the plugin's own, teaches nothing, and a tagged lesson speaks for itself. */
function needsReading(turn: Turn): boolean {
  return turn.role === 'user' && !/^(?:!\S|\/clawlike-code:)/.test(turn.body) && extractTagged(turn.body).length === 0;
}
