import { recordOf, recordsOf, stringOf } from '../../base/json.ts';
import type { TranscriptEvent } from '../../recording/transcripts.ts';
import { callsOf, type Outcome, resultsOf } from '../common/events.ts';
import type { LineFormat, Reading } from '../common/line-transcripts.ts';
import { subjectOf } from '../common/tool-input.ts';
import type { Entry } from '../common/transcript-file.ts';
import { folderOfChat, readHead } from './chats.ts';
import { type PromptState, readUserMessage } from './prompts.ts';
import { readShellResult, translate, useOf } from './tools.ts';

interface ChatState extends PromptState {
  isSubagent: boolean;
  cwd: string | undefined;
  /** The ids of the latest replies and calls. A message is written again whenever one of its calls moves on. */
  told: string[];
}

type State = Reading & ChatState;

const MAX_TOLD = 100;
const OUTCOMES = new Map<unknown, Outcome>([
  ['success', 'ok'],
  ['error', 'failed'],
  ['cancelled', 'rejected'],
]);

export const chatFormat: LineFormat<ChatState> = {
  start: ({ transcript = '' }) => ({
    isSubagent: readHead(transcript)?.isSubagent ?? false,
    cwd: folderOfChat(transcript),
    told: [],
  }),
  read(entry, state, clean) {
    const { id, type, content, toolCalls, $rewindTo } = entry;
    if (stringOf($rewindTo)) return [{ type: 'rewind', at: state.at, message: stringOf($rewindTo) }];
    if (type === 'user') return state.isSubagent ? [] : readUserMessage(entry, state, clean);
    // What the client makes up or copies has a list of parts.
    if (type !== 'gemini' || typeof content !== 'string') return [];
    const reply: TranscriptEvent[] =
      content && isNew(stringOf(id), state) ? [{ type: 'reply', at: state.at, text: content }] : [];
    return [...reply, ...recordsOf(toolCalls).flatMap((call) => readCall(call, state))];
  },
};

function isNew(id: string, { told }: State): boolean {
  if (told.includes(id)) return false;
  if (told.push(id) > MAX_TOLD) told.shift();
  return true;
}

/** A call is told once it has ended, with its result. */
function readCall({ id: written, name, args, status, result }: Entry, state: State): TranscriptEvent[] {
  const [id, outcome] = [stringOf(written), OUTCOMES.get(status)];
  if (!outcome || !isNew(id, state)) return [];
  const call = translate(stringOf(name), args);
  const use = useOf(call, state.cwd);
  const { output, error } = recordOf(recordOf(recordsOf(result)[0]?.functionResponse).response);
  const said = stringOf(error).replace(/^Tool execution blocked: /, '') || stringOf(output);
  const { hasFailed, text } = use.kind === 'shell' && outcome === 'ok' ? readShellResult(said) : { hasFailed: false, text: said };
  const background = use.kind === 'shell' && /^Command (?:moved to|is running in) background/.test(text);
  return [
    ...callsOf(state.at, id, [{ ...use, cwd: use.cwd ?? state.cwd, background }], subjectOf(call.input)),
    ...resultsOf(state.at, id, 1, hasFailed ? 'failed' : outcome, text),
  ];
}
