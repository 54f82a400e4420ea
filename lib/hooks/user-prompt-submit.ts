import { onPrompt } from '../events/prompt.ts';
import { runHook } from './run.ts';

export const main = (): Promise<void> => runHook('prompt', onPrompt);
