import { stringOf } from '../../base/json.ts';
import { timestamp } from '../../base/text.ts';
import type { RanOn } from '../../model/provider.ts';
import type { TranscriptEvent, TranscriptReader, Transcripts } from '../../recording/transcripts.ts';
import type { SessionRef } from '../../sessions/session-ref.ts';
import { branchAt } from './branch-at.ts';
import type { Clean } from './events.ts';
import { readJsonLines } from './json-lines.ts';
import { type Entry, fingerprintUpTo, latestOffset, revisionOfFile } from './transcript-file.ts';

/** Where a reading stands. A format adds what it must remember from one line to the next, which has to survive JSON. */
export interface Reading {
  path: string;
  /** Where the line that is being read starts, and where the next does. */
  lineStart: number;
  offset: number;
  /** The latest `timestamp` of an entry. */
  at: string;
  /** The session's folder. */
  cwd?: string;
  branch?: string;
  ranOn?: Partial<RanOn>;
}

export interface LineFormat<Own> {
  start(session: SessionRef): Own;
  read(entry: Entry, state: Reading & Own, clean: Clean): TranscriptEvent[];
}

/** The reading half of `Transcripts`, for a host that appends a line of JSON for each thing that happens. */
export function lineTranscripts<Own>(format: LineFormat<Own>): Pick<Transcripts, 'revision' | 'read' | 'readLatest'> {
  const from = (session: SessionRef, offset: number): TranscriptReader =>
    readerOf(format, { path: session.transcript ?? '', lineStart: offset, offset, at: '', ...format.start(session) }, false);
  return {
    revision: revisionOfFile,
    read(session, cursor) {
      const [path, known] = [session.transcript ?? '', cursor as { state: Reading & Own; print: string } | undefined];
      const holds = known !== undefined && known.print === fingerprintUpTo(path, known.state.offset);
      return holds ? readerOf(format, { ...known.state, path }, true) : from(session, 0);
    },
    readLatest: (session, position) => from(session, position ?? latestOffset(session.transcript ?? '')),
  };
}

function readerOf<Own>(format: LineFormat<Own>, state: Reading & Own, isResumed: boolean): TranscriptReader {
  const { path } = state;
  function* events(clean: Clean, until: number = Infinity): Generator<TranscriptEvent> {
    for (const line of readJsonLines(path, state.offset)) {
      if (state.offset >= until) break;
      [state.lineStart, state.offset] = [state.offset, line.end];
      if (line.lost) yield { type: 'gap', at: state.at };
      for (const entry of line.values) {
        const time = Date.parse(stringOf(entry.timestamp));
        if (!Number.isNaN(time)) state.at = timestamp(time);
        yield* format.read(entry, state, clean);
      }
    }
  }
  return {
    isResumed,
    skipTo(position) {
      for (const _ of events((text) => text, position));
    },
    events: (clean) => events(clean),
    position: () => state.offset,
    queued: () => [],
    branch: () => branchAt(state.cwd, Date.parse(state.at)) ?? state.branch,
    ranOn: () => state.ranOn,
    cursor: () => ({ state, print: fingerprintUpTo(path, state.offset) }),
  };
}
