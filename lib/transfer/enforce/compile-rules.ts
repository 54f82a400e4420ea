import { unique } from '../../base/text.ts';
import { type Compiled, orByGrammar } from '../../guards/compile/compile.ts';
import { compileDrafts, draftChecks, RULES_IN_A_CALL } from '../../learning/write-guards.ts';
import { modelName } from '../../model/ask.ts';
import { batchesAffordable } from '../../model/budget.ts';
import type { Project } from '../../project/project.ts';
import type { Settings } from '../../project/settings-schema.ts';
import { keyOf, loadRecord, updateRecord } from './record.ts';
import type { Rule } from './rules.ts';

export interface Progress {
  /** Of the rules that go to the model. */
  done: number;
  rules: number;
  batches: number;
}

export interface CompileOptions {
  /** Ask the model about every rule, and not only about those that it has not seen. */
  all?: boolean;
  onProgress?(progress: Progress): void;
}

export interface CompiledRules {
  guardsOf(rule: Rule): Compiled;
  /** The rules that a model read in this run. */
  asked: number;
  /** Those that it was to read and did not, and why. The grammar has read them, and the next run asks again. */
  unasked?: { rules: number; why: string };
}

/** At most: guards that fail their examples are sent back once. */
export const CALLS_FOR_A_BATCH = 2;
const AT_A_TIME = 3;
const MAX_WORDS_LENGTH = 1_500;

/** The rules' words that a model has yet to read, and the batches of them that one run can afford. */
export function planBatches(
  project: Project,
  settings: Settings,
  rules: Rule[],
  all: boolean = false,
): { texts: string[]; batches: string[][] } {
  const { answers } = loadRecord(project);
  const hasModel = modelName(settings) !== undefined;
  const isDue = ({ words, describes }: Rule): boolean =>
    hasModel && !describes && words.length <= MAX_WORDS_LENGTH && (all || !answers[keyOf(words)]);
  const texts = unique(rules.filter(isDue).map(({ words }) => words));
  const affordable = batchesAffordable(settings.dailyCalls, CALLS_FOR_A_BATCH);
  const batches = Array.from({ length: Math.min(affordable, Math.ceil(texts.length / RULES_IN_A_CALL)) }, (_, index) =>
    texts.slice(index * RULES_IN_A_CALL, (index + 1) * RULES_IN_A_CALL),
  );
  return { texts, batches };
}

export async function compileRules(
  project: Project,
  settings: Settings,
  rules: Rule[],
  options: CompileOptions,
): Promise<CompiledRules> {
  const { answers } = loadRecord(project);
  const { texts, batches } = planBatches(project, settings, rules, options.all);
  const progress = { done: 0, rules: batches.flat().length, batches: batches.length };
  let failure: string | undefined;

  const ask = async (batch: string[]): Promise<void> => {
    const drafts = await draftChecks(project, settings, batch);
    if (!drafts.ok) {
      failure ??= drafts.message;
      return;
    }
    const compiled = await compileDrafts(project, settings, drafts.value);
    const answered = Object.fromEntries(batch.map((text, index) => [keyOf(text), compiled[index] as Compiled]));
    Object.assign(answers, answered);
    // Kept at once, so that a run which is cut short has not spent its calls for nothing.
    await updateRecord(project, (record) => Object.assign(record.answers, answered));
    progress.done += batch.length;
    options.onProgress?.(progress);
  };
  const work = async (): Promise<void> => {
    while (batches.length > 0 && !failure) await ask(batches.shift() as string[]);
  };
  if (batches.length > 0) options.onProgress?.(progress);
  await Promise.all(Array.from({ length: AT_A_TIME }, work));

  const left = texts.length - progress.done;
  return {
    guardsOf: ({ words }) => orByGrammar(words, answers[keyOf(words)]),
    asked: progress.done,
    unasked:
      left > 0 ? { rules: left, why: failure ?? "one run takes at most half of what is left of today's model calls" } : undefined,
  };
}
