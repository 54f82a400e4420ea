import { runProgram } from './run.ts';

/** An agent searches often and waits for it, so `search` has a bundle without the other commands. */
export const main = (): Promise<void> => runProgram({ 'Everyday:': { search: () => import('./look-up/search.ts') } });
