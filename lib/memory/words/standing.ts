import type { Standing } from '../../lessons/standing.ts';

const PROGRESS = { published: 'published', 'in-review': 'in review', unpublished: 'unpublished', conflict: 'in conflict' };
const FROM = { checkout: 'this checkout', 'default-branch': 'the default branch', journal: 'the journal' };

/** Such as "unpublished, from the journal". Empty for a lesson that git has nothing to do with. */
export function describeStanding({ progress, from }: Standing): string {
  return progress && from ? `${PROGRESS[progress]}, from ${FROM[from]}` : '';
}

/** The same for a table, where the checkout goes without saying. */
export function standingCell({ progress, from }: Standing): string {
  return progress ? `${PROGRESS[progress]}${from === 'checkout' ? '' : ` (${from?.replace('-', ' ')})`}` : '-';
}
