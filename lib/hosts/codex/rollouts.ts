import { join } from 'node:path';
import { listFolder, stat } from '../../base/files.ts';
import { userHome } from '../../base/homes.ts';
import { recordOf, stringOf } from '../../base/json.ts';
import { DAY } from '../../base/units.ts';
import { firstEntry } from '../common/transcript-file.ts';

// Codex calls a transcript a rollout, and keeps it as sessions/YYYY/MM/DD/rollout-TIME-ID.jsonl.

export interface Head {
  id: string;
  /** For a subagent, the session that it serves. */
  parent: string | undefined;
  cwd: string | undefined;
  isHeadless: boolean;
}

export const codexHome = (): string => process.env.CODEX_HOME || join(userHome(), '.codex');

/** What the first line says. Nothing if the file is no rollout. */
export function readHead(path: string): Head | undefined {
  const { type, payload } = firstEntry(path) ?? {};
  const { id, session_id, parent_thread_id, cwd, source, originator } = recordOf(payload);
  if (type !== 'session_meta' || !stringOf(id)) return undefined;
  const isSubagent = 'subagent' in recordOf(source) || Boolean(parent_thread_id);
  return {
    id: stringOf(id),
    parent: isSubagent ? stringOf(session_id) || stringOf(parent_thread_id) : undefined,
    cwd: stringOf(cwd) || undefined,
    isHeadless: source === 'exec' || source === 'mcp' || originator === 'codex_exec',
  };
}

/** Whether a script began the turn, if the event opens one and says. A terminal's session can be resumed by a script, and back. */
export function isScriptedTurn({ type, turn_attribution }: Record<string, unknown>): boolean | undefined {
  return type === 'task_started' && turn_attribution ? recordOf(turn_attribution).turn_trigger === 'exec' : undefined;
}

/** Those begun on the day of `started` or later. The folders go by local time, so a day earlier counts too. */
export function listRollouts(started: number = 0): string[] {
  const [root, earliest] = [join(codexHome(), 'sessions'), new Date(Math.max(0, started - DAY)).toISOString().slice(0, 10)];
  const below = (folders: string[]): string[] =>
    folders
      .flatMap((folder) => listFolder(join(root, folder)).map((name) => join(folder, name)))
      .filter((folder) => folder.replaceAll('/', '-') >= earliest.slice(0, folder.length));
  const days = below(below(below([''])));
  const archive = started === 0 ? [join(codexHome(), 'archived_sessions')] : [];
  return [...days.map((day) => join(root, day)), ...archive].flatMap((folder) =>
    stat(folder)?.isDirectory() ? listFolder(folder, '.jsonl').map((name) => join(folder, name)) : [],
  );
}

/** An id is a UUID of version 7, which opens with the time. */
export function timeOfId(id: string): number {
  return /^[\da-f]{8}-[\da-f]{4}-7/.test(id) ? Number.parseInt(id.slice(0, 13).replace('-', ''), 16) : 0;
}

export const findRollout = (id: string): string | undefined =>
  listRollouts(timeOfId(id)).find((path) => path.endsWith(`-${id}.jsonl`));
