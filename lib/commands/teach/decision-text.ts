import { shellWord } from '../../base/text.ts';
import type { Decision } from '../../curation/apply-decision.ts';
import { describeBacktest, describeTriggers, guardHint } from '../../guards/describe.ts';
import type { Decided } from '../../memory/decide.ts';
import { describeCommit, headline, replacedLines, undoHint } from '../../memory/decision-words.ts';
import { DecisionJson } from '../../memory/json/lessons.ts';
import type { Memory } from '../../memory/open.ts';
import { displayPath } from '../../project/display-path.ts';
import type { Project } from '../../project/project.ts';
import { exampleLines } from '../audit/backtest-text.ts';
import { type OutputOptions, printResult, warn } from '../print.ts';

/** Says what was decided, and how to undo it. */
export function printDecision({ project }: Memory, options: OutputOptions, decided: Decided): void {
  const { lesson, unchanged, dryRun, inline, superseded, backtest, commit, stale, suggestedGuard } = decided;
  decided.warnings.forEach(warn);
  const changed = !unchanged && !dryRun;
  const undo = changed && undoHint(project, decided);
  const guard = suggestedGuard && guardHint(lesson.id, suggestedGuard);
  const triggers = lesson.status === 'active' && !inline && describeTriggers(lesson);
  const json = { ...lesson, changed, inline, superseded: superseded.map(({ id }) => id), backtest, commit };

  printResult(options, DecisionJson, json, () => [
    headline(decided, dryRun),
    `  ${lesson.id}: ${describeHome(project, decided)}`,
    triggers ? `  Guard: ${triggers}` : undefined,
    ...(backtest ? [`  Backtest: ${describeBacktest(backtest)}.`, ...exampleLines(backtest, '    ')] : []),
    guard && `  Nothing enforces it. ${guard}`,
    stale && `  Possibly stale: ${stale}. To cite another file: clawlike edit ${shellWord(lesson.id)} --cite FILE`,
    ...replacedLines(decided).map((line) => `  ${line}`),
    commit.state !== 'none' && `  ${describeCommit(commit)}`,
    undo && `  ${undo}`,
    decided.switchedOff && 'clawlike is switched off here, so no session sees this. "clawlike init" switches it on.',
  ]);
}

function describeHome(project: Project, { lesson, inline }: Decision): string {
  if (inline)
    return `a bullet in ${displayPath(project, lesson.path)}${describeTriggers(lesson) && ', which cannot guard: its triggers are gone'}`;
  if (lesson.status === 'rejected') return 'it will not be proposed again';
  if (lesson.status !== 'active') return `${lesson.scope}, ${lesson.status}`;
  return `${lesson.scope}, ${lesson.target ? `loaded with ${lesson.target} in every session` : 'recalled when it is relevant (--target loads it always)'}`;
}
