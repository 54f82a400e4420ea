import { loadEnvelope } from '../envelope/load-envelope.ts';
import { addContext } from '../hosts/claude/output.ts';
import { runHook } from './run.ts';

const slot = Number(process.argv[2] ?? 1);

runHook('SubagentStart', async ({ project, settings, injected }) => {
  const { parts } = await loadEnvelope(project, settings, 'subagent');
  if (slot === 1) injected('envelope', [], parts.join(''));
  return addContext('SubagentStart', parts[slot - 1]);
});
