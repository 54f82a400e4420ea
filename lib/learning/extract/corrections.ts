import { oneLine, shellWord } from '../../base/text.ts';
import { DEFAULT_TARGET } from '../../curation/curator.ts';
import { areRivals, isKnownProgram } from '../../curation/rivals.ts';
import { guardsFor } from '../../guards/compile/compile.ts';
import { PLAIN } from '../../guards/shell/programs.ts';
import { commandsOf, readShell } from '../../guards/shell/read-shell.ts';
import { programName } from '../../guards/shell/wrappers.ts';
import { type LessonContent, newLesson } from '../../lessons/lesson.ts';
import type { Turn } from '../../sessions/session-file.ts';
import { isShellTool } from '../../sessions/tool-use.ts';
import { proseOf, toolCallsOf } from '../../sessions/turn-body.ts';
import { normaliseCommand, purposeOf } from './habits.ts';
import { asSentence } from './rules.ts';

const LONGEST_REASON = 200;
const ONE_OFF = /\b(?:this time|for now|for this|just here|first|too(?! \w)|also|as well|then|afterwards)\b/i;
const WANTED_TOOL =
  /(?<!(?:n['’]t|not|never) )\b(?:use|using|with|prefer|it['’]s|we['’]re on) `?([\w-]+)|^(?:no,? )?`?([\w-]+)`?(?: please|,? not \S+)?[.!]?$/i;
const WANTED_COMMAND =
  /(?<!(?:n['’]t|not|never) )\b(?:use|run|with|via|through|it['’]s) (?:`([^`]+)`|([a-z.][\w./: -]*?)(?= instead| not\b|[,!]|\.?$))/i;
const REFUSES =
  /^(?:(?:no|oh|please|ugh)\b\W*)*(?:don['’]?t|do not|never|stop) (?:ever )?(?:run(?:ning)?|us(?:e|ing)|do(?:ing)?) (?:that|this|it|those|them)\b(?: here| locally| again)?\W*(.*)/i;
/** A reason that will be as true tomorrow. */
const LASTS =
  /\b(?:slow|forever|ages|too long|minutes|flaky|expensive|costs?|dangerous|destructive|deprecated|production|prod|CI|always|never|ever|again)\b/i;
const FAMILY_OF: Record<string, string> = { npx: 'npm', pip3: 'pip' };

/**
 * An answer to a command that names what to run instead: "use pnpm", said of `npm install`. The command was rejected,
 * or else it was the agent's last and the answer is a plain order.
 */
export function extractCorrection(before: Turn | undefined, turn: Turn): LessonContent[] {
  const quote = oneLine(proseOf(turn));
  const calls = before ? toolCallsOf(before).filter(({ tool }) => isShellTool(tool)) : [];
  const rejected = calls.findLast((call) => call.rejected);
  const isOrder = /^(?:no\b|(?:please )?use \S+(?: instead| please)?[.!]?$)|\binstead\b/i.test(quote) && !quote.includes('?');
  const call = rejected ?? (isOrder ? calls.at(-1) : undefined);
  if (!call || quote.length > LONGEST_REASON || ONE_OFF.test(quote)) return [];
  const commands = commandsOf(readShell(call.subject));
  const lesson = otherTool(commands, quote) ?? otherCommand(commands, quote) ?? (rejected && refusal(commands, quote));
  const reason = rejected ? 'the user rejected a call with this reason' : 'the user corrected a command';
  return lesson ? [newLesson({ ...lesson, target: DEFAULT_TARGET.rule, reason, source: { quote } })] : [];
}

type Correction = Pick<LessonContent, 'text' | 'guards'>;

function otherTool(commands: string[][], words: string): Correction | undefined {
  const wanted = WANTED_TOOL.exec(words);
  const tool = (wanted?.[1] ?? wanted?.[2] ?? '').toLowerCase();
  const used = commands.map(([program = '']) => FAMILY_OF[programName(program)] ?? programName(program));
  const rival = used.find((program) => isKnownProgram(program) && areRivals(program, tool));
  return rival && !used.includes(tool)
    ? { text: `Use ${tool}, not ${rival}.`, guards: guardsFor(`Use \`${tool}\`, not \`${rival}\`.`).guards }
    : undefined;
}

/** Another program for the same purpose, such as the project's task for a bare `go test`. The bare one has its uses, so it only warns. */
function otherCommand(commands: string[][], words: string): Correction | undefined {
  const match = WANTED_COMMAND.exec(words);
  const typed = commandsOf(readShell(match?.[1] ?? match?.[2] ?? ''))[0] ?? [];
  const wanted = normaliseCommand(typed);
  const purpose = wanted && purposeOf(wanted);
  // "Run tests" names a purpose, and no program.
  if (!purpose || !(match?.[1] || /[ /]/.test(wanted)) || commands.some(([program]) => program === typed[0])) return undefined;
  const used = commands.flatMap((command) => normaliseCommand(command) ?? []).find((command) => purposeOf(command) === purpose);
  if (!used) return undefined;
  const text = `${purpose} with \`${wanted}\`, not ${wanted.endsWith(` ${used}`) ? 'a bare ' : ''}\`${used}\`.`;
  return { text, guards: guardsFor(`Prefer \`${wanted}\` over \`${used}\`.`).guards };
}

/** "Don't run that, too slow". It is said of the one command that does work, and not of the `cd` or the `tail` beside it. */
function refusal(commands: string[][], words: string): Correction | undefined {
  const why = REFUSES.exec(words)?.[1];
  const working = commands.filter(([program = '']) => program !== 'cd' && !PLAIN.includes(programName(program)));
  const [command] = working;
  if (
    why === undefined ||
    !LASTS.test(words) ||
    /\b(?:yet|now)\b/i.test(words) ||
    !command ||
    working.some((other) => !command.includes(other[0] ?? ''))
  )
    return undefined;
  const ban = `Do not run \`${command.map(shellWord).join(' ')}\``;
  return { text: asSentence(why ? `${ban}: ${why}` : ban), guards: guardsFor(ban).guards };
}
