import { dirname, relative } from 'node:path';
import { shellWord, unique } from '../../base/text.ts';
import type { Decision } from '../../curation/apply-decision.ts';
import { describeBacktest, describeOverlap, describeTriggers, guardHint } from '../../guards/describe.ts';
import type { Lesson } from '../../lessons/lesson.ts';
import { DecisionJson, DecisionsJson } from '../../memory/json/lessons.ts';
import { decisionJson } from '../../memory/json/results.ts';
import { type Ask, type Decided, decide } from '../../memory/lessons/decide.ts';
import { lookUpLesson } from '../../memory/lessons/read.ts';
import type { Memory } from '../../memory/open.ts';
import { describeRecord, headline, replacedLines, SWITCHED_OFF, undoHint } from '../../memory/words/decision.ts';
import { displayPath } from '../../project/display-path.ts';
import type { Project } from '../../project/project.ts';
import { exampleLines } from '../audit/backtest-text.ts';
import { type Line, type OutputOptions, printResult, warn } from '../print.ts';

/** Says what was decided, and how to undo it. */
export const printDecision = (memory: Memory, options: OutputOptions, decided: Decided): void =>
  printDecisions(memory, options, [decided], false);

function printDecisions({ project }: Memory, options: OutputOptions, decisions: Decided[], asList: boolean): void {
  unique(decisions.flatMap(({ warnings }) => warnings)).forEach(warn);
  const json = decisions.map(decisionJson);
  const lines = (): Line[] => [
    ...decisions.flatMap((decided) => decisionLines(project, decided)),
    decisions.some(({ switchedOff }) => switchedOff) && SWITCHED_OFF,
  ];
  if (json[0] && !asList) printResult(options, DecisionJson, json[0], lines);
  else printResult(options, DecisionsJson, json, lines);
}

/** Looks every id up before it decides any, so that a typo changes nothing. A later refusal still leaves the earlier ones reported. */
export async function decideEach(
  memory: Memory,
  options: OutputOptions,
  typed: string[],
  askFor: (id: string) => Ask,
): Promise<void> {
  const ids = typed.length > 1 ? unique(typed.map((id) => lookUpLesson(memory, id).id)) : typed;
  const decisions: Decided[] = [];
  try {
    for (const id of ids) decisions.push(await decide(memory, askFor(id)));
  } finally {
    if (decisions.length > 0) printDecisions(memory, options, decisions, typed.length > 1);
  }
}

function decisionLines(project: Project, decided: Decided): Line[] {
  const { lesson, unchanged, dryRun, inline, backtest, stale, suggestedGuard } = decided;
  const undo = !unchanged && !dryRun && undoHint(project, decided);
  const guard = suggestedGuard && guardHint(lesson.id, suggestedGuard);
  const triggers = lesson.status === 'active' && !inline && describeTriggers(lesson);
  const recorded = describeRecord(decided);
  return [
    headline(decided, dryRun),
    `  ${lesson.id}: ${describeHome(project, decided)}`,
    triggers ? `  Guard: ${triggers}` : undefined,
    ...(backtest ? [`  Backtest: ${describeBacktest(backtest)}.`, ...exampleLines(backtest, '    ')] : []),
    triggers && !unchanged && lesson.commands.length > 0 && lesson.paths.length > 0 ? `  ${eitherNote(lesson)}` : undefined,
    backtest &&
      lesson.guards.length > 0 &&
      lesson.action === 'warn' &&
      lesson.guards.some(({ finish }) => !finish) &&
      `  A warning comes after the call has run. To stop it first: clawlike edit ${shellWord(lesson.id)} --action deny`,
    ...decided.overlaps.slice(0, 5).map((overlap) => `  ${describeOverlap(overlap)}. Settle that with: clawlike review`),
    guard ? `  Nothing enforces it. ${guard}` : undefined,
    stale && `  Possibly stale: ${stale}. To cite another file: clawlike edit ${shellWord(lesson.id)} --cite FILE`,
    ...replacedLines(decided).map((line) => `  ${line}`),
    recorded !== '' && `  ${recorded}`,
    undo && `  ${undo}`,
  ];
}

function eitherNote({ id, commands, paths }: Lesson): string {
  const run = `clawlike edit ${shellWord(id)} --command '' --path '' --run ${shellWord(commands[0] ?? '')}`;
  const folder = /^([^*]+\/)\**$/.exec(paths[0] ?? '')?.[1];
  const both = folder
    ? `in that folder: ${run} --in ${shellWord(folder)}`
    : `when such files have changed: ${run} --changed ${shellWord(paths[0] ?? '')}`;
  return `It fires on either the command or an edit to the path. To mean both, the command ${both}`;
}

function describeHome(project: Project, { lesson, inline }: Decision): string {
  if (inline)
    return `a bullet in ${displayPath(project, lesson.path)}${describeTriggers(lesson) && ', which cannot guard: its triggers are gone'}`;
  if (lesson.status === 'rejected') return 'it will not be proposed again';
  if (lesson.status !== 'active') return `${lesson.scope}, ${lesson.status}`;
  const memory = dirname(dirname(dirname(lesson.path)));
  const elsewhere = lesson.scope === 'team' && memory !== project.root ? `, in ${relative(project.root, memory)}/` : '';
  return `${lesson.scope}${elsewhere}, ${lesson.target ? `loaded with ${lesson.target} in every session` : 'recalled when it is relevant (--target loads it always)'}`;
}
