import { withLock } from '../base/lock.ts';
import { shellWord } from '../base/text.ts';
import { HOOK_LOCK_WAIT_MS, lessonsLock } from '../lessons/folders.ts';
import { type Lesson, lessonLine } from '../lessons/lesson.ts';
import { loadLessons, readLesson, writeLesson } from '../lessons/store.ts';
import { logInfo } from '../project/log.ts';
import { leaveNoticeOnce } from '../project/notices.ts';
import type { Project } from '../project/project.ts';
import type { Session, Turn } from '../sessions/session-file.ts';
import { unescapeProse } from '../sessions/turn-body.ts';
import { comparable } from './evidence.ts';

/**
 * A turn is usually learned from before it is rewound. The candidates whose words stand nowhere else are archived.
 * A lesson that somebody has accepted is not taken away, and the user is told of it.
 */
export async function withdrawRewound(project: Project, session: Session): Promise<void> {
  if (!session.turns.some(({ rewound }) => rewound)) return;
  const wordsOf = (turns: Turn[]): string => comparable(turns.map(({ body }) => unescapeProse(body)).join('\n'));
  const isAbandoned = ({ source }: Lesson): boolean => {
    const quote = comparable(source.quote ?? '').replace(/^["']+|["'.!…]+$/g, '');
    if (source.session !== session.id || quote === '') return false;
    const spoken = session.turns.filter(({ role }) => (role === 'assistant') === (source.by === 'agent'));
    const isIn = (rewound: boolean): boolean =>
      wordsOf(spoken.filter((turn) => Boolean(turn.rewound) === rewound)).includes(quote);
    return isIn(true) && !isIn(false);
  };
  const withdraw = (): void => {
    for (const lesson of loadLessons(project).filter(isAbandoned)) {
      const { id, scope, status, path } = lesson;
      if (status === 'candidate' && scope === 'personal') {
        writeLesson(path, { ...readLesson(project, lesson), status: 'archived' });
        logInfo(project, 'curator', `${id} is withdrawn, as its turn was rewound; "clawlike accept" can still take it`);
      } else if (status === 'active') {
        const text = `"${lessonLine(lesson, 120)}" was learned in a turn that you rewound. Undo: clawlike forget ${shellWord(id)}`;
        leaveNoticeOnce(project, `rewound ${id}`, text);
      }
    }
  };
  await withLock(lessonsLock(project), withdraw, HOOK_LOCK_WAIT_MS);
}
