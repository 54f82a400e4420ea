import { closeSync, openSync, readSync } from 'node:fs';
import { stat } from '../../../base/files.ts';
import { fingerprint } from '../../../base/text.ts';
import { MEGABYTE } from '../../../base/units.ts';
import type { TranscriptReader, Transcripts } from '../../../recording/transcripts.ts';
import { describeTranscript, listTranscripts } from './files.ts';
import { contextUse } from './latest.ts';
import { emptyQueue, undelivered } from './prompt-queue.ts';
import type { ReaderState } from './read.ts';
import { readTranscript, startReading } from './read.ts';

/** It holds only for the file that it was made with. */
interface FileCursor {
  state: ReaderState;
  print: string;
}

const SAMPLE = 4096;
const LATEST_BYTES = 2 * MEGABYTE;

/** Claude Code keeps each session in a file of JSON lines, so a position is a number of bytes. */
export const transcripts: Transcripts = {
  list: listTranscripts,
  describe: describeTranscript,
  revision({ transcript }) {
    const stats = transcript === undefined ? undefined : stat(transcript);
    return stats?.isFile() ? { position: stats.size, changed: stats.mtimeMs } : undefined;
  },
  read({ transcript = '' }, cursor) {
    const known = cursor as FileCursor | undefined;
    const holds = known !== undefined && known.print === printTranscript(transcript, known.state.offset);
    return readerOf(transcript, holds ? known.state : startReading(), holds);
  },
  readLatest({ transcript = '' }, position) {
    const offset = position ?? Math.max(0, (stat(transcript)?.size ?? 0) - LATEST_BYTES);
    return readerOf(transcript, startReading(offset), false);
  },
  contextUse: ({ transcript = '' }) => contextUse(transcript),
};

function readerOf(path: string, state: ReaderState, isResumed: boolean): TranscriptReader {
  return {
    isResumed,
    skipTo(position) {
      if (state.offset >= position) return;
      // Read all the same, so that an entry which the host writes again later is known as old.
      for (const _ of readTranscript(path, state, (text) => text, position));
      state.queue = emptyQueue();
    },
    events: (clean) => readTranscript(path, state, clean),
    position: () => state.offset,
    queued: () => undelivered(state.queue),
    branch: () => state.branch,
    cursor: (): FileCursor => ({ state, print: printTranscript(path, state.offset) }),
  };
}

/** Samples the start of the file and the bytes before `offset`. */
function printTranscript(path: string, offset: number): string {
  const file = openSync(path, 'r');
  try {
    const length = Math.min(SAMPLE, offset);
    const bytes = Buffer.alloc(2 * length);
    readSync(file, bytes, 0, length, 0);
    readSync(file, bytes, length, length, offset - length);
    return fingerprint(bytes.toString('latin1'));
  } finally {
    closeSync(file);
  }
}
