import { loadEnvelope } from '../envelope/load-envelope.ts';
import type { Handler } from './handle.ts';

export const onSubagentStart: Handler<'subagent-start'> = async (_event, { project, settings, delivery, part, injected }) => {
  const { parts } = await loadEnvelope(project, settings, delivery, 'subagent');
  if (part === 1) injected('envelope', [], parts.join(''));
  return { context: parts[part - 1] };
};
