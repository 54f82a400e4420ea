import { listFolder } from '../../../base/files.ts';
import type { TranscriptReader, Transcripts } from '../../../recording/transcripts.ts';
import { fingerprintUpTo, latestOffset, revisionOfFile } from '../../common/transcript-file.ts';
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

/** Claude Code keeps each session in a file of JSON lines, so a position is a number of bytes. */
export const transcripts: Transcripts = {
  list: listTranscripts,
  describe: describeTranscript,
  revision: revisionOfFile,
  read({ transcript = '' }, cursor) {
    const known = cursor as FileCursor | undefined;
    const holds = known !== undefined && known.print === fingerprintUpTo(transcript, known.state.offset);
    return readerOf(transcript, holds ? known.state : startReading(), holds);
  },
  readLatest({ transcript = '' }, position) {
    const offset = position ?? latestOffset(transcript);
    return readerOf(transcript, startReading(offset), false);
  },
  subagents({ transcript = '', ...session }) {
    const folder = `${transcript.replace(/\.jsonl$/, '')}/subagents`;
    return listFolder(folder, '.jsonl').map((name) => ({ ...session, transcript: `${folder}/${name}` }));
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
    cursor: (): FileCursor => ({ state, print: fingerprintUpTo(path, state.offset) }),
  };
}
