/** Most events need none of it, and setting it up takes milliseconds. */
export const rareWork = (): typeof import('../events/rare-work.ts') => require('../events/rare-work.ts');
