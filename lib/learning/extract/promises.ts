import { guardsFor } from '../../guards/compile/compile.ts';
import { type LessonContent, newLesson } from '../../lessons/lesson.ts';
import { loadLessons } from '../../lessons/store.ts';
import type { Project } from '../../project/project.ts';
import type { Session, Turn } from '../../sessions/session-file.ts';
import { isEditTool, isShellTool } from '../../sessions/tool-use.ts';
import { proseOf, toolCallsOf } from '../../sessions/turn-body.ts';
import { markOf } from '../../sessions/turn-marks.ts';
import { findQuote, withSource } from '../evidence.ts';
import { ownSentences } from './own-words.ts';
import { asSentence, POINTS_AWAY } from './rules.ts';

// "I'll always run the linter first" is forgotten with the session, unless the agent wrote it down.

const LATER = 'from now on|going forward|moving forward|in (?:the )?future|from here on(?: out)?|next time';
const PROMISE = new RegExp(
  `(?:^|[,:;—–] ?| - | and | so )(?:(?<lead>${LATER}),? )?I(?:['’]ll| will| (?<wont>won['’]t|will not)) (?:(?:make|be) sure to |remember to )?(?<order>.+?)(?:,? (?<tail>${LATER}|again|any ?more))?[.!]*$`,
  'i',
);
/** These promise only to try. */
const EMPTY =
  /^(?:always |never )?(?:be|keep (?:that|this|it)|remember|try|bear|note|do better|make that|have|need|know|forget)\b/i;
const NOTES = /(?:^|\/)(?:CLAUDE|AGENTS|GEMINI)[\w.]*\.md$|(?:^|\/)(?:memory|rules|\.clawlike)\//;

/** The rules that the agent announced in the turns from `first` on, and that neither it nor the person has put on record. */
export function extractPromises(project: Project, session: Session, first: number): LessonContent[] {
  const start = Math.max(0, first - 1);
  return session.turns.slice(start).flatMap((turn, index) => {
    const promised = turn.role === 'assistant' && !markOf(turn) && !writesDown(turn) ? promisesIn(proseOf(turn)) : [];
    const prompt = session.turns.slice(Math.max(0, start + index - 1), start + index);
    const isTaught = (): boolean =>
      loadLessons(project).some(({ source }) => source.session === session.id && findQuote(prompt, source.quote ?? '', 'user'));
    return promised.length > 0 && !isTaught() ? promised.map((lesson) => withSource(project, session, turn, lesson)) : [];
  });
}

function writesDown(turn: Turn): boolean {
  return toolCallsOf(turn).some(
    ({ tool, subject, error, rejected }) =>
      !error &&
      !rejected &&
      (isShellTool(tool)
        ? /\bclawlike (?:remember|accept|edit)\b/.test(subject)
        : isEditTool(tool)
          ? NOTES.test(subject)
          : /(?:remember|accept)$/.test(tool)),
  );
}

function promisesIn(reply: string): LessonContent[] {
  if (!/\bI(?:['’]ll| will| won)/.test(reply)) return [];
  return ownSentences(reply.replaceAll('**', '')).flatMap((quote) => {
    const { lead, wont, order = '', tail } = (quote.length <= 300 && PROMISE.exec(quote)?.groups) || {};
    const lasts = lead || /^(?:always|never) /i.test(order) || (tail && (wont || !/^a/i.test(tail)));
    const text = asSentence(`${wont ? 'Do not ' : ''}${order}`);
    if (!lasts || EMPTY.test(order) || POINTS_AWAY.test(text) || text.includes('?')) return [];
    return newLesson({
      text,
      reason: 'the agent said that it would, and nobody has confirmed it',
      ...guardsFor(text),
      source: { quote },
    });
  });
}
