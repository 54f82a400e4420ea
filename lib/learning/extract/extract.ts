import { meaningOf } from '../../curation/meaning.ts';
import type { LessonContent } from '../../lessons/lesson.ts';
import type { Project } from '../../project/project.ts';
import type { Session, Turn } from '../../sessions/session-file.ts';
import { proseOf } from '../../sessions/turn-body.ts';
import { isPersonsWord } from '../../sessions/turn-marks.ts';
import { withSource } from '../evidence.ts';
import { extractCorrection } from './corrections.ts';
import { extractRules } from './rules.ts';
import { extractFixes } from './structure.ts';
import { extractTagged } from './tags.ts';

/** A shell command, or one of the plugin's own, teaches nothing, and a tagged lesson speaks for itself. */
export function needsReading(turn: Turn): boolean {
  return isPersonsWord(turn) && !/^(?:!\S|\/clawlike-code:)/.test(turn.body) && extractTagged(turn.body).length === 0;
}

/**
 * Built-in extraction over the turns from `first` on, cheapest first: tags, explicit rules, then structure.
 * The words of the turns in `classified` have been judged by a model, which is the better judge.
 */
export function extractLessons(project: Project, session: Session, first: number, classified: Turn[] = []): LessonContent[] {
  const { turns } = session;
  // The last reply may have grown since it was read.
  const start = turns[first - 1]?.role === 'assistant' ? first - 1 : first;
  const before = (place: number): Turn | undefined => {
    let index = place - 1;
    while (turns[index]?.rewound) index--;
    return turns[index];
  };
  const over = (extract: (turn: Turn, before: Turn | undefined) => LessonContent[]): LessonContent[] =>
    turns
      .slice(start)
      .flatMap((turn, index) =>
        turn.rewound ? [] : extract(turn, before(start + index)).map((lesson) => withSource(project, session, turn, lesson)),
      );
  const isUnread = (turn: Turn): boolean => needsReading(turn) && !classified.includes(turn);
  return [
    ...over((turn) => extractTagged(proseOf(turn))),
    ...over((turn, before) => (isUnread(turn) ? extractStated(turn, before) : [])),
    ...over(extractFixes),
  ];
}

/** The user's own wording is kept, unless the corrected command adds to it: "use pnpm" does not say in place of what. */
function extractStated(turn: Turn, before: Turn | undefined): LessonContent[] {
  const rules = extractRules(proseOf(turn));
  const [correction] = extractCorrection(before, turn);
  if (!correction) return rules;
  const meaning = meaningOf(correction.text);
  const saysLess = ({ text, guards }: LessonContent): boolean =>
    guards.length === 0 && [...meaningOf(text).for].every((term) => meaning.for.has(term));
  return rules.every(saysLess) ? [correction] : rules;
}
