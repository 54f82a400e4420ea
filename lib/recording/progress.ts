import { fingerprint, unique } from '../base/text.ts';
import { NO_DISK, readCall } from '../guards/call.ts';
import { wasStopped } from '../guards/history/replay.ts';
import {
  addDeeds,
  type Deed,
  deedsOf,
  mergeProgress,
  noProgress,
  type Progress,
  TICKS_A_SECOND,
  type Watch,
} from '../guards/progress.ts';
import { readCache, writeCache } from '../project/cache.ts';
import type { Project } from '../project/project.ts';
import type { SessionRef } from '../sessions/session-ref.ts';
import { useOfSubject } from '../sessions/tool-use.ts';
import type { TranscriptEvent, Transcripts } from './transcripts.ts';

// A session's progress, from the host's own transcripts. Each is read once: the cache has where reading stopped.

interface Reading {
  position: number;
  clock: number;
  progress: Progress;
  /** The calls that have no result yet. */
  open: { id: string; time: number; deeds: Deed[] }[];
}

interface Kept {
  needs: string[];
  readings: Record<string, Reading>;
}

export interface Onlooker extends Pick<Watch, 'isHere'> {
  session: SessionRef;
  cwd: string;
  /** The call that is about to run, if one is. */
  call?: string;
  /** The transcript is behind until it has changed after this time. */
  time?: number;
}

const MAX_OPEN = 50;
/** Claude Code writes its transcript about 100 ms behind. */
const [LAG_MS, POLL_MS] = [400, 20];
const BATCH_MS = 2000;

export function readProgress(project: Project, transcripts: Transcripts, onlooker: Onlooker, needs: string[]): Progress {
  const { session, call, time: now = 0 } = onlooker;
  const name = `progress/${session.id}` as const;
  const cached = readCache<Kept>(project, name);
  const knowsAll = cached && needs.every((need) => cached.needs.includes(need));
  const kept: Kept = knowsAll ? cached : { needs: unique([...(cached?.needs ?? []), ...needs]), readings: {} };
  const started = Date.now();
  let hasMoved = false;
  for (;;) {
    let changed = 0;
    for (const own of [session, ...(transcripts.subagents?.(session) ?? [])]) {
      const [key, revision] = [fingerprint(`${own.id} ${own.transcript}`), transcripts.revision(own)];
      const earlier = kept.readings[key];
      changed = Math.max(changed, revision?.changed ?? 0);
      if (!revision || revision.position === earlier?.position) continue;
      const reading =
        earlier && earlier.position < revision.position ? earlier : { position: 0, clock: 0, progress: noProgress(), open: [] };
      const reader = transcripts.readLatest(own, reading.position);
      for (const event of reader.events((text) => text)) follow(reading, event, own === session, onlooker, kept.needs);
      kept.readings[key] = { ...reading, position: reader.position() };
      hasMoved = true;
    }
    const open = Object.values(kept.readings).map((reading) => openBefore(reading, call));
    const hasCall = Object.values(kept.readings).some((reading) => reading.open.some(({ id }) => id === call));
    const isAwaited = open.flat().some(({ deeds }) => deeds.some(({ kind }) => kind === 'passed'));
    const isBehind = isAwaited || (call !== undefined && !hasCall && Date.now() - changed < LAG_MS);
    if (Date.now() - started < (changed < now ? BATCH_MS : isBehind ? LAG_MS : 0)) {
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, POLL_MS);
      continue;
    }
    if (hasMoved) writeCache(project, name, kept);
    const progress = mergeProgress(...Object.values(kept.readings).map((reading) => reading.progress));
    // An edit whose result is not written yet has most likely been made.
    for (const { deeds, time } of open.flat())
      addDeeds(
        progress,
        deeds.filter(({ kind }) => kind === 'changed' || kind === 'read'),
        time,
        'ok',
      );
    return progress;
  }
}

/** The calls of one message run in their order, so those after this one have not begun. */
function openBefore({ open }: Reading, call: string | undefined): Reading['open'] {
  const own = open.findIndex(({ id }) => id === call);
  return own === -1 ? open : open.slice(0, own);
}

function follow(reading: Reading, event: TranscriptEvent, isMain: boolean, { cwd, isHere }: Onlooker, needs: string[]): void {
  if (event.type !== 'prompt' && event.type !== 'call' && event.type !== 'result') return;
  const time = Math.max(reading.clock + 1, Math.floor((Date.parse(event.at) || 0) / 1000) * TICKS_A_SECOND);
  reading.clock = time;
  if (event.type === 'prompt' && isMain && !event.midTurn) {
    reading.progress.prompted[''] = time;
    reading.open = [];
  } else if (event.type === 'call') {
    const use = useOfSubject(event.tool, event.subject);
    const call = readCall({ ...use, paths: event.paths ?? use.paths }, event.cwd ?? cwd, []);
    // The result of a call in the background says only that it has started.
    const deeds = deedsOf(call, { needs: event.background ? [] : needs, isHere, disk: NO_DISK });
    reading.clock += call.shell.steps.length;
    if (reading.open.push({ id: event.id, time, deeds }) > MAX_OPEN) reading.open.shift();
  } else if (event.type === 'result') {
    const call = reading.open.find(({ id }) => id === event.id);
    reading.open = reading.open.filter((other) => other !== call);
    if (call && event.outcome !== 'rejected' && !(event.outcome === 'failed' && wasStopped(event.text)))
      addDeeds(reading.progress, call.deeds, call.time, event.outcome);
  }
}
