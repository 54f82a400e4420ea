import type { Examples, Guard } from '../../lessons/guard.ts';
import { type LessonContent, newLesson } from '../../lessons/lesson.ts';
import { allExamples, failingExamples } from '../examples.ts';
import { catchesEverydayWork } from '../history/backtest.ts';
import { guardFaults } from '../validate-guard.ts';
import { guardsByGrammar, remediesOf } from './grammar.ts';

// The one way from a rule's words to its guards, whoever wrote those: the grammar, or a model (learning/write-guards.ts).

/** What a lesson gets. With no guards, `faults` says why those that were written cannot be used, if any were. */
export interface Compiled extends Pick<LessonContent, 'guards' | 'examples' | 'action'> {
  faults: string[];
}

const MAX_EXAMPLES = 4;

export const NO_GUARD: Compiled = { guards: [], action: 'warn', faults: [] };

export const compileRule = (text: string): Compiled => proveGuards(text, guardsByGrammar(text));

/** A wrong guard is worse than none, so guards are kept only if they pass their examples and spare the rule's own remedy. */
export function proveGuards(text: string, guards: Guard[], given: Examples = { stop: [], pass: [] }): Compiled {
  if (guards.length === 0) return NO_GUARD;
  const lesson = newLesson({ text, guards, examples: given });
  const remedies = remediesOf(text, guards);
  const faults = guardFaults(lesson);
  if (faults.length === 0)
    faults.push(
      ...failingExamples(lesson, { stop: [], pass: remedies }).pass.map(
        (line) => `the guard stops \`${line}\`, which the rule says to use`,
      ),
    );
  if (faults.length === 0 && catchesEverydayWork(lesson)) faults.push('the guard would stop most everyday work');
  if (faults.length > 0) return { ...NO_GUARD, faults };
  const { stop, pass } = allExamples({ ...lesson, examples: { stop: given.stop, pass: [...given.pass, ...remedies] } });
  const examples = { stop: stop.slice(0, MAX_EXAMPLES), pass: pass.slice(0, MAX_EXAMPLES) };
  return { guards: lesson.guards, examples: stop.length + pass.length > 0 ? examples : undefined, action: lesson.action, faults };
}

/** The fields that a new lesson takes from its words. */
export function guardsFor(text: string): Pick<LessonContent, 'guards' | 'examples' | 'action'> {
  const { faults: _faults, ...fields } = compileRule(text);
  return fields;
}

/** Where a model has written no guard that works, the grammar may. If that has none either, the model's faults are the ones to tell. */
export function orByGrammar(text: string, byModel: Compiled = NO_GUARD): Compiled {
  if (byModel.guards.length > 0) return byModel;
  const byGrammar = compileRule(text);
  return byGrammar.guards.length > 0 || byModel.faults.length === 0 ? byGrammar : byModel;
}
