import type { TranscriptEvent } from '../../recording/transcripts.ts';
import type { ToolUse } from '../../sessions/tool-use.ts';

// What the readers of all hosts make a transcript's events with.

/** Redacts the text of a prompt. */
export type Clean = (text: string) => string;
export type Outcome = Extract<TranscriptEvent, { type: 'result' }>['outcome'];
/** As much of a `ToolUse` as a session keeps. */
export type PastUse = Pick<ToolUse, 'name' | 'command' | 'cwd' | 'paths'> & { background?: boolean };

/** A failed command as Claude Code words it, which is the form in which lessons know errors. */
export const exitError = (code: unknown, output: string): string => `Exit code ${code}\n${output}`;

/** A call for each use, so that every file of a patch is in the session. `resultsOf` answers them all. */
export function callsOf(at: string, id: string, uses: PastUse[], subject: string = ''): TranscriptEvent[] {
  return uses.map(({ name, command, cwd, paths, background }, index) => ({
    type: 'call',
    at,
    id: `${id}/${index}`,
    tool: name,
    subject: command ?? (subject || (paths[0] ?? '')),
    cwd,
    ownFolder: true,
    background,
  }));
}

export function resultsOf(at: string, id: string, calls: number, outcome: Outcome, text: string): TranscriptEvent[] {
  return Array.from({ length: calls }, (_, index) => ({ type: 'result', at, id: `${id}/${index}`, outcome, text }));
}
