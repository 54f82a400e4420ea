import { uptime } from '../base/wait.ts';
import type { Call } from '../guards/call.ts';
import { mayFireOn } from '../guards/find-guards.ts';
import { firing } from '../guards/match.ts';
import type { Situation } from '../guards/situation.ts';
import type { LessonIndex } from '../lessons/index-file.ts';
import { type Lesson, newLesson } from '../lessons/lesson.ts';

const BUDGET_MS = 200;

/** The lessons about what these calls do, or about a file that they touch. One about the very file comes first. */
export function lessonsAbout(index: LessonIndex, calls: Call[], situation: Situation): Lesson[] {
  const until = uptime() + BUDGET_MS;
  const found = new Map<string, { lesson: Lesson; closeness: number }>();
  for (const call of calls)
    for (const lesson of mayFireOn(index, call, situation)) {
      const { moments: guards, base, scope } = lesson;
      const shown =
        guards && firing({ ...newLesson({ text: '', guards }), base, scope, isChecked: true }, call, situation, until);
      if (shown) found.set(lesson.id, { lesson, closeness: shown.trigger.replace(/\W/g, '').length });
    }
  return [...found.values()].sort((a, b) => b.closeness - a.closeness).map(({ lesson }) => lesson);
}
