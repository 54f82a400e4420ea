import type { RecapEntry } from '../envelope/recap.ts';
import { currentBranch, renderRecap, toRecapEntry, withNewer } from '../envelope/recap.ts';
import { SETTINGS } from '../project/settings-schema.ts';
import type { SessionEntry } from '../sessions/catalog.ts';
import { loadCatalog } from '../sessions/catalog.ts';
import { findSession } from '../sessions/find.ts';
import type { Session } from '../sessions/session-file.ts';
import { readSession } from '../sessions/store.ts';
import { summariseEnding } from '../worker/ending.ts';
import { listEnding } from '../worker/queue.ts';
import type { Memory } from './open.ts';

/** What is known of every session without reading its turns, the latest first. */
export const listSessionEntries = ({ project }: Memory): SessionEntry[] => loadCatalog(project);

/** By id, by a prefix that only one id has, or by a path as `search` gives it. */
export function showSession({ project }: Memory, typed: string): Session & { path: string } {
  const file = findSession(project, typed);
  return { ...readSession(file), path: file.path };
}

/** Recent summaries as a new session gets them, in at most `maxLength` characters with the closing line end. */
export function recapSince(
  { project, settings }: Memory,
  since: number,
  maxLength?: number,
): { text: string; shown: RecapEntry[] } {
  const ending = summariseEnding(project, listEnding(project));
  const summarised = loadCatalog(project).filter(({ summary }) => summary !== '');
  const isRecent = ({ ended }: { ended: string }): boolean => (Date.parse(ended) || 0) >= since;
  const entries = withNewer(summarised.filter(isRecent).map(toRecapEntry), ending.filter(isRecent));
  const length = maxLength ?? (settings['recap.maxLength'] || SETTINGS['recap.maxLength'].fallback);
  return renderRecap(entries, currentBranch(project), Math.max(1, length - 1));
}
