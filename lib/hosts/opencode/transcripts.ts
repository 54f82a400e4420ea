import { stringOf } from '../../base/json.ts';
import { timestamp } from '../../base/text.ts';
import type { RanOn } from '../../model/provider.ts';
import type { PastTranscript, TranscriptEvent, TranscriptReader, Transcripts } from '../../recording/transcripts.ts';
import { type SessionRef, safeSessionId } from '../../sessions/session-ref.ts';
import { branchAt } from '../common/branch-at.ts';
import { databasePath, query, type Row } from './database.ts';
import { PARTS, PROMPT_TIMES, REVISION, SESSIONS, SUBAGENTS, TOKENS } from './queries.ts';
import { readPart } from './read.ts';

// A session's `transcript` is the path of the database.

interface Cursor {
  position: number;
  /** The latest prompts that have been read. /undo deletes one, and all that came after. */
  prompts: string[];
  folder?: string;
  ranOn?: RanOn;
}

const USUAL_WINDOW = 200_000;
const [RECENT_PROMPTS, LAST_FEW] = [200, 5];

const ask = ({ id, transcript }: SessionRef, sql: string, ...values: number[]): Row[] => query(transcript, sql, id, ...values);

function readerOf(session: SessionRef, state: Cursor, isResumed: boolean): TranscriptReader {
  function* rewinds(): Generator<TranscriptEvent> {
    const kept = new Set(state.prompts.length > 0 ? ask(session, PROMPT_TIMES).map(({ created }) => String(created)) : []);
    const first = state.prompts.findIndex((prompt) => !kept.has(prompt));
    const [message] = first === -1 ? [] : state.prompts.splice(first);
    if (message) yield { type: 'rewind', at: timestamp(state.position), message };
  }
  return {
    isResumed,
    skipTo(position) {
      state.position = Math.max(state.position, Math.min(position, Number.MAX_SAFE_INTEGER));
    },
    *events(clean) {
      yield* rewinds();
      for (const row of ask(session, PARTS, state.position)) {
        [state.position, state.folder] = [Number(row.position), stringOf(row.directory)];
        if (row.service && !row.isSummary) state.ranOn = { service: stringOf(row.service), model: stringOf(row.model) };
        for (const event of readPart(row, clean)) {
          if (event.type === 'prompt' && event.message) state.prompts = [...state.prompts, event.message].slice(-RECENT_PROMPTS);
          yield event;
        }
      }
    },
    position: () => state.position,
    queued: () => [],
    branch: () => branchAt(state.folder, state.position),
    ranOn: () => state.ranOn,
    cursor: () => state,
  };
}

function list(since: number): PastTranscript[] {
  const transcript = databasePath();
  try {
    return query(transcript, SESSIONS, since).map(({ id, directory, changed }) => ({
      host: 'opencode',
      id: safeSessionId(stringOf(id)),
      transcript,
      cwd: stringOf(directory),
      changed: Number(changed),
    }));
  } catch {
    // The other agents' sessions can still be listed, and `doctor` says what is wrong with these.
    return [];
  }
}

export const transcripts: Transcripts = {
  list,
  describe: () => undefined,
  revision(session) {
    const [{ position, changed } = {}] = ask(session, REVISION);
    return changed ? { position: Number(position), changed: Math.max(Number(changed), Number(position)) } : undefined;
  },
  read: (session, cursor) =>
    readerOf(session, { position: 0, prompts: [], ...(cursor as Cursor | undefined) }, cursor !== undefined),
  readLatest(session, position) {
    const from = position ?? Number(ask(session, PROMPT_TIMES).at(-LAST_FEW)?.position ?? 1) - 1;
    return readerOf(session, { position: from, prompts: [] }, false);
  },
  subagents: (session) => ask(session, SUBAGENTS).map(({ id }) => ({ ...session, id: stringOf(id) })),
  contextUse: (session) => ({ tokens: Number(ask(session, TOKENS)[0]?.tokens) || 0, window: USUAL_WINDOW }),
};
