import type { Turn } from './session-file.ts';

/** A prompt with its reply. A transcript can open with a reply alone. */
interface Exchange {
  key: string;
  prompt?: Turn;
  reply?: Turn;
}

/**
 * Joins what a session file holds with a fresh reading of its transcript, which may have been cut or rewritten.
 * Nothing is lost or doubled, and turns from `fresh` are reused as they are.
 */
export function mergeTurns(stored: Turn[], fresh: Turn[]): Turn[] {
  const old = toExchanges(stored);
  const current = toExchanges(fresh).filter(({ prompt, reply }) => prompt || !holdsMore(old, reply));
  const oldByKey = new Map(old.map((exchange) => [exchange.key, exchange]));
  const currentKeys = new Set(current.map(({ key }) => key));
  // A prompt that was saved while still queued carries the time at which it was typed, not delivered.
  const isDelivered = ({ prompt, reply }: Exchange): boolean =>
    !reply && current.some((other) => !oldByKey.has(other.key) && other.prompt?.body === prompt?.body);

  const merged: Exchange[] = [];
  let next = 0;
  const keepOldWhile = (test: (exchange: Exchange) => boolean): void => {
    for (let exchange = old[next]; exchange && test(exchange); exchange = old[++next]) {
      if (!currentKeys.has(exchange.key) && !isDelivered(exchange)) merged.push(exchange);
    }
  };
  const passed = new Set<string>();
  for (const exchange of current) {
    const twin = oldByKey.get(exchange.key);
    if (twin && old.indexOf(twin, next) !== -1) keepOldWhile((other) => other !== twin);
    else keepOldWhile((other) => passed.has(other.key) || (!currentKeys.has(other.key) && timeOf(other) <= timeOf(exchange)));
    passed.add(exchange.key);
    const storedIsFuller =
      twin?.reply && twin.reply.body !== exchange.reply?.body && twin.reply.body.includes(exchange.reply?.body ?? '');
    merged.push(storedIsFuller ? { ...exchange, reply: twin.reply } : exchange);
  }
  keepOldWhile(() => true);
  return merged.flatMap(({ prompt, reply }) => [prompt ?? [], reply ?? []].flat());
}

function toExchanges(turns: Turn[]): Exchange[] {
  const exchanges: Exchange[] = [];
  const repeats = new Map<string, number>();
  for (const turn of turns) {
    const last = exchanges.at(-1);
    if (turn.role === 'assistant' && last && !last.reply) last.reply = turn;
    else {
      const name = `${turn.role} ${Math.floor(Date.parse(turn.at) / 1000)} ${turn.role === 'user' ? turn.body : ''}`;
      repeats.set(name, (repeats.get(name) ?? 0) + 1);
      exchanges.push({ key: `${repeats.get(name)} ${name}`, [turn.role === 'user' ? 'prompt' : 'reply']: turn });
    }
  }
  return exchanges;
}

/** Whether a reply that opens the transcript is the remainder of one that is stored with its prompt. */
function holdsMore(exchanges: Exchange[], remainder: Turn | undefined): boolean {
  return exchanges.some(({ prompt, reply }) => prompt && remainder && reply?.body.includes(remainder.body));
}

function timeOf({ prompt, reply }: Exchange): number {
  return Date.parse((prompt ?? reply)?.at ?? '') || 0;
}
