import { messageOf } from '../base/errors.ts';
import { withLock } from '../base/lock.ts';
import { count, shellWord } from '../base/text.ts';
import { DAY } from '../base/units.ts';
import { lessonsLock } from '../curation/apply-decision.ts';
import { cacheRecap } from '../envelope/recap.ts';
import { refreshCaches } from '../envelope/refresh-caches.ts';
import { packSessions, sweepCrashReports } from '../git/pack.ts';
import { loadPastCalls, RECENT_SESSIONS } from '../guards/backtest.ts';
import { acceptAutomatically } from '../learning/auto-accept.ts';
import { findHabits } from '../learning/extract/habits.ts';
import { submitProposals } from '../learning/submit.ts';
import { loadScores, recallWeight, type Scores } from '../lessons/scores.ts';
import { loadLessons, readLesson, writeLesson } from '../lessons/store.ts';
import { settleCopies } from '../lessons/worktree-copies.ts';
import { logError, logInfo } from '../project/log.ts';
import { leaveNoticeOnce } from '../project/notices.ts';
import type { Project } from '../project/project.ts';
import type { Settings } from '../project/settings-schema.ts';
import { writeWeights } from '../recall/weights.ts';
import { updateIndex } from '../search/index/update.ts';
import { loadCatalog } from '../sessions/catalog.ts';

/** What follows the queue. `thorough` adds the chores that read every session, which are not worth doing for each turn. */
export async function upkeep(project: Project, settings: Settings, thorough: boolean): Promise<void> {
  const { repository } = project;
  const chores: [name: string, wanted: boolean, run: () => unknown][] = [
    ['worktrees', true, () => settleCopies(project)],
    ['habits', thorough && settings['learn.habits'], () => learnHabits(project, settings)],
    ['curator', true, () => acceptAutomatically(project, settings, 'background')],
    ['scores', thorough, () => reviewLessons(project, settings)],
    ['recap', true, () => cacheRecap(project)],
    ['cache', true, () => refreshCaches(project, settings)],
    ['git', true, () => repository && packSessions(repository)],
    ['git', thorough, () => repository && sweepCrashReports(repository)],
    ['search', thorough, () => updateIndex(project)],
  ];
  for (const [name, wanted, run] of chores) {
    try {
      if (wanted) await run();
    } catch (error) {
      logError(project, name, messageOf(error));
    }
  }
}

export async function learnHabits(project: Project, settings: Settings): Promise<void> {
  const own = new Set(loadCatalog(project).flatMap(({ id, teammates }) => (teammates ? [] : id)));
  const calls = loadPastCalls(project, RECENT_SESSIONS).calls.filter(({ session }) => own.has(session));
  const settled = new Set(loadLessons(project).map(({ text }) => text));
  await submitProposals(
    project,
    findHabits(calls, settings['learn.habitRuns']).filter(({ text }) => !settled.has(text)),
  );
}

/** Lets the scores steer recall, proposes to retire what does harm, and expires candidates that nobody confirmed. */
export async function reviewLessons(project: Project, settings: Settings): Promise<void> {
  const scores = loadScores(project);
  const lessons = loadLessons(project);
  writeWeights(
    project,
    lessons.flatMap((lesson): [string, number][] => (scores.has(lesson.id) ? [[lesson.id, recallWeight(lesson, scores)]] : [])),
  );
  for (const { id, scope, status } of lessons) {
    const score = scores.get(id);
    if (status !== 'active' || score?.maturity !== 'deprecated') continue;
    const effect =
      scope === 'team' ? "It is the team's, so it stays in use until somebody retires it" : 'It is no longer recalled';
    const advice = `"clawlike forget ${shellWord(id)}" retires it, and "clawlike edit" can fix it.`;
    leaveNoticeOnce(
      project,
      `deprecated ${id}`,
      `The lesson ${id} misled or was overridden in ${count(score.harmful, 'session')}. ${effect}: ${advice}`,
    );
  }
  await withLock(lessonsLock(project), () => expireCandidates(project, settings['lessons.expireDays'], scores));
}

function expireCandidates(project: Project, days: number, scores: Scores): void {
  for (const candidate of loadLessons(project).filter(({ scope, status }) => scope === 'personal' && status === 'candidate')) {
    const lastSeen = Math.max(Date.parse(candidate.created ?? ''), scores.get(candidate.id)?.lastHelpful ?? 0);
    if (!(Date.now() - lastSeen > days * DAY)) continue;
    writeLesson(candidate.path, { ...readLesson(project, candidate), status: 'archived' });
    logInfo(project, 'curator', `${candidate.id} expired after ${count(days, 'day')}; "clawlike accept" can still take it`);
  }
}
