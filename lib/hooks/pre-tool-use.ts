import { onToolUse } from '../events/tool-use.ts';
import { runHook } from './run.ts';

export const main = (): Promise<void> => runHook('tool-use', onToolUse);
