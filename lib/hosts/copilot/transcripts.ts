import { join } from 'node:path';
import { listFolder } from '../../base/files.ts';
import { copilotHome } from '../../base/homes.ts';
import { recordOf, stringOf } from '../../base/json.ts';
import type { PastTranscript, Transcripts } from '../../recording/transcripts.ts';
import { lineTranscripts } from '../common/line-transcripts.ts';
import { changedSince, findLatest, firstEntry, pastFile } from '../common/transcript-file.ts';
import { eventsFormat, SUBAGENTS } from './read.ts';

const USUAL_WINDOW = 128_000;

const sessionsFolder = (): string => join(copilotHome(), 'session-state');
export const transcriptPath = (id: string): string => join(sessionsFolder(), id, 'events.jsonl');

function describe(path: string): PastTranscript | undefined {
  const { type, data } = firstEntry(path) ?? {};
  const { sessionId, context } = recordOf(data);
  if (type !== 'session.start' || !stringOf(sessionId)) return undefined;
  return pastFile('copilot', stringOf(sessionId), path, stringOf(recordOf(context).cwd) || undefined);
}

/** The id of a compaction that has taken the envelope, unless the session has been started again since. */
export function lastCompaction(transcript: string): string | undefined {
  const id = findLatest(transcript, ({ type, data, id, agentId }) => {
    if (type === 'session.start' || type === 'session.resume') return '';
    return type === 'session.compaction_complete' && !agentId && recordOf(data).success !== false ? stringOf(id) : undefined;
  });
  return id || undefined;
}

export const transcripts: Transcripts = {
  ...lineTranscripts(eventsFormat),
  list: (since) => changedSince(since, listFolder(sessionsFolder()).map(transcriptPath)).flatMap((path) => describe(path) ?? []),
  describe,
  subagents: (session) => [{ ...session, id: session.id + SUBAGENTS }],
  contextUse: ({ transcript = '' }) =>
    findLatest(transcript, ({ type, data, agentId }) => {
      if (agentId) return undefined;
      if (type === 'session.compaction_complete') return { tokens: 0, window: USUAL_WINDOW };
      const { inputTokens, outputTokens, maxPromptTokens } = recordOf(type === 'session.usage_record' && recordOf(data).usage);
      const tokens = Number(inputTokens) + (Number(outputTokens) || 0);
      return tokens ? { tokens, window: Number(maxPromptTokens) || USUAL_WINDOW } : undefined;
    }) ?? { tokens: 0, window: USUAL_WINDOW },
};
