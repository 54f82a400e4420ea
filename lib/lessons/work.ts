import { uptime } from '../base/wait.ts';

// A host lets a call through when its hook times out, so matching has a budget that ends well before that.

/** A regular expression's size times the length of the text. This much takes a few seconds at worst. */
const MAX_STEPS = 50_000_000;

class TooMuchWork extends Error {}

let deadline = Number.POSITIVE_INFINITY;

/** Ends the work of `withinBudget` if its time is up, or if the next step is too large to start. */
export function spend(steps: number): void {
  if (steps > MAX_STEPS || uptime() > deadline) throw new TooMuchWork();
}

/** The result of `work`, or `undecided` if it would not be done by `until`, a time of `uptime()`. */
export function withinBudget<T>(until: number, work: () => T): T | 'undecided' {
  const outer = deadline;
  deadline = Math.min(outer, until);
  try {
    return work();
  } catch (error) {
    if (error instanceof TooMuchWork) return 'undecided';
    throw error;
  } finally {
    deadline = outer;
  }
}
