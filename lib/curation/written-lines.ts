import { clip, oneLine, straightQuotes } from '../base/text.ts';
import { type ContextFile, visibleLines } from '../context/files.ts';
import { entriesOf } from '../guards/entries.ts';
import { tryExample } from '../guards/examples.ts';
import { isOutright } from '../lessons/guard.ts';
import type { LessonContent } from '../lessons/lesson.ts';
import { contradicts, type Meaning, meaningOf, repeats } from './meaning.ts';

// What the agent is told outside the lessons: by context files, by the project's instruction files, and by the host's own memory.

export interface WrittenLine {
  /** A context file, or `FILE:LINE`. */
  name: string;
  text: string;
  /** For an agent's own note: its file, and the session that wrote it if it says. */
  note?: { path: string; session?: string };
}

export interface ReadLine extends WrittenLine {
  /** Of the whole, and of each sentence if there are several. */
  meanings: Meaning[];
  /** The commands that it asks for. */
  demands: string[];
}

/** How the reason of a candidate starts that goes against a line. */
export const CONFLICT = 'it contradicts';

const BANS = /\b(?:\w+n't|dont|not|no|never|avoid|stop|skip|instead of|rather than|forbidden|banned|prohibited)\b/i;
const ASKS = /\b(?:run|use|always|must|require[ds]?|should|before|after)\b/i;

export const linesOfContext = (files: ContextFile[]): WrittenLine[] =>
  files.flatMap((file) =>
    visibleLines(file).flatMap((line) => (/^[^#]/.test(line) ? { name: file.name, text: line.replace(/^\s*[-*] /, '') } : [])),
  );

export function readLine(line: WrittenLine): ReadLine {
  const sentences = line.text.split(/(?<=[.!?])\s+(?=[\p{Lu}`])/u);
  const spans = ASKS.test(line.text)
    ? Array.from(line.text.matchAll(/`([a-z.][^`#]* [^`#]*?|[a-z][\w-]+) *(?:#[^`]*)?`/g), ([, span = '']) => span)
    : [];
  return {
    ...line,
    meanings: (sentences.length > 1 ? [line.text, ...sentences] : sentences).map(meaningOf),
    demands: spans.filter((command) => !bans(line.text, command)),
  };
}

export const repeatsLine = (meaning: Meaning, line: ReadLine, threshold?: number): boolean =>
  line.meanings.some((other) => repeats(meaning, other, threshold));

/** It says the opposite, or it forbids a command that the line asks for. */
export function contradictsLine(lesson: LessonContent, meaning: Meaning, line: ReadLine): boolean {
  return line.meanings.some((other) => contradicts(meaning, other)) || forbidsDemand(lesson, meaning, line);
}

export function forbidsDemand(lesson: LessonContent, meaning: Meaning, { demands }: ReadLine): boolean {
  const stopsCommands = demands.length > 0 && entriesOf(lesson).some(({ run }) => run);
  return demands.some((command) => {
    const entry = stopsCommands ? tryExample(lesson, command)?.entry : undefined;
    return (entry?.run && isOutright(entry)) || (command.includes(' ') && !meaning.isConditional && bans(lesson.text, command));
  });
}

export const conflictReason = ({ name, text }: WrittenLine): string =>
  `${CONFLICT} a line of ${name}: ${clip(oneLine(text), 120)}`;

/** Whether a word of refusal comes before the command, with no other order between them. */
function bans(text: string, command: string): boolean {
  const at = text.indexOf(command);
  if (at === -1 || /^[\w:/-]*\w/.test(text.slice(at + command.length))) return false;
  const clause =
    straightQuotes(text.slice(0, at))
      .split(/[.!?;—] |[,:] (?=(?:just |always |please )?(?:use|run)\b)| - /i)
      .at(-1) ?? '';
  return (
    BANS.test(clause.replace(/\b(?:\w+n't|not|never) (?:forget|skip)\b|\bif you skip\b/gi, '')) &&
    !/\b(?:without|unless|until)\b/i.test(clause)
  );
}
