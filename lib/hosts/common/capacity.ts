import type { Capacity } from '../../envelope/delivery.ts';

/** For a host that takes the whole envelope from one hook. It is as much as Claude Code's slots carry together. */
export const IN_ONE_PART: Capacity = { partLength: 140_000, slots: { session: 1, subagent: 1 } };
