import { hasTriggers, needsWrittenText } from '../../guards/history/backtest.ts';
import type { PastCall } from '../../guards/history/replay.ts';
import { replayer } from '../../guards/history/replay-many.ts';
import { type Lesson, learnedAt, lessonLine } from '../../lessons/lesson.ts';
import type { Conversation } from './conversations.ts';

/** In numbers of sessions. */
export interface Tally {
  sessions: number;
  /** The agent made a matching call. */
  tried: number;
  /** Such a call ran: neither a guard nor a person stopped it. */
  happened: number;
}

export interface Recurrence {
  id: string;
  text: string;
  before: Tally;
  after: Tally;
  /** Whether there are enough sessions on both sides for a share to mean anything. */
  comparable: boolean;
}

export const FEWEST_SESSIONS = 5;

/** Session files do not keep written text, and without a date there is no "before". */
export function canReplay(lesson: Lesson): boolean {
  return hasTriggers(lesson) && !needsWrittenText(lesson) && !Number.isNaN(Date.parse(lesson.created ?? ''));
}

/** How often each lesson's mistake was made. A call's `session` is the origin of its conversation. */
export function recurrences(lessons: Lesson[], calls: PastCall[], conversations: Conversation[], since: number): Recurrence[] {
  const replay = replayer(calls);
  const dated = conversations.filter(({ started }) => started > 0);
  const starts = new Map(dated.map(({ origin, started }) => [origin, started]));
  const all = lessons.map((lesson): Recurrence => {
    const learned = learnedAt(lesson);
    const hits = replay(lesson).filter(({ session }) => starts.has(session));
    const timeOf = ({ at, session }: PastCall): number => Date.parse(at) || (starts.get(session) ?? 0);
    const earlier = hits.filter((call) => timeOf(call) < learned);
    const later = hits.filter((call) => timeOf(call) >= Math.max(learned, since));
    // The session that taught a lesson is no proof that it held, so it counts as "after" only if it did not.
    const relapsed = new Set(later.map(({ session }) => session));
    const isAfter = ({ origin, started, ended }: Conversation): boolean =>
      (started >= learned && ended >= since) || relapsed.has(origin);
    const before = tally(dated.filter(({ started }) => started < learned).length, earlier);
    const after = tally(dated.filter(isAfter).length, later);
    const comparable = Math.min(before.sessions, after.sessions) >= FEWEST_SESSIONS;
    return { id: lesson.id, text: lessonLine(lesson, 200), before, after, comparable };
  });
  return all
    .filter(({ before, after }) => before.tried + after.tried > 0)
    .sort((a, b) => b.after.happened - a.after.happened || b.before.tried - a.before.tried);
}

function tally(sessions: number, hits: PastCall[]): Tally {
  const among = (calls: PastCall[]): number => new Set(calls.map(({ session }) => session)).size;
  return { sessions, tried: among(hits), happened: among(hits.filter(({ outcome }) => outcome !== 'stopped')) };
}
