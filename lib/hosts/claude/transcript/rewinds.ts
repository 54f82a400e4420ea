import type { Entry } from '../../common/transcript-file.ts';
import { isAtLeast } from '../version.ts';

// A rewind leaves no marker. The abandoned entries stay, and the next prompt descends from an entry that came before them.

export interface RewindState {
  /** For an entry that led up to a prompt, that prompt. Another prompt that descends from the entry has replaced it. */
  forks: Record<string, string>;
  /** The chain of entries since the agent or the user last spoke. */
  run: string[];
  /** Some entry has named a parent, so that one which names none starts the conversation. */
  isLinked?: boolean;
}

/** `aside`: a tool's result, or what else hangs off an earlier entry without saying where the conversation goes on. */
export type Step = 'prompt' | 'reply' | 'aside' | 'other';

const START = 'start';
const MAX_RUN = 4;
/** Enough for the 200 prompts whose ids a draft keeps. */
const MAX_FORKS = 1_000;

export const noRewinds = (): RewindState => ({ forks: {}, run: [] });

/** The mark keeps the keys in the order in which they were added. */
const keyOf = (uuid: string): string => `#${uuid.slice(0, 18)}`;

/** Takes in one entry. For a prompt that follows a rewind, returns the id of the first prompt that was abandoned. */
export function followChain(state: RewindState, entry: Entry, step: Step): string | undefined {
  const { uuid, parentUuid } = entry;
  if (typeof uuid !== 'string') return undefined;
  // A compaction starts a new chain, in which some earlier entries are used again.
  if (entry.subtype === 'compact_boundary' || entry.isCompactSummary) Object.assign(state, noRewinds());
  const [id, parent] = [keyOf(uuid), typeof parentUuid === 'string' ? keyOf(parentUuid) : START];
  state.isLinked ||= parent !== START;
  const run = step === 'reply' || step === 'aside' ? [] : state.run.at(-1) === parent ? state.run : [parent];
  state.run = step === 'prompt' ? [id] : [...run.slice(1 - MAX_RUN), id];

  // Before 2.0, a cleared conversation began again in the same file.
  const restarts = step === 'prompt' && parentUuid === null && state.isLinked && isAtLeast(String(entry.version), '2.0.0');
  const replaced = parent !== START || restarts ? state.forks[parent] : undefined;
  if (step === 'other' && replaced) state.forks[id] = replaced;
  if (step !== 'prompt') return undefined;
  for (const before of run) state.forks[before] ??= uuid;
  const keys = Object.keys(state.forks);
  for (const old of keys.slice(0, -MAX_FORKS)) delete state.forks[old];
  return replaced;
}
