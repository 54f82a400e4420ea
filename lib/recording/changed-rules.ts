import { groupBy } from '../base/group.ts';
import { REDACTED } from '../redact/redact.ts';
import { redactTurn } from '../sessions/redact-session.ts';
import type { Turn } from '../sessions/session-file.ts';
import type { Draft } from './draft.ts';

/**
 * A turn that was stored under other rules of redaction differs from a fresh reading of it, and a merge would keep both.
 * This gives the stored turns as today's rules have them.
 */
export function underTodaysRules(stored: Turn[], fresh: Turn[]): Turn[] {
  if (stored.length === 0) return stored;
  const byTime = groupBy(fresh, ({ role, at }) => role + at);
  return stored.map((turn) => {
    const twins = byTime.get(turn.role + turn.at) ?? [];
    if (twins.some(({ body }) => body === turn.body)) return turn;
    const redacted = redactTurn(turn);
    const twin = twins.find(({ body }) => fillsBlanks(body, redacted.body) || fillsBlanks(redacted.body, body));
    return twin ? { ...turn, body: twin.body } : redacted;
  });
}

/** 0.1 took some messages of other agents for prompts. A fresh reading has them inside the reply, so the stored ones go. */
export function withoutMistakenPrompts(stored: Turn[], { turns: fresh, messageTimes }: Draft): Turn[] {
  if (messageTimes.size === 0) return stored;
  const typedAt = new Set(fresh.flatMap(({ role, at }) => (role === 'user' ? at : [])));
  const kept: Turn[] = [];
  for (const turn of stored) {
    const last = kept.at(-1);
    if (turn.role === 'user' && messageTimes.has(turn.at) && !typedAt.has(turn.at)) continue;
    if (turn.role === 'user' || last?.role !== 'assistant') kept.push(turn);
    else kept.splice(-1, 1, { ...last, body: `${last.body}\n\n${turn.body}` });
  }
  return kept;
}

/** Whether `text` is `blanked` with something in the place of each `[REDACTED]`. */
function fillsBlanks(text: string, blanked: string): boolean {
  const [first = '', ...rest] = blanked.split(REDACTED);
  if (rest.length === 0 || !text.startsWith(first) || !text.endsWith(rest.at(-1) ?? '')) return false;
  let from = first.length;
  return rest.every((piece) => {
    const at = text.indexOf(piece, from);
    from = at + piece.length;
    return at !== -1;
  });
}
