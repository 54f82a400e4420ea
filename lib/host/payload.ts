import { readFileSync } from 'node:fs';
import * as z from 'zod/mini';
import { fingerprint } from '../base/text.ts';

const optional = <T extends z.ZodMiniType>(schema: T): z.ZodMiniCatch<z.ZodMiniOptional<T>> =>
  z.catch(z.optional(schema), undefined);

/** Only the session id is required, and a field of the wrong type counts as absent: clients differ. */
const Payload = z.object({
  session_id: z.pipe(z.string().check(z.minLength(1)), z.transform(safeSessionId)),
  hook_event_name: optional(z.string()),
  cwd: optional(z.string()),
  transcript_path: optional(z.string()),
  source: optional(z.string()),
  agent_id: optional(z.string()),
  agent_type: optional(z.string()),
  prompt: optional(z.string()),
  tool_name: optional(z.string()),
  tool_input: optional(z.unknown()),
  error: optional(z.string()),
  is_interrupt: optional(z.boolean()),
  context_window: optional(z.object({ context_window_size: z.number() })),
  stop_hook_active: optional(z.boolean()),
  last_assistant_message: optional(z.string()),
});

export type Payload = z.infer<typeof Payload>;

/** The hook's input, or `undefined` if it is not Claude Code's payload for `event`. */
export function readPayload(event: string): Payload | undefined {
  try {
    const payload = Payload.parse(JSON.parse(readFileSync(0, 'utf8')));
    return (payload.hook_event_name ?? event) === event ? payload : undefined;
  } catch {
    return undefined;
  }
}

/** A session id names files, so an odd one is mapped to a plain one. */
export function safeSessionId(id: string): string {
  if (/^[A-Za-z0-9][\w-]{0,99}$/.test(id)) return id;
  return `${
    id
      .replace(/[^A-Za-z0-9]+/g, '-')
      .replace(/^-|-$/g, '')
      .slice(0, 40) || 'session'
  }-${fingerprint(id).slice(0, 8)}`;
}
