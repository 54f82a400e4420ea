import { isRecord } from '../../../base/json.ts';
import { findLatest } from '../../common/transcript-file.ts';

// What the last entries of a transcript say.

const USAGE = ['input_tokens', 'cache_creation_input_tokens', 'cache_read_input_tokens', 'output_tokens'];
const [USUAL_WINDOW, LARGE_WINDOW] = [200_000, 1_000_000];

/** The tokens are the API's own count. Older clients never say how large the window is. */
export function contextUse(transcript: string): { tokens: number; window: number } {
  const tokens = findLatest(transcript, tokensAt) ?? 0;
  return { tokens, window: tokens > USUAL_WINDOW ? LARGE_WINDOW : USUAL_WINDOW };
}

/** No payload or variable says which version is running. */
export function clientVersion(transcript: string): string | undefined {
  return findLatest(transcript, ({ version }) => (typeof version === 'string' && version) || undefined);
}

function tokensAt(entry: Record<string, unknown>): number | undefined {
  if (entry.isSidechain) return undefined;
  if (entry.subtype === 'compact_boundary') return 0;
  const usage = entry.type === 'assistant' && isRecord(entry.message) ? entry.message.usage : undefined;
  return (isRecord(usage) && USAGE.reduce((sum, key) => sum + (Number(usage[key]) || 0), 0)) || undefined;
}
