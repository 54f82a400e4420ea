import { onTurnEnd } from '../events/turn-end.ts';
import { runHook } from './run.ts';

export const main = (): Promise<void> => runHook('turn-end', onTurnEnd);
