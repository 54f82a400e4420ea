import { isWriteRefused, messageOf } from '../../base/errors.ts';
import { remove, stat } from '../../base/files.ts';
import { count } from '../../base/text.ts';
import { sleep } from '../../base/wait.ts';
import { logError } from '../../project/log.ts';
import type { Project } from '../../project/project.ts';
import { readSessionText } from '../../sessions/store.ts';
import { encodeSegment, type Source } from './encode.ts';
import { closeAll, indexFolder, keepOnly, openSegments, withIndexLock, writeSegment } from './folder.ts';
import { listSessions } from './listing.ts';
import { coverageOf, type Listing, SEGMENT_SIZE, type SegmentUse, toRetire } from './plan.ts';
import { DamagedSegment, segmentInMemory } from './segment.ts';

export type Notify = (message: string) => void;

export interface Snapshot {
  listing: Listing;
  usages: SegmentUse[];
}

/** The worker merges early, so that a search seldom has to. */
const MAX_SMALL = { worker: 6, search: 24 };
const LOCK_WAIT_MS = 120_000;
/** So few sessions are sooner indexed in memory than waited for. */
const FEW_SESSIONS = 50;
const MANY_SESSIONS = 500;

/** Brings the index up to date with the session files. A read-only cache is left as it is. */
export async function updateIndex(project: Project): Promise<void> {
  const notify: Notify = (message) => logError(project, 'search', message);
  try {
    await withIndexLock(indexFolder(project), () => write(project, MAX_SMALL.worker, [], notify), LOCK_WAIT_MS);
  } catch (error) {
    if (!isWriteRefused(error)) throw error;
  }
}

/**
 * Deletes every segment that holds or once held one of the sessions. Remove their files first, or they are indexed again.
 * The other sessions in those segments come back with the next update or search.
 */
export async function dropFromIndex(project: Project, ids: string[]): Promise<void> {
  const folder = indexFolder(project);
  const dropped = new Set(ids);
  const drop = (): void => {
    const segments = openSegments(folder);
    closeAll(segments);
    const clean = segments.filter(({ header }) => !header.ids.some((id) => dropped.has(id))).map(({ path }) => path);
    if (stat(folder)?.isDirectory()) keepOnly(folder, clean);
  };
  if (stat(folder) ?? stat(`${folder}.lock`)) await withIndexLock(folder, drop, LOCK_WAIT_MS);
}

/** Runs `read` on an index of the sessions as they are now, again if it meets a damaged segment. */
export async function withIndex<T>(project: Project, notify: Notify, read: (snapshot: Snapshot) => T): Promise<T> {
  const damaged: string[] = [];
  for (;;) {
    const snapshot = await currentSnapshot(project, damaged, notify);
    try {
      return read(snapshot);
    } catch (error) {
      if (!(error instanceof DamagedSegment) || damaged.includes(error.path)) throw error;
      damaged.push(error.path);
    } finally {
      closeAll(snapshot.usages.map(({ segment }) => segment));
    }
  }
}

async function currentSnapshot(project: Project, damaged: string[], notify: Notify): Promise<Snapshot> {
  const folder = indexFolder(project);
  const listing = listSessions(project);
  const found = openSegments(folder, damaged);
  const { usages, missing } = coverageOf(found, listing);
  if (missing.length === 0 && toRetire(usages, MAX_SMALL.search).length === 0) return { listing, usages };
  closeAll(found);
  if (missing.length >= MANY_SESSIONS) notify(`Indexing ${count(missing.length, 'session')}.`);
  const few = missing.length <= FEW_SESSIONS;
  try {
    // A listing made before a long wait could lack sessions that the other writer has indexed.
    await withIndexLock(
      folder,
      () => write(project, MAX_SMALL.search, damaged, notify, few ? listing : undefined),
      few ? 0 : LOCK_WAIT_MS,
    );
  } catch (error) {
    if (!few) notify(`The index cannot be saved, so searches are slow: ${messageOf(error)}`);
  }
  const segments = openSegments(folder, damaged);
  for (const bytes of encodeAll(listing, coverageOf(segments, listing).missing, notify)) segments.push(segmentInMemory(bytes));
  return { listing, usages: coverageOf(segments, listing).usages };
}

/** New segments are in place before old ones go, so a writer can be killed at any point. */
async function write(
  project: Project,
  maxSmall: number,
  damaged: string[],
  notify: Notify,
  listing = listSessions(project),
): Promise<void> {
  const folder = indexFolder(project);
  const segments = openSegments(folder, damaged);
  closeAll(segments);
  if (stat(folder)?.isFile()) remove(folder);
  const { usages, missing } = coverageOf(segments, listing);
  const retired = toRetire(usages, maxSmall);
  const kept = usages.filter((usage) => !retired.includes(usage)).map(({ segment }) => segment.path);
  const displaced = retired.flatMap(({ numbers }) => [...numbers].filter((number) => number !== -1));
  for (const bytes of encodeAll(listing, [...displaced, ...missing], notify)) {
    kept.push(writeSegment(folder, bytes));
    // Lets the lock's heartbeat run.
    await sleep(0);
  }
  if (stat(folder)) keepOnly(folder, kept);
}

/** The stamps were taken before the files are read, so a file that changes meanwhile is indexed again next time. */
function* encodeAll({ files, stamps }: Listing, numbers: number[], notify: Notify): Generator<Buffer> {
  let sources: Source[] = [];
  let size = 0;
  for (const number of numbers) {
    const file = files[number];
    if (!file) continue;
    try {
      const text = readSessionText(file);
      sources.push({ id: file.id, stamp: stamps[number] ?? 0, modified: stat(file.path)?.mtimeMs ?? 0, text });
      size += text.length;
    } catch (error) {
      notify(messageOf(error));
    }
    if (size < SEGMENT_SIZE) continue;
    yield encodeSegment(sources);
    [sources, size] = [[], 0];
  }
  if (sources.length > 0) yield encodeSegment(sources);
}
