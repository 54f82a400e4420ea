import { recordsOf, stringOf } from '../../base/json.ts';
import { fingerprint } from '../../base/text.ts';
import type { TranscriptEvent } from '../../recording/transcripts.ts';
import type { Clean } from '../common/events.ts';
import { readJsonLines } from '../common/json-lines.ts';
import type { Reading } from '../common/line-transcripts.ts';
import { OWN_PROMPT } from '../common/own-prompt.ts';
import type { Entry } from '../common/transcript-file.ts';
import { removedIds, textsOf, typedAtTerminal } from './chats.ts';

// A chat files much as the user's that nobody typed, and marks none of it.

export interface PromptState {
  /** Fingerprints of the latest prompt, as it was shown and as it was sent. */
  prompt?: { shown: string; sent: string };
  /** Messages that start before this position are copies of earlier ones. */
  copiesEnd?: number;
}

const MACHINE_OPENINGS = [
  OWN_PROMPT,
  '<session_context>',
  '<state_snapshot>',
  '[System: ',
  'System: Potential loop detected',
  '### [System Note: ',
  'I ran the following shell command:',
  'Background execution update:',
  "Here is the user's editor context",
  "Here is a summary of changes in the user's editor context",
];
/** Under -p, what a SessionStart hook gives is glued in front of the prompt. */
const HOOK_CONTEXT = /^<hook_context>[^<]*<\/hook_context>\s*/;
const ATTACHMENTS = '\n--- Content from referenced files ---';
const STEERING = /^User (?:steering update|hints):\n<user_input>\n(.*?)\n<\/user_input>/s;
const BURST_MS = 2000;

/** A prompt's text without what the client has put round it. Empty if it is a machine's. */
export function ownWords(prompt: string): string {
  const text = (prompt.replace(HOOK_CONTEXT, '').split(ATTACHMENTS)[0] ?? '').trim();
  return MACHINE_OPENINGS.some((opening) => text.startsWith(opening)) ? '' : text;
}

const logs = new WeakMap<object, Set<string> | undefined>();

export function readUserMessage(entry: Entry, state: Reading & PromptState, clean: Clean): TranscriptEvent[] {
  const { id, content, displayContent } = entry;
  const texts = textsOf(content);
  const steered = texts.flatMap((text) => STEERING.exec(text)?.[1] ?? []);
  const hasResults = [content, displayContent].flatMap(recordsOf).some((part) => part.functionResponse);
  const sent = hasResults ? '' : ownWords(texts[0] ?? '');
  if ((!sent && steered.length === 0) || isCopy(entry, state)) return [];
  if (steered.length > 0) return steered.map((text) => ({ type: 'prompt', at: state.at, text: clean(text), midTurn: true }));

  const shown = ownWords(textsOf(displayContent)[0] ?? sent);
  const prompt = { shown: fingerprint(shown), sent: fingerprint(sent) };
  // When a hook or the client continues a turn, its message is shown as the prompt of that turn.
  if (!shown || (displayContent && state.prompt?.shown === prompt.shown && state.prompt.sent !== prompt.sent)) return [];
  state.prompt = prompt;
  if (!logs.has(state)) logs.set(state, typedAtTerminal(state.path));
  const scripted = logs.get(state)?.has(shown) === false || undefined;
  return [{ type: 'prompt', at: state.at, text: clean(shown), message: stringOf(id) || undefined, scripted }];
}

/** A compression writes the turns that it keeps again, under new ids and in one burst, and then removes the old ids. */
function isCopy({ id, timestamp }: Entry, state: Reading & PromptState): boolean {
  if (state.lineStart < (state.copiesEnd ?? 0)) return true;
  const latest = Date.parse(stringOf(timestamp)) + BURST_MS;
  for (const { values, end } of readJsonLines(state.path, state.offset)) {
    const [next = {}] = values;
    const removed = removedIds(next);
    if (removed.length > 0 && !removed.includes(id)) state.copiesEnd = end;
    const isInBurst = next.$set ? !('sessionId' in Object(next.$set)) : next.id && !next.model && !next.displayContent;
    if (!isInBurst || Date.parse(stringOf(next.timestamp)) > latest) break;
  }
  return state.lineStart < (state.copiesEnd ?? 0);
}
