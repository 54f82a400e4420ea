import { basename, dirname, join } from 'node:path';
import { isInside, readOwn, readState } from '../../base/files.ts';
import { geminiHome } from '../../base/homes.ts';
import { parseJson, recordOf, recordsOf, stringOf } from '../../base/json.ts';
import { type Entry, firstEntry } from '../common/transcript-file.ts';

// Gemini CLI calls a transcript a chat, and keeps it as tmp/NAME/chats/session-TIME-ID.jsonl. projects.json has each folder's name.

/** Each folder in which the client has been started, and where its chats are. */
export function listChatFolders(): { cwd: string; chats: string }[] {
  const { projects } = readState<{ projects?: unknown }>(join(geminiHome(), 'projects.json')) ?? {};
  return Object.entries(recordOf(projects)).map(([cwd, name]) => ({
    cwd,
    chats: join(geminiHome(), 'tmp', stringOf(name), 'chats'),
  }));
}

export const folderOfChat = (path: string): string | undefined =>
  listChatFolders().find(({ chats }) => isInside(chats, path))?.cwd;

/** What the first line says. Nothing if the file is no chat. */
export function readHead(path: string): { id: string; isSubagent: boolean } | undefined {
  const { sessionId, projectHash, kind } = firstEntry(path) ?? {};
  return stringOf(sessionId) && projectHash ? { id: stringOf(sessionId), isSubagent: kind === 'subagent' } : undefined;
}

/** All that has been typed at the terminal in a chat's project. Nothing is known for a chat that was copied elsewhere. */
export function typedAtTerminal(chat: string): Set<string> | undefined {
  if (basename(dirname(chat)) !== 'chats') return undefined;
  const log = parseJson(readOwn(join(dirname(chat), '../logs.json')) ?? '[]');
  return Array.isArray(log) ? new Set(recordsOf(log).map(({ message }) => stringOf(message).trim())) : undefined;
}

/** The texts among a message's parts. */
export function textsOf(content: unknown): string[] {
  return typeof content === 'string' ? [content] : recordsOf(content).flatMap(({ text }) => stringOf(text) || []);
}

export const removedIds = ({ $patch }: Entry): unknown[] => [recordOf($patch).removeIds ?? []].flat();
