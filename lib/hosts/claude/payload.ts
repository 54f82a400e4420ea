import { readFileSync } from 'node:fs';
import { isRecord, parseObject } from '../../base/json.ts';
import { fingerprint } from '../../base/text.ts';

// Checked by hand, unlike other input: setting zod up would be a quarter of what a hook adds to Node's own start.
const TEXTS = [
  'hook_event_name',
  'cwd',
  'transcript_path',
  'source',
  'agent_id',
  'prompt',
  'tool_name',
  'error',
  'last_assistant_message',
] as const;
const FLAGS = ['is_interrupt', 'stop_hook_active'] as const;

/** Only the session id is required, and a field of the wrong type counts as absent: clients differ. */
export type Payload = Partial<Record<(typeof TEXTS)[number], string> & Record<(typeof FLAGS)[number], boolean>> & {
  session_id: string;
  tool_input: unknown;
  context_window_size: number | undefined;
};

/** The hook's input, or `undefined` if it is not Claude Code's payload for `event`. */
export function readPayload(event: string): Payload | undefined {
  const input = readInput();
  if (typeof input.session_id !== 'string' || input.session_id === '' || (input.hook_event_name ?? event) !== event)
    return undefined;
  const ofType = (names: readonly string[], type: string): object =>
    Object.fromEntries(names.filter((name) => typeof input[name] === type).map((name) => [name, input[name]]));
  return {
    ...ofType(TEXTS, 'string'),
    ...ofType(FLAGS, 'boolean'),
    session_id: safeSessionId(input.session_id),
    tool_input: input.tool_input,
    context_window_size: (isRecord(input.context_window) && Number(input.context_window.context_window_size)) || undefined,
  };
}

function readInput(): Record<string, unknown> {
  try {
    return parseObject(readFileSync(0, 'utf8')) ?? {};
  } catch {
    return {};
  }
}

/** A session id names files, so an odd one is mapped to a plain one. */
export function safeSessionId(id: string): string {
  if (/^[A-Za-z0-9][\w-]{0,99}$/.test(id)) return id;
  const slug = id.replace(/[^A-Za-z0-9]+/g, '-').replace(/^-|-$/g, '');
  return `${slug.slice(0, 40) || 'session'}-${fingerprint(id).slice(0, 8)}`;
}
