import { isInside } from '../base/files.ts';
import { matchesRegex, matchesText, regexOf } from '../lessons/patterns.ts';
import { spend } from '../lessons/work.ts';
import { type Call, folderOf } from './call.ts';
import { messageAt, type Occasion } from './conditions.ts';
import type { Entry } from './entries.ts';
import { hasArguments, matchesCommand, patternWords } from './shell/loose-pattern.ts';
import type { Step } from './shell/read-shell.ts';
import { hasWords, runs } from './shell/run-pattern.ts';

/** The commands in a call that an entry's `run` names, each with the pattern that does. */
export function* runOccasions(entry: Entry, at: Occasion & { call: Call }): Generator<[string, Occasion]> {
  const { steps, pipelines } = at.call.shell;
  const { run = [], adds, loose } = entry;
  if (loose && adds && !adds.some((pattern) => matchesText(pattern, at.call.content))) return;
  const runners = new Set(steps.map(({ runner }) => runner));
  for (const pattern of run) {
    // A wrapper has the options of what it runs among its words.
    const tried = regexOf(pattern)
      ? [...steps, ...asSteps(pipelines, steps)]
      : pattern.startsWith('-')
        ? steps.filter((step) => !runners.has(step))
        : steps;
    for (const step of tried) {
      spend(0);
      if (!names(pattern, step, loose) || isExcused(entry, step) || !actsHere(step, at)) continue;
      const text = (): string => [...step.words.slice(1), step.input ?? '', messageAt({ ...at, step }) ?? ''].join('\n');
      if (loose || !adds || adds.some((added) => matchesText(added, text()))) yield [pattern, { ...at, step }];
    }
  }
}

/** The guards that apply are those of the project acted on. */
function actsHere(step: Step, { call, roots, situation }: Occasion & { call: Call }): boolean {
  const folder = folderOf(step, call);
  return roots.some((root) => isInside(root, folder)) || situation.isHere(folder);
}

function asSteps(pipelines: string[], [first]: Step[]): Step[] {
  return first ? pipelines.map((line) => ({ ...first, words: line.split(' '), runner: undefined })) : [];
}

function names(pattern: string, step: Step, loose: boolean | undefined): boolean {
  if (!loose) return runs(pattern, step);
  if (step.words.length === 0) return false;
  return regexOf(pattern) ? matchesRegex(pattern, step.words.join(' ')) : matchesCommand(patternWords(pattern), step.words);
}

/**
 * `unless` excuses one command, not its neighbours: `tsc --noEmit && tsc` still fires.
 * One that names a runner, such as `uv run`, excuses what that runs.
 */
function isExcused({ unless = [], loose }: Entry, step: Step): boolean {
  const isRunBy = (exception: string, { runner }: Step): boolean =>
    runner !== undefined && (names(exception, runner, loose) || isRunBy(exception, runner));
  const isAmongWords = (exception: string): boolean =>
    !regexOf(exception) && (loose ? hasArguments(patternWords(exception), step.words.slice(1)) : hasWords(exception, step));
  return unless.some((exception) => names(exception, step, loose) || isAmongWords(exception) || isRunBy(exception, step));
}
