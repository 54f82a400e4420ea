import type { Turn } from '../sessions/session-file.ts';
import { endsWithCall, endsWithRelayed, GAP } from '../sessions/turn-body.ts';

// Stop usually reports a reply before the host has written it to the transcript, and after a crash the host never does.
// Such a reply stands at the end of the session until the transcript either brings it or moves on without it.

export interface ExpectedReply {
  at: string;
  body: string;
  /** The transcript's length at that Stop, which tells two equal replies apart. */
  size: number;
}

export interface Expecting {
  turns: Turn[];
  /** Oldest first. */
  expected: ExpectedReply[];
  /** Replies that a prompt seemed to overtake. They are among the turns, but may still turn out to be only late. */
  overtaken: ExpectedReply[];
}

/** Records what Stop reported. `isPast` says that the turns already go beyond the moment of that Stop. */
export function expectReply(draft: Expecting, reply: ExpectedReply, isPast: boolean): void {
  if (reply.body === '' || draft.expected.some(({ size, body }) => size === reply.size && body === reply.body)) return;
  if (isPast && draft.turns.some(({ role, body }) => role === 'assistant' && body.includes(reply.body))) return;
  draft.expected.push(reply);
  if (endsWithReply(draft.turns, reply)) settle(draft, draft.expected.length - 1);
}

/** Call before a prompt that opens a new turn is added. */
export function beforePrompt(draft: Expecting): void {
  if (draft.expected.length === 0) return;
  const last = draft.turns.at(-1);
  // After a finished reply, the prompt is the one that was being answered: it was written late too.
  const isUnanswered = last && (last.role === 'user' || endsWithCall(last) || endsWithRelayed(last) || last.body.endsWith(GAP));
  const reply = isUnanswered ? draft.expected.shift() : undefined;
  if (!reply) return;
  draft.overtaken.push(reply);
  draft.turns = withReply(draft.turns, reply);
}

/** Call after a reply from the transcript was added. `reported` is what the latest Stop said, if it is known. */
export function afterReply(draft: Expecting, reported: ExpectedReply | undefined): void {
  const { overtaken, turns, expected } = draft;
  const arrived = expected.findIndex((reply) => endsWithReply(turns, reply));
  const late = overtaken.find((reply) => endsWithReply(turns, reply));
  if (arrived !== -1) settle(draft, arrived);
  else if (late) {
    const isSaidAgain = reported?.body === late.body && reported.size !== late.size;
    if (!isSaidAgain) takeBack(turns, late);
    overtaken.splice(0, overtaken.indexOf(late) + 1);
  }
}

/** The turns with the expected replies at their end. The draft stays as it is, since the transcript may yet bring them. */
export function withExpectedReplies({ turns, expected }: Expecting): Turn[] {
  const last = turns.at(-1);
  return expected.reduce(withReply, last ? turns.with(-1, { ...last }) : []);
}

/** The transcript has brought one reply, so those reported before it will never come. */
function settle(draft: Expecting, index: number): void {
  draft.overtaken = [];
  const settled = draft.expected.splice(0, index + 1).map(({ body }) => `${body}\n\n`);
  const arrived = settled.pop()?.trimEnd() ?? '';
  const last = draft.turns.at(-1);
  if (!last || settled.length === 0) return;
  const place = last.body.endsWith(arrived) ? last.body.length - arrived.length : 0;
  last.body = last.body.slice(0, place) + settled.join('') + last.body.slice(place);
}

/** The turn before was merely interrupted, and the reply answered the prompt that followed it. */
function takeBack(turns: Turn[], { body }: ExpectedReply): void {
  const place = turns.slice(0, -1).findLastIndex((turn) => turn.role === 'assistant' && turn.body.endsWith(body));
  const turn = turns[place];
  if (turn?.body === body) turns.splice(place, 1);
  else if (turn) turn.body = turn.body.slice(0, -body.length).trimEnd();
}

function withReply(turns: Turn[], { at, body }: ExpectedReply): Turn[] {
  const last = turns.at(-1);
  if (last?.role !== 'assistant') return [...turns, { role: 'assistant', at, body }];
  last.body += `\n\n${body}`;
  return turns;
}

function endsWithReply(turns: Turn[], { body }: ExpectedReply): boolean {
  const last = turns.at(-1);
  const filledLines = (text: string): string => `\n${text.replace(/\s+/g, (space) => (space.includes('\n') ? '\n' : ' '))}`;
  return last?.role === 'assistant' && filledLines(last.body.slice(-2 * body.length - 200)).endsWith(filledLines(body));
}
