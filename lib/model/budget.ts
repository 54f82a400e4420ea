import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { readOwn } from '../base/files.ts';
import { cacheHome } from '../base/homes.ts';
import { withLock } from '../base/lock.ts';
import { timestamp } from '../base/text.ts';

// One line for each call, in a file for each day, over all repositories.
const dayFile = (): string => join(cacheHome(), 'calls', timestamp().slice(0, 10));

export function callsToday(): number {
  return (readOwn(dayFile()) ?? '').split('\n').length - 1;
}

/** Counts a call before it is made, so that a crash or a race cannot overspend. Throws if it cannot be counted. */
export function spendCall(dailyCalls: number, purpose: string): Promise<boolean> {
  return withLock(join(cacheHome(), 'calls', 'lock'), () => {
    if (callsToday() >= dailyCalls) return false;
    appendFileSync(dayFile(), `${timestamp()} ${purpose}\n`);
    return true;
  });
}

/** A command that works in batches leaves half of the day's remaining calls to the classifier. */
export const batchesAffordable = (dailyCalls: number, callsInBatch: number): number =>
  Math.ceil(Math.max(0, dailyCalls - callsToday()) / 2 / callsInBatch);
