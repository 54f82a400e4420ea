import { fileURLToPath } from 'node:url';
import { recordOf, recordsOf, stringOf } from '../../base/json.ts';
import { shellWord } from '../../base/text.ts';
import type { TranscriptEvent } from '../../recording/transcripts.ts';
import { SHELL_TOOL } from '../../sessions/tool-use.ts';
import { callsOf, exitError, type PastUse, resultsOf } from '../common/events.ts';
import type { Reading } from '../common/line-transcripts.ts';
import { subjectOf } from '../common/tool-input.ts';
import type { Entry } from '../common/transcript-file.ts';
import type { RolloutState } from './read.ts';

interface Done {
  uses: PastUse[];
  isOk: boolean;
  text: string;
}

const named = (name: string, subject: unknown): PastUse[] => [{ name, paths: [stringOf(subject)] }];

const ITEMS: Record<string, (item: Entry) => Done | undefined> = {
  CommandExecution({ source, command, cwd, exit_code, aggregated_output }) {
    // What the person ran with `!` is not the agent's doing.
    if (source === 'user_shell') return undefined;
    const output = stringOf(aggregated_output);
    const uses = [{ name: SHELL_TOOL, command: commandOf(command), cwd: folderOf(stringOf(cwd)), paths: [] }];
    return { uses, isOk: exit_code === 0, text: exit_code ? exitError(exit_code, output) : output };
  },
  FileChange: ({ changes, status, stderr }) => ({
    uses: Object.entries(recordOf(changes)).flatMap(([path, change]) => {
      const { type, move_path } = recordOf(change);
      return [...named(type === 'add' ? 'Write' : 'Edit', path), ...(move_path ? named('Edit', move_path) : [])];
    }),
    isOk: status === 'completed',
    text: stringOf(stderr),
  }),
  McpToolCall: ({ server, tool, arguments: input, status, error, result }) => ({
    uses: named(`mcp__${stringOf(server)}__${stringOf(tool)}`, subjectOf(input)),
    isOk: status === 'completed',
    text: stringOf(recordOf(error).message) || stringOf(recordsOf(recordOf(result).content)[0]?.text),
  }),
  WebSearch: ({ query }) => ({ uses: named('WebSearch', query), isOk: true, text: '' }),
  ImageView: ({ path }) => ({ uses: named('Read', path), isOk: true, text: '' }),
  SubAgentActivity: ({ kind, agent_path }) =>
    kind === 'started' ? { uses: named('Agent', agent_path), isOk: true, text: '' } : undefined,
};

/** An item is written when its call has ended, so it gives the result too. */
export function readItem(item: Entry, state: Reading & RolloutState): TranscriptEvent[] {
  const [type, id, { at }] = [stringOf(item.type), stringOf(item.id), state];
  const done = Object.hasOwn(ITEMS, type) ? ITEMS[type]?.(item) : undefined;
  if (!done) return [];
  const own = state.requests.find((request) => request.id === id) ?? state.requests.at(-1);
  if (own) own.items++;
  const outcome = item.status === 'declined' ? 'rejected' : done.isOk ? 'ok' : 'failed';
  return [...callsOf(at, id, done.uses), ...resultsOf(at, id, done.uses.length, outcome, done.text)];
}

/** The script in `bash -lc SCRIPT`. */
export function commandOf(command: unknown): string {
  if (!Array.isArray(command)) return stringOf(command);
  const words = command.map(stringOf);
  return words.length === 3 && /^-l?c$/.test(words[1] ?? '') ? (words[2] ?? '') : words.map(shellWord).join(' ');
}

function folderOf(cwd: string): string | undefined {
  try {
    return cwd.startsWith('file:') ? fileURLToPath(cwd) : cwd || undefined;
  } catch {
    return undefined;
  }
}
