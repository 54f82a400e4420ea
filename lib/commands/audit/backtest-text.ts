import { clip } from '../../base/text.ts';
import type { Backtest } from '../../guards/history/backtest.ts';
import { shortSessionId } from '../../sessions/session-ref.ts';
import { table } from '../table.ts';

export function exampleLines({ examples }: Backtest, indent: string): string[] {
  return table(
    examples.map(({ at, session, outcome, tool, subject }) => [
      at.slice(0, 10),
      shortSessionId(session),
      outcome,
      tool,
      clip(subject, 120),
    ]),
    indent,
  );
}
