import { failure } from '../../base/errors.ts';
import { count } from '../../base/text.ts';
import type { Memory } from '../../memory/open.ts';
import { confirm } from '../confirm.ts';
import type { Line } from '../print.ts';

// What `purge` and `redact` share: both rewrite history.

export const BEYOND_REACH =
  "It cannot take back what other clones have already fetched, or what a git host keeps of replaced commits. The agent's own transcripts stay too. Revoke any secret that was there.";

/** An agent has no terminal to be asked on, so it must pass `--yes`. */
export async function requireYes(
  { actor }: Memory,
  yes: boolean | undefined,
  question: string,
  otherwise: string,
): Promise<void> {
  if (!yes && (actor.by === 'agent' || !(await confirm(`${question} This cannot be undone.`))))
    throw failure(`${otherwise} Answer yes, or pass --yes.`);
}

export const describeObjectsLeft = (amount: number): Line =>
  amount > 0 &&
  `Git still stores ${count(amount, 'old version')} among objects of yours. "git gc --prune=now" drops those that nothing refers to.`;
