import { stat } from '../../base/files.ts';
import { recordOf, recordsOf, stringOf } from '../../base/json.ts';
import { fingerprint, timestamp } from '../../base/text.ts';
import type { TranscriptEvent } from '../../recording/transcripts.ts';
import { type Clean, callsOf, resultsOf } from '../common/events.ts';
import type { LineFormat, Reading } from '../common/line-transcripts.ts';
import { OWN_PROMPT } from '../common/own-prompt.ts';
import type { Entry } from '../common/transcript-file.ts';
import { type Note, readNotes, turnAt } from './notes.ts';
import { callKey, readCall } from './tools.ts';

interface TurnState {
  id: string;
  /** Where the turn starts, once that is known. */
  turn?: number;
  /** How many of the turn's notes about each thing have been used. */
  used: Record<string, number>;
}

type State = Reading & TurnState;

const TYPED = /<user_query>(.*)<\/user_query>/s;

const lookUps = new WeakMap<State, ReturnType<typeof readNotes>>();

export const agentFormat: LineFormat<TurnState> = {
  start: ({ id }) => ({ id, used: {} }),
  read({ type, role, message }, state, clean) {
    if (type === 'turn_ended') Object.assign(state, { turn: state.offset, used: {} });
    // A session that no hook has seen has only the time of its file.
    state.at ||= timestamp(stat(state.path)?.birthtimeMs || stat(state.path)?.mtimeMs);
    const blocks = recordsOf(recordOf(message).content);
    if (role === 'user') return readPrompt(blocks.map(({ text }) => stringOf(text)).join('\n'), state, clean);
    return role === 'assistant' ? blocks.flatMap((block, index) => readBlock(block, `${state.lineStart}.${index}`, state)) : [];
  },
};

function readPrompt(written: string, state: State, clean: Clean): TranscriptEvent[] {
  const typed = TYPED.exec(written)?.[1]?.trim();
  if (!typed || typed.startsWith(OWN_PROMPT) || state.path.includes('/subagents/')) return [];
  state.at = takeNote(typed, state)?.at || state.at;
  return [{ type: 'prompt', at: state.at, text: clean(typed) }];
}

/** A call that no hook saw fail counts as a success. */
function readBlock({ type, text, name, input }: Entry, id: string, state: State): TranscriptEvent[] {
  if (type === 'text') return stringOf(text) ? [{ type: 'reply', at: state.at, text: stringOf(text) }] : [];
  if (type !== 'tool_use' || !stringOf(name)) return [];
  const { uses, subject } = readCall(stringOf(name), input);
  const error = uses.map((use) => takeNote(callKey(use), state)?.error).find(Boolean);
  return [...callsOf(state.at, id, uses, subject), ...resultsOf(state.at, id, uses.length, error ? 'failed' : 'ok', error ?? '')];
}

function takeNote(about: string, state: State): Note | undefined {
  const lookUp = lookUps.get(state) ?? readNotes(state.id);
  lookUps.set(state, lookUp);
  state.turn ??= turnAt(state.path, state.lineStart);
  const key = fingerprint(about);
  const used = state.used[key] ?? 0;
  const note = lookUp(state.turn, about)[used];
  if (note) state.used[key] = used + 1;
  return note;
}
