import { loadEnvelope } from '../context/load-envelope.ts';
import { addContext } from '../host/output.ts';
import { runHook } from './run.ts';

const slot = Number(process.argv[2] ?? 1);

runHook('SubagentStart', ({ project, settings }) =>
  addContext('SubagentStart', loadEnvelope(project, settings, 'subagent').parts[slot - 1]),
);
