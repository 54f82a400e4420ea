import { loadEnvelope } from '../context/load-envelope.ts';
import { addContext } from '../host/output.ts';
import { runHook } from './run.ts';

const slot = Number(process.argv[2] ?? 1);

runHook('SubagentStart', async ({ project, settings, injected }) => {
  const part = (await loadEnvelope(project, settings, 'subagent')).parts[slot - 1];
  return addContext('SubagentStart', part && injected('envelope', [], part));
});
