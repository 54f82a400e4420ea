import { withLock } from '../base/lock.ts';
import { count, shellWord } from '../base/text.ts';
import { DAY } from '../base/units.ts';
import { lessonsLock } from '../lessons/folders.ts';
import type { Scores } from '../lessons/scores.ts';
import { loadScores, recallWeight } from '../lessons/scores.ts';
import { loadLessons, readLesson, writeLesson } from '../lessons/store.ts';
import { logInfo } from '../project/log.ts';
import { leaveNoticeOnce } from '../project/notices.ts';
import type { Project } from '../project/project.ts';
import type { Settings } from '../project/settings-schema.ts';
import { writeWeights } from '../recall/weights.ts';

/** Lets the scores steer recall, proposes to retire what does harm, and expires candidates that nobody confirmed. */
export async function applyScores(project: Project, settings: Settings): Promise<void> {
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
    const lastSeen = Math.max(
      Date.parse(candidate.learned ?? candidate.created ?? ''),
      scores.get(candidate.id)?.lastHelpful ?? 0,
    );
    if (!(Date.now() - lastSeen > days * DAY)) continue;
    writeLesson(candidate.path, { ...readLesson(project, candidate), status: 'archived' });
    logInfo(project, 'curator', `${candidate.id} expired after ${count(days, 'day')}; "clawlike accept" can still take it`);
  }
}
