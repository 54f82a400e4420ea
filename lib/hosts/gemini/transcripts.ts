import { dirname, join } from 'node:path';
import { isInside, listFolder, realPath } from '../../base/files.ts';
import { recordOf } from '../../base/json.ts';
import type { PastTranscript, Transcripts } from '../../recording/transcripts.ts';
import { lineTranscripts } from '../common/line-transcripts.ts';
import { changedSince, findLatest, pastFile } from '../common/transcript-file.ts';
import { folderOfChat, listChatFolders, readHead } from './chats.ts';
import { chatFormat } from './read.ts';

const WINDOW = 1_048_576;

const chatsIn = (folder: string): string[] => listFolder(folder, '.jsonl').map((name) => join(folder, name));

function describe(path: string): PastTranscript | undefined {
  const head = readHead(path);
  return head && pastFile('gemini', head.id, path, folderOfChat(path));
}

export const transcripts: Transcripts = {
  ...lineTranscripts(chatFormat),
  list: (since, folders) =>
    listChatFolders()
      .filter(({ cwd }) => folders?.some((folder) => isInside(folder, realPath(cwd))) ?? true)
      .flatMap(({ chats }) => changedSince(since, chatsIn(chats)))
      .flatMap((path) => describe(path) ?? []),
  describe,
  subagents: ({ id, transcript }) =>
    transcript ? chatsIn(join(dirname(transcript), id)).flatMap((path) => describe(path) ?? []) : [],
  contextUse({ transcript = '' }) {
    const tokens = findLatest(transcript, ({ tokens, $set }) =>
      recordOf($set).sessionId ? 0 : Number(recordOf(tokens).total) || undefined,
    );
    return { tokens: tokens ?? 0, window: WINDOW };
  },
};
