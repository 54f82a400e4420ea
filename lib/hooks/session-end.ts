import { onSessionEnd } from '../events/session-end.ts';
import { runHook } from './run.ts';

export const main = (): Promise<void> => runHook('session-end', onSessionEnd);
