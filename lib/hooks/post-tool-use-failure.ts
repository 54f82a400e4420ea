import { onToolFailure } from '../events/tool-failure.ts';
import { runHook } from './run.ts';

export const main = (): Promise<void> => runHook('tool-failure', onToolFailure);
