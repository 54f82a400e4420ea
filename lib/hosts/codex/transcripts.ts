import { recordOf } from '../../base/json.ts';
import type { PastTranscript, Transcripts } from '../../recording/transcripts.ts';
import { lineTranscripts } from '../common/line-transcripts.ts';
import { changedSince, findLatest, pastFile } from '../common/transcript-file.ts';
import { rolloutFormat } from './read.ts';
import { type Head, listRollouts, readHead, timeOfId } from './rollouts.ts';

const USUAL_WINDOW = 258_400;

function described(paths: string[], isWanted: (head: Head) => boolean): PastTranscript[] {
  return paths.flatMap((path): PastTranscript[] => {
    const head = readHead(path);
    return head && isWanted(head) ? [pastFile('codex', head.id, path, head.cwd)] : [];
  });
}

export const transcripts: Transcripts = {
  ...lineTranscripts(rolloutFormat),
  list: (since) => described(changedSince(since, listRollouts()), ({ parent }) => parent === undefined),
  describe: (path) => described([path], () => true)[0],
  subagents: ({ id }) => described(listRollouts(timeOfId(id)), ({ parent }) => parent === id),
  contextUse: ({ transcript = '' }) =>
    findLatest(transcript, ({ type, payload }) => {
      if (type === 'compacted') return { tokens: 0, window: USUAL_WINDOW };
      const { last_token_usage, model_context_window } = recordOf(recordOf(payload).info);
      const tokens = Number(recordOf(last_token_usage).total_tokens);
      return tokens ? { tokens, window: Number(model_context_window) || USUAL_WINDOW } : undefined;
    }) ?? { tokens: 0, window: USUAL_WINDOW },
};
