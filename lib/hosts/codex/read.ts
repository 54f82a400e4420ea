import { recordOf, recordsOf, stringOf } from '../../base/json.ts';
import { fingerprint } from '../../base/text.ts';
import type { TranscriptEvent } from '../../recording/transcripts.ts';
import type { Clean } from '../common/events.ts';
import type { LineFormat, Reading } from '../common/line-transcripts.ts';
import type { Entry } from '../common/transcript-file.ts';
import { readItem } from './read-items.ts';
import { noteRequest, type Request, readOutput } from './read-requests.ts';
import { isScriptedTurn, readHead } from './rollouts.ts';

// A rollout tells everything twice: as items, which say what happened, and as the model's own requests and their outputs.
// Only an item shows what a person typed. A call that was refused has none, and nor has any call of an older client.

export interface RolloutState {
  /** Its prompts are another agent's words. */
  isSubagent: boolean;
  isScripted: boolean;
  /** A prompt has opened this turn, so a further one was typed during it. */
  inTurn: boolean;
  /** The model's requests that have no output yet. */
  requests: Request[];
  /** Older clients tell of a message in an event of its own, and some in an item too. */
  lastMessage?: string;
}

type State = Reading & RolloutState;

/** What an editor's extension puts before the typed words. */
const EDITOR_CONTEXT = /^# (?:Context from my IDE setup|Files mentioned by the user):.*?\n## My request for Codex:\n/s;

export const rolloutFormat: LineFormat<RolloutState> = {
  start({ transcript = '' }) {
    const head = readHead(transcript);
    return { isSubagent: head?.parent !== undefined, isScripted: head?.isHeadless ?? false, inTurn: false, requests: [] };
  },
  read({ type, payload: written }, state, clean) {
    const payload = recordOf(written);
    if (type === 'session_meta') state.branch = stringOf(recordOf(payload.git).branch) || state.branch;
    if (type === 'session_meta' || type === 'turn_context') {
      state.cwd = stringOf(payload.cwd) || state.cwd;
      const { service, model } = state.ranOn ?? {};
      state.ranOn = { service: stringOf(payload.model_provider) || service, model: stringOf(payload.model) || model };
    }
    if (type === 'event_msg') return readEvent(payload, state, clean);
    if (type !== 'response_item') return [];
    if (stringOf(payload.type).endsWith('_call')) noteRequest(payload, state);
    return stringOf(payload.type).endsWith('_call_output') ? readOutput(payload, state) : [];
  },
};

function readEvent(payload: Entry, state: State, clean: Clean): TranscriptEvent[] {
  const item = payload.type === 'item_completed' ? recordOf(payload.item) : {};
  if (/^(?:task|turn)_(?:started|complete|aborted)$/.test(stringOf(payload.type))) state.inTurn = false;
  state.isScripted = isScriptedTurn(payload) ?? state.isScripted;
  const isPrompt = item.type === 'UserMessage' || payload.type === 'user_message';
  if (!isPrompt && item.type !== 'AgentMessage' && payload.type !== 'agent_message') return readItem(item, state);

  const parts = recordsOf(item.content).map(({ text }) => stringOf(text));
  const text = item.type ? parts.filter(Boolean).join('\n\n') : stringOf(payload.message);
  // A fingerprint, since the state is stored and the text has not been redacted.
  const told = (asItem: boolean): string => `${asItem} ${isPrompt} ${fingerprint(text)}`;
  const isRepeat = state.lastMessage === told(!item.type);
  state.lastMessage = isRepeat ? undefined : told(Boolean(item.type));
  if (isRepeat) return [];
  if (!isPrompt) return [{ type: 'reply', at: state.at, text }];
  if (state.isSubagent) return [{ type: 'reply', at: state.at, text: `The brief for this subagent:\n\n${text}` }];
  const typed = clean(text.replace(EDITOR_CONTEXT, '')).trim();
  const midTurn = (state.inTurn && Boolean(item.type)) || undefined;
  state.inTurn = true;
  return typed
    ? [
        {
          type: 'prompt',
          at: state.at,
          text: typed,
          message: stringOf(item.id) || undefined,
          midTurn,
          scripted: state.isScripted || undefined,
        },
      ]
    : [];
}
