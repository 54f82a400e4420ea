import { count, shellWord } from '../../base/text.ts';
import { backtest, catchesEverydayWork, type PastCalls } from '../../guards/backtest.ts';
import { describeBacktest, describeTriggers } from '../../guards/describe.ts';
import { requiredPieces } from '../../guards/literals.ts';
import { replayer } from '../../guards/replay-many.ts';
import { isGuard, type Lesson } from '../../lessons/lesson.ts';
import { type Checked, fault, warning } from './finding.ts';

/** A backtest reads every call, so it is kept for the guards that catch more than this share of them. */
const SUSPECT_SHARE = 0.05;

export function checkGuards(active: Lesson[], history: PastCalls): Checked {
  const guards = active.filter(isGuard);
  const replay = replayer(guards.length > 0 ? history.calls : []);
  const findings = guards.flatMap((guard) => {
    const isSuspect =
      replay(guard).length > SUSPECT_SHARE * history.calls.length || (!isPlainlyNarrow(guard) && catchesEverydayWork(guard));
    const result = isSuspect ? backtest(guard, history) : undefined;
    if (!result?.tooBroad) return [];
    const evidence = result.fired > 0 ? describeBacktest(result) : 'it matches most everyday calls';
    return (guard.action === 'warn' ? warning : fault)(
      `${guard.id} is too broad (${describeTriggers(guard)}): ${evidence}.`,
      `Narrow its pattern, or add --unless, with "clawlike edit ${shellWord(guard.id)}".`,
    );
  });
  const tried = guards.length > 0 ? `, tried on everyday calls and ${count(history.calls.length, 'past call')}` : '';
  return { detail: `${count(guards.length, 'guard')}${tried}`, findings };
}

/** One or two patterns that each spell out a name cannot match most programs or files. */
function isPlainlyNarrow(guard: Lesson): boolean {
  const ways = [...requiredPieces(guard, 'bash'), ...requiredPieces(guard, 'other')];
  return guard.tools.length === 0 && ways.length <= 2 && ways.every((pieces) => pieces.some((piece) => piece.length > 2));
}
