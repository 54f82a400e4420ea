import { clip, oneLine } from '../../base/text.ts';
import { areRivals } from '../../curation/rivals.ts';
import { commandsOf, readShell } from '../../guards/shell/read-shell.ts';
import { programName } from '../../guards/shell/wrappers.ts';
import { type LessonContent, newLesson } from '../../lessons/lesson.ts';
import type { Turn } from '../../sessions/session-file.ts';
import { isEditTool, isShellTool } from '../../sessions/tool-use.ts';
import { type ToolCall, toolCallsOf } from '../../sessions/turn-body.ts';
import { EVERYDAY_PROGRAMS, normaliseCommand, outermost, purposeOf } from './habits.ts';

// Lessons that the shape of a session shows, with no model.

const LOOK_AHEAD = 4;
/** The command itself was wrong here, as opposed to the code that it ran. */
const WRONG_INVOCATION =
  /command not found|: not found|not recognized|missing script|no such (?:command|option|task)|unknown (?:command|option|flag|task|subcommand)|unrecognized (?:option|argument|subcommand)|illegal option|invalid option|is not a \w+ command|no rule to make target|no module named|externally.managed|ERESOLVE|EUNSUPPORTEDPROTOCOL|ERR_PNPM_\w+|heap out of memory|ERR_OSSL|permission denied|no task .* found|build constraints exclude|bundle exec|is configured to use|must be run (?:from|with|as)|could not determine executable|bad interpreter|invalid choice|unexpected argument|command \S+ not found/i;
const SHELL_PREFIX = /^(?:\(eval\)|\S*(?:ba|z)?sh)(?::\s?(?:line )?\d+)?: /;
const FIX_OF_CAUSE = /\b(?:install|add|chmod|checkout|switch|stash|mkdir|source|export)\b/;
const SET_UP = /^(?:[A-Z_][A-Z\d_]*=[\w.,:=/-]+ |cd \w[\w./-]* && |(?:source|\.) \.?\w[\w./-]* && |nvm use(?: [\w.]+)? && )+$/;
/** These change what a run reports or checks, and cure nothing. */
const DIAGNOSING = /DEBUG|VERBOSE|LOG|TRACE|UPDATE|SKIP|HUSKY/;

/** A command that failed for how it was written, followed by a variant of it that worked. */
export function extractFixes(turn: Turn): LessonContent[] {
  const calls = toolCallsOf(turn);
  return calls.flatMap((failed, index) => {
    if (!isShellTool(failed.tool) || failed.error === undefined) return [];
    const cause = failed.error.split('\n').find((line) => WRONG_INVOCATION.test(line));
    for (const next of calls.slice(index + 1, index + 1 + LOOK_AHEAD)) {
      const worked = isShellTool(next.tool) && next.error === undefined && !next.rejected;
      const lesson = worked && (withSetUp(failed, next) ?? (cause && compare(failed, next, cause)));
      if (lesson) return lesson;
      // After an edit or an install, the variant may have worked for another reason.
      if (isEditTool(next.tool) || (next.error === undefined && FIX_OF_CAUSE.test(next.subject))) break;
    }
    return [];
  });
}

/** The very same command, after a variable, a change of folder or an activation. That is evidence whatever the error was. */
function withSetUp(failed: ToolCall, worked: ToolCall): LessonContent | undefined {
  const setUp = worked.subject.endsWith(failed.subject) ? worked.subject.slice(0, -failed.subject.length) : '';
  const command = SET_UP.test(setUp) && !DIAGNOSING.test(setUp) && normaliseCommand(commandsIn(failed.subject)[0] ?? []);
  if (!command) return undefined;
  return newLesson({
    text: `\`${command}\` fails here on its own. Run \`${setUp}${command}\` instead.`,
    kind: 'pitfall',
    reason: 'a command failed, and worked once it was set up',
    source: { quote: clip(oneLine(worked.subject), 200) },
  });
}

function compare(failed: ToolCall, worked: ToolCall, cause: string): LessonContent | undefined {
  const [before, after] = [commandsIn(failed.subject), commandsIn(worked.subject)];
  const changed = (list: string[][], other: string[][]): string[][] =>
    list.filter((words) => !other.some((same) => same.join(' ') === words.join(' ')));
  const [wrong] = changed(blamedFor(cause, failed.subject), after).filter(
    ([program = '']) => !EVERYDAY_PROGRAMS.has(program) || cause.includes(`${program}:`),
  );
  const right = wrong && changed(after, before).find((words) => isVariant(wrong, words));
  if (!wrong || !right) return undefined;
  const [bad, good] = [essence(wrong, right), essence(right, wrong)];
  const error = clip(
    oneLine(cause)
      .replace(SHELL_PREFIX, '')
      .replace(/^\/\S+: /, ''),
    100,
  );
  return newLesson({
    text: `\`${bad.join(' ')}\` fails here (${error}). Run \`${good.join(' ')}\` instead.`,
    kind: 'pitfall',
    reason: 'a command failed, and a variant of it worked',
    errors: error.endsWith('…') ? [] : [error],
    // A guard sees through a wrapper, so it would fire on the right command too.
    commands: good[0] !== bad[0] && good.includes(bad[0] ?? '') ? [] : [bad.join(' ')],
    unless: good.length > bad.length && good[0] === bad[0] ? good.filter((word) => !bad.includes(word)).slice(0, 1) : [],
    source: { quote: clip(oneLine(worked.subject), 200) },
  });
}

/** Of the commands in one call, those that the error can have come from. In doubt, none. */
function blamedFor(cause: string, subject: string): string[][] {
  const commands = commandsIn(subject);
  const isNamed = (word: string): boolean => namesWord(cause, word);
  const targets = readShell(subject).steps.flatMap(({ redirects }) => redirects.map(({ target }) => target));
  if (targets.some((word) => !/^[\d-]$/.test(word) && isNamed(word))) return [];
  if (commands.length === 1) return commands;
  const speaker = programName(/^([^\s:]+):/.exec(cause.replace(SHELL_PREFIX, ''))?.[1] ?? '');
  const clues: ((words: string[]) => boolean)[] = [
    ([program = '']) => programName(program) === speaker,
    ([program = '']) => isNamed(programName(program)),
    ([, ...args]) => args.some(isNamed),
    // Filters and the like put their own name before an error, though an alias may have changed it.
    ([program = '']) => !EVERYDAY_PROGRAMS.has(program) && /^(?:|error|fatal|usage)$/i.test(speaker),
  ];
  const blamed = clues.map((clue) => commands.filter(clue)).find(({ length }) => length > 0) ?? [];
  return blamed.length === 1 ? blamed : [];
}

function namesWord(text: string, word: string): boolean {
  const spaced = (some: string): string => ` ${some.replace(/[\s'"`‘’:,()]+/g, ' ').trim()} `;
  return word.trim() !== '' && spaced(text).includes(spaced(word));
}

function commandsIn(subject: string): string[][] {
  return outermost(commandsOf(readShell(subject))).filter(([program]) => program !== 'cd');
}

/** The same job, told apart only by its program, a wrapper, a subcommand or flags. */
function isVariant(wrong: string[], right: string[]): boolean {
  const differing = [...wrong.filter((word) => !right.includes(word)), ...right.filter((word) => !wrong.includes(word))];
  const shared = wrong.filter((word) => right.includes(word)).length;
  const [program, other] = [programName(wrong[0] ?? ''), programName(right[0] ?? '')];
  const related =
    right.includes(wrong[0] ?? '') || other.startsWith(program) || program.startsWith(other) || areRivals(program, other);
  const isLookUp =
    /^(?:which|type|command|man|ls|cat)$/.test(other) || right.some((word) => /^(?:--help|-h|--version|help)$/.test(word));
  const installsIt = !wrong.some((word) => FIX_OF_CAUSE.test(word)) && right.some((word) => FIX_OF_CAUSE.test(word));
  const isPlain = (word: string): boolean =>
    /^(?:--?[\w-]+(?:=[\w.-]*)?|[a-z][\w:.-]*)$/.test(word) && !/\.[a-z]{1,4}$/.test(word);
  const sameJob = related ? shared >= wrong.length / 2 || wrong.length === 1 : shared >= 2 && shared >= wrong.length - 1;
  return (
    !isLookUp &&
    !installsIt &&
    !isAnotherTask(wrong, right) &&
    sameJob &&
    differing.length > 0 &&
    differing.length <= 4 &&
    differing.every((word) => isPlain(word) || word === right[0])
  );
}

/** When `npm run lint` is missing, the agent may well go on to `npm run build`. */
function isAnotherTask(wrong: string[], right: string[]): boolean {
  const own = (words: string[], other: string[]): string[] =>
    words.slice(1).filter((word) => !other.includes(word) && !word.startsWith('-'));
  const [dropped, added] = [own(wrong, right), own(right, wrong)];
  const [purpose, otherPurpose] = [wrong, right].map((words) => purposeOf(normaliseCommand(words) ?? ''));
  const isAlike = dropped.some((word) => added.some((other) => other.includes(word) || word.includes(other)));
  return dropped.length > 0 && added.length > 0 && !isAlike && (purpose === undefined || purpose !== otherPurpose);
}

/** A command without the arguments that belong to one occasion. */
function essence(words: string[], other: string[]): string[] {
  const isOccasional = (word: string, index: number): boolean =>
    index > 0 && other.includes(word) && !/^(?:[a-z][a-z\d:-]*|-m)$/.test(word);
  const last = words.findLastIndex((word) => !other.includes(word));
  const end = words.findIndex((word, index) => index > last && (isOccasional(word, index) || index > Math.max(last + 1, 2)));
  return words.slice(0, end === -1 ? undefined : end).filter((word, index) => !isOccasional(word, index) || word.startsWith('-'));
}
