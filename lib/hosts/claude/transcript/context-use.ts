import { stat } from '../../../base/files.ts';
import { isRecord } from '../../../base/json.ts';
import { MEGABYTE } from '../../../base/units.ts';
import { readJsonLines } from './json-lines.ts';

/** The last reply is usually near the end, unless a large tool result follows it. */
const LOOK_BACKS = [48 * 1024, MEGABYTE, 8 * MEGABYTE];
const USAGE = ['input_tokens', 'cache_creation_input_tokens', 'cache_read_input_tokens', 'output_tokens'];
const [USUAL_WINDOW, LARGE_WINDOW] = [200_000, 1_000_000];

/** The tokens in the context window at the last reply, by the API's own count. */
export function contextTokens(transcript: string): number {
  const stats = stat(transcript);
  for (const back of stats?.isFile() ? LOOK_BACKS : []) {
    const start = Math.max(0, (stats?.size ?? 0) - back);
    let tokens: number | undefined;
    for (const line of readJsonLines(transcript, start)) for (const entry of line.values) tokens = tokensAt(entry) ?? tokens;
    if (tokens !== undefined || start === 0) return tokens ?? 0;
  }
  return 0;
}

/** Older clients never say how large the window is. */
export function assumedWindow(tokens: number): number {
  return tokens > USUAL_WINDOW ? LARGE_WINDOW : USUAL_WINDOW;
}

function tokensAt(entry: Record<string, unknown>): number | undefined {
  if (entry.isSidechain) return undefined;
  if (entry.subtype === 'compact_boundary') return 0;
  const usage = entry.type === 'assistant' && isRecord(entry.message) ? entry.message.usage : undefined;
  return (isRecord(usage) && USAGE.reduce((sum, key) => sum + (Number(usage[key]) || 0), 0)) || undefined;
}
