import { basename, dirname, join } from 'node:path';
import { listFolder } from '../../base/files.ts';
import { userHome } from '../../base/homes.ts';
import { isRecord } from '../../base/json.ts';
import type { PastTranscript, Transcripts } from '../../recording/transcripts.ts';
import { lineTranscripts } from '../common/line-transcripts.ts';
import { changedSince, firstEntry, pastFile } from '../common/transcript-file.ts';
import { agentFormat } from './read.ts';

// Only the name of its folder says where a session ran, and the path cannot be read back from that.

const folderFor = (cwd: string): string =>
  join(userHome(), '.cursor/projects', cwd.replace(/[^A-Za-z0-9]+/g, '-').replace(/^-|-$/g, ''), 'agent-transcripts');

export const transcriptPath = (cwd: string, id: string): string => join(folderFor(cwd), id, `${id}.jsonl`);

function describe(path: string, cwd?: string): PastTranscript | undefined {
  const { role, message, type } = firstEntry(path) ?? {};
  if (role !== 'user' || !isRecord(message) || type !== undefined) return undefined;
  return pastFile('cursor', basename(path, '.jsonl'), path, cwd);
}

export const transcripts: Transcripts = {
  ...lineTranscripts(agentFormat),
  list: (since, folders = []) =>
    folders.flatMap((cwd) => {
      const paths = listFolder(folderFor(cwd)).map((id) => transcriptPath(cwd, id));
      return changedSince(since, paths).flatMap((path) => describe(path, cwd) ?? []);
    }),
  describe: (path) => describe(path),
  subagents({ transcript = '' }) {
    const folder = join(dirname(transcript), 'subagents');
    return transcript ? listFolder(folder, '.jsonl').flatMap((name) => describe(join(folder, name)) ?? []) : [];
  },
  contextUse: () => ({ tokens: 0, window: 200_000 }),
};
