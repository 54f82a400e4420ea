import { basename, dirname, join } from 'node:path';
import { listFolder, stat } from '../../../base/files.ts';
import type { PastTranscript } from '../../../recording/transcripts.ts';
import { readJsonLines } from '../../common/json-lines.ts';
import { pastFile } from '../../common/transcript-file.ts';
import { claudeConfigFolder } from '../environment.ts';

const MAX_NAME = 200;
const PEEKED_LINES = 200;

/** The name of the folder in which the host keeps a project's transcripts. */
export function encodeFolder(path: string): string {
  const name = path.replace(/[^A-Za-z0-9]/g, '-');
  if (name.length <= MAX_NAME) return name;
  let hash = 0;
  for (let index = 0; index < path.length; index++) hash = (Math.imul(hash, 31) + path.charCodeAt(index)) | 0;
  return `${name.slice(0, MAX_NAME)}-${Math.abs(hash).toString(36)}`;
}

/** The encoding loses information, so the caller checks each `cwd`. */
export function listTranscripts(since: number, folders?: string[]): PastTranscript[] {
  const projects = join(claudeConfigFolder(), 'projects');
  const prefixes = folders?.map((folder) => encodeFolder(folder).slice(0, MAX_NAME));
  return listFolder(projects)
    .filter((name) => !prefixes || prefixes.some((prefix) => name.startsWith(prefix)))
    .flatMap((name) => listFolder(join(projects, name), '.jsonl').map((file) => join(projects, name, file)))
    .filter((path) => !basename(path).startsWith('agent-') && stat(path)?.isFile() && (stat(path)?.mtimeMs ?? 0) >= since)
    .map((path) => {
      const past = describeIfPossible(path);
      const home = folders?.find((folder) => encodeFolder(folder) === basename(dirname(path)));
      // `/a/b` and `/a-b` share a folder. Any other `cwd` in it is from before the project was moved.
      return home !== undefined && encodeFolder(past.cwd ?? '') !== encodeFolder(home) ? { ...past, cwd: home } : past;
    });
}

export function describeTranscript(path: string): PastTranscript {
  const name = basename(path).replace(/\.jsonl$/i, '');
  let first: Record<string, unknown> | undefined;
  let read = 0;
  for (const { values } of readJsonLines(path, 0)) {
    first = values.find(({ cwd }) => typeof cwd === 'string');
    if (first || ++read > PEEKED_LINES) break;
  }
  // A copy under another name is still its session. A subagent's file carries its parent's id.
  const keepsName = /^[\da-f-]{36}$/.test(name) || first?.isSidechain === true || typeof first?.sessionId !== 'string';
  return pastFile('claude', keepsName ? name : String(first?.sessionId), path, first?.cwd as string | undefined);
}

function describeIfPossible(path: string): PastTranscript {
  try {
    return describeTranscript(path);
  } catch {
    // Queued all the same, so that the failure is reported with the others.
    return pastFile('claude', basename(path, '.jsonl'), path, undefined);
  }
}
