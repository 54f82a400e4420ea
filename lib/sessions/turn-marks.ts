import { type Fields, listField } from '../markdown/frontmatter.ts';
import type { Turn } from './session-file.ts';

// A turn's marks stand in the front matter, as ranges of turns: 0.1 reads all that follows a heading's dash as its time.

/** `rewound`: the user went back to before it. `scripted`: a script gave the prompt. A reply has the marks of its prompt. */
const TURN_MARKS = ['rewound', 'scripted'] as const;
export type TurnMark = (typeof TURN_MARKS)[number];
export type Marked = Partial<Record<TurnMark, true>>;

export const markOf = (turn: Marked): TurnMark | undefined => TURN_MARKS.find((mark) => turn[mark]);

/** What a person said, and did not take back. Nothing else is an instruction. */
export const isPersonsWord = (turn: Turn): boolean => turn.role === 'user' && !markOf(turn);

export const standingTurns = (turns: Turn[]): Turn[] => turns.filter(({ rewound }) => !rewound);

/** No person took part in it. */
export function isScriptRun(turns: (Marked & Pick<Turn, 'role'>)[]): boolean {
  return turns.some(({ scripted }) => scripted) && turns.every(({ role, scripted }) => scripted || role !== 'user');
}

/** Marks the turns that the fields name, and returns the other fields. */
export function applyMarks(fields: Fields, turns: Marked[]): Fields {
  for (const mark of TURN_MARKS) {
    const ranges = listField(fields[mark]).map((range) => /^(\d+)(?:-(\d+))?$/.exec(range)?.slice(1) ?? []);
    // In order, so that no turn is visited twice however the ranges overlap.
    let done = 0;
    for (const [first = '0', last = first] of ranges.sort((a, b) => Number(a[0] ?? 0) - Number(b[0] ?? 0))) {
      for (const turn of turns.slice(Math.max(done, Number(first) - 1), Number(last))) turn[mark] = true;
      done = Math.max(done, Number(last));
    }
  }
  const { rewound: _rewound, scripted: _scripted, ...others } = fields;
  return others;
}

export function marksAsFields(turns: Marked[]): Fields {
  const rangesOf = (mark: TurnMark): string[] | undefined => {
    const ranges: string[] = [];
    let first = 0;
    turns.forEach((turn, index) => {
      if (!turn[mark]) first = index + 1;
      else if (!turns[index + 1]?.[mark]) ranges.push(first === index ? `${index + 1}` : `${first + 1}-${index + 1}`);
    });
    return ranges.length > 0 ? ranges : undefined;
  };
  return Object.fromEntries(TURN_MARKS.map((mark) => [mark, rangesOf(mark)]));
}
