import { onSessionStart } from '../events/session-start.ts';
import { runHook } from './run.ts';

export const main = (): Promise<void> => runHook('session-start', onSessionStart);
