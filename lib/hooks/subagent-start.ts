import { onSubagentStart } from '../events/subagent-start.ts';
import { runHook } from './run.ts';

export const main = (): Promise<void> => runHook('subagent-start', onSubagentStart);
