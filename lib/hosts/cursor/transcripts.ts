import { basename, dirname, join } from 'node:path';
import { listFolder, stat } from '../../base/files.ts';
import { userHome } from '../../base/homes.ts';
import { isRecord } from '../../base/json.ts';
import type { PastTranscript, Transcripts } from '../../recording/transcripts.ts';
import { safeSessionId } from '../../sessions/session-ref.ts';
import { lineTranscripts } from '../common/line-transcripts.ts';
import { firstEntry } from '../common/transcript-file.ts';
import { agentFormat } from './read.ts';

// Only the name of its folder says where a session ran, and the path cannot be read back from that.

const folderFor = (cwd: string): string =>
  join(userHome(), '.cursor/projects', cwd.replace(/[^A-Za-z0-9]+/g, '-').replace(/^-|-$/g, ''), 'agent-transcripts');

export const transcriptPath = (cwd: string, id: string): string => join(folderFor(cwd), id, `${id}.jsonl`);

function describe(path: string, cwd?: string): PastTranscript | undefined {
  const { role, message, type } = firstEntry(path) ?? {};
  if (role !== 'user' || !isRecord(message) || type !== undefined) return undefined;
  return {
    host: 'cursor',
    id: safeSessionId(basename(path, '.jsonl')),
    transcript: path,
    cwd,
    changed: stat(path)?.mtimeMs ?? 0,
  };
}

export const transcripts: Transcripts = {
  ...lineTranscripts(agentFormat),
  list: (since, folders = []) =>
    folders.flatMap((cwd) =>
      listFolder(folderFor(cwd))
        .map((id) => transcriptPath(cwd, id))
        .flatMap((path) => ((stat(path)?.mtimeMs ?? -1) >= since ? (describe(path, cwd) ?? []) : [])),
    ),
  describe: (path) => describe(path),
  subagents({ transcript = '' }) {
    const folder = join(dirname(transcript), 'subagents');
    return transcript ? listFolder(folder, '.jsonl').flatMap((name) => describe(join(folder, name)) ?? []) : [];
  },
  contextUse: () => ({ tokens: 0, window: 200_000 }),
};
