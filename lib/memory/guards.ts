import { judgeCalls } from '../events/judge-calls.ts';
import { readCall } from '../guards/call.ts';
import type { GuardMatch } from '../guards/find-guards.ts';
import type { Backtest, PastCalls } from '../guards/history/backtest.ts';
import { backtest, hasTriggers, loadPastCalls } from '../guards/history/backtest.ts';
import { situationIn } from '../guards/in-project.ts';
import type { Situation } from '../guards/situation.ts';
import type { Lesson } from '../lessons/lesson.ts';
import { findStale } from '../lessons/stale.ts';
import type { Project } from '../project/project.ts';
import { lessonBullet } from '../recall/for-model.ts';
import { loadIndex } from '../recall/load-index.ts';
import { type Mute, mutesIn } from '../recall/mutes.ts';
import { listOpen } from '../recording/open-sessions.ts';
import { readProgress } from '../recording/progress.ts';
import { canonicalTool, useOfSubject } from '../sessions/tool-use.ts';
import type { Memory } from './open.ts';

export interface CheckedGuard extends GuardMatch {
  stale: string | undefined;
  /** What keeps it from firing. */
  muted: Mute | undefined;
  /** As the model gets it. */
  line: string;
}

/** The guards that would fire on a call. Its subject is a line of shell, or for another tool a path. */
export async function checkCall(
  { project, cwd, actor, transcripts }: Memory,
  call: { tool: string; subject: string; content?: string },
): Promise<CheckedGuard[]> {
  const use = useOfSubject(canonicalTool(call.tool), call.subject);
  const read = readCall({ ...use, content: call.content ?? use.content, whole: use.name === 'Write' }, cwd, [
    project.workFolder,
    project.root,
  ]);
  // From a terminal, it is the first call of a new session.
  const session = listOpen(project).find((open) => open.session.id === actor.session?.id)?.session;
  const situationOf = (own: Project): Situation =>
    situationIn(own, session && ((needs, isHere) => readProgress(own, transcripts, { session, cwd, isHere }, needs)));
  const matches = judgeCalls(project, loadIndex(project, 'full'), [read], situationOf);
  const stale = await findStale(
    project,
    matches.map(({ lesson }) => lesson),
  );
  const reasons = new Map(Object.entries(stale));
  const mutes = mutesIn(project, actor.session?.id);
  return matches.map((match) => ({
    ...match,
    muted: mutes.get(match.lesson.id),
    stale: reasons.get(match.lesson.id),
    line: lessonBullet(match.lesson, stale),
  }));
}

/** Replays lessons over the latest sessions, which are read once, when the first is tried. One with no triggers has no result. */
export function backtester({ project }: Memory, maxSessions: number): (lesson: Lesson) => Backtest | undefined {
  let past: PastCalls | undefined;
  return (lesson) => {
    if (!hasTriggers(lesson)) return undefined;
    past ??= loadPastCalls(project, maxSessions);
    return backtest(lesson, past);
  };
}
