import { join } from 'node:path';
import * as z from 'zod/mini';
import { runChild } from '../../base/child.ts';
import { readState } from '../../base/files.ts';
import { parseJson } from '../../base/json.ts';
import { clip, oneLine } from '../../base/text.ts';

const HookFile = z.object({
  hooks: z.record(z.string(), z.array(z.object({ hooks: z.array(z.object({ command: z.string() })) }))),
});
const Output = z.object({
  systemMessage: z.optional(z.string()),
  hookSpecificOutput: z.optional(z.object({ additionalContext: z.optional(z.string()) })),
});

export type HookResult = { ok: true; context: string } | { ok: false; cause: string };

/** The first run of a copy may have to bundle it. */
const DEADLINE_SECS = 60;

/** The commands that a copy of the package lists for each event. */
export function hookCommands(copy: string): Map<string, string[]> {
  const { hooks = {} } = HookFile.safeParse(readState(join(copy, 'hooks/hooks.json'))).data ?? {};
  return new Map(
    Object.entries(hooks).map(([event, groups]) => [event, groups.flatMap((group) => group.hooks.map(({ command }) => command))]),
  );
}

/** Runs an event's first command as the host would, for a session in `folder`. */
export async function fireHook(copy: string, event: string, session: string, folder: string): Promise<HookResult> {
  const command = hookCommands(copy).get(event)?.[0];
  if (!command) return { ok: false, cause: `${copy}/hooks/hooks.json is missing, or lists no ${event} hook` };
  const { CLAWLIKE_PACKAGE: _ownCopy, ...inherited } = process.env;
  const { code, stdout, stderr, timedOut } = await runChild('/bin/sh', ['-c', command], {
    cwd: folder,
    env: { ...inherited, CLAUDE_PLUGIN_ROOT: copy, CLAUDE_PROJECT_DIR: folder },
    input: JSON.stringify({ session_id: session, cwd: folder, hook_event_name: event }),
    timeoutMs: DEADLINE_SECS * 1000,
  });
  if (timedOut) return { ok: false, cause: `it did not answer in ${DEADLINE_SECS} s` };
  const said = clip(oneLine(/^\w*Error\b.*/m.exec(stderr)?.[0] ?? stderr), 300);
  if (code !== 0) return { ok: false, cause: `it exited with code ${code}${said && `: ${said}`}` };
  const output = Output.safeParse(parseJson(stdout.trim() || '{}')).data;
  if (!output) return { ok: false, cause: `it printed something other than JSON: ${clip(oneLine(stdout), 120)}` };
  const context = output.hookSpecificOutput?.additionalContext;
  const complaint = said || output.systemMessage;
  return complaint && !context ? { ok: false, cause: complaint } : { ok: true, context: context ?? '' };
}
