import { count, shellWord } from '../../base/text.ts';
import { describeOverlap, describeTriggers, narrowingHint, whyTooBroad } from '../../guards/describe.ts';
import { stopsCalls } from '../../guards/entries.ts';
import { describeFailures, failingExamples } from '../../guards/examples.ts';
import { backtest, catchesEverydayWork, type PastCalls } from '../../guards/history/backtest.ts';
import { replayer } from '../../guards/history/replay-many.ts';
import { requiredPieces } from '../../guards/literals.ts';
import { findOverlaps } from '../../guards/overlaps.ts';
import { isGuard, type Lesson } from '../../lessons/lesson.ts';
import { OFTEN_MUTED } from '../../recall/mutes.ts';
import { type Checked, fault, warning } from './finding.ts';

/** A backtest reads every call, so it is kept for the guards that catch more than this share of them. */
const SUSPECT_SHARE = 0.05;

export function checkGuards(active: Lesson[], history: PastCalls, timesMuted: (id: string) => number): Checked {
  const guards = active.filter(isGuard);
  const replay = replayer(guards.length > 0 ? history.calls : []);
  const findings = guards.flatMap((guard) => {
    const isSuspect =
      replay(guard).length > SUSPECT_SHARE * history.calls.length || (!isPlainlyNarrow(guard) && catchesEverydayWork(guard));
    const result = isSuspect ? backtest(guard, history) : undefined;
    if (!result?.tooBroad) return [];

    return (stopsCalls(guard) ? fault : warning)(
      `${guard.id} is too broad (${describeTriggers(guard)}): ${whyTooBroad(result)}.`,
      `Narrow its pattern, or add --unless, with "clawlike edit ${shellWord(guard.id)}".`,
    );
  });
  const tried = guards.length > 0 ? `, tried on everyday calls and ${count(history.calls.length, 'past call')}` : '';
  const failing = guards.flatMap((guard) =>
    describeFailures(failingExamples(guard)).map((failed) =>
      fault(
        `${guard.id} fails an example: ${failed}.`,
        `Mend the guard or the example with "clawlike edit ${shellWord(guard.id)}".`,
      ),
    ),
  );
  const overlaps = findOverlaps(guards).map((overlap) =>
    (overlap.kind === 'conflict' ? fault : warning)(`${describeOverlap(overlap)}.`, 'Keep one of them, with "clawlike review".'),
  );
  const muted = guards
    .filter(({ id }) => timesMuted(id) >= OFTEN_MUTED)
    .map(({ id }) => warning(`${id} has been muted ${count(timesMuted(id), 'time')}.`, narrowingHint(id)));
  return { detail: `${count(guards.length, 'guard')}${tried}`, findings: [...findings, ...failing, ...overlaps, ...muted] };
}

/** One or two patterns that each spell out a name cannot match most programs or files. */
function isPlainlyNarrow(guard: Lesson): boolean {
  const ways = [...requiredPieces(guard, 'bash'), ...requiredPieces(guard, 'other')];
  return (
    guard.tools.length === 0 &&
    !guard.guards.some(({ tool }) => tool) &&
    ways.length <= 2 &&
    ways.every((pieces) => pieces.some((piece) => piece.length > 2))
  );
}
