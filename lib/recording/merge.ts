import type { Turn } from '../sessions/session-file.ts';
import { isToolLine } from '../sessions/turn-body.ts';

/** A prompt with its reply. A transcript can open with a reply alone. */
interface Exchange {
  key: string;
  prompt?: Turn;
  reply?: Turn;
}

/** How many times each paragraph is on hand. */
type Stock = Map<string, number>;

/**
 * Joins what a session file holds with a fresh reading of its transcript, which may have been cut or rewritten.
 * Nothing is lost or doubled, and turns from `fresh` are reused as they are. The caller adds the `expected` replies.
 */
export function mergeTurns(stored: Turn[], fresh: Turn[], expected: string[] = []): Turn[] {
  if (stored.length === 0) return fresh;
  const old = toExchanges(stored);
  const current = withOpeningRejoined(toExchanges(fresh), old);
  const oldByKey = new Map(old.map((exchange) => [exchange.key, exchange]));
  const currentKeys = new Set(current.map(({ key }) => key));
  const newPrompts = current.flatMap(({ key, prompt }) => (prompt && !oldByKey.has(key) ? [`\n${prompt.body}\n`] : []));
  // A reply that was saved before the transcript had it may stand under the wrong prompt.
  const arrived = stockOf([
    ...current.flatMap(({ key, reply }) => lacking(reply, oldByKey.get(key)?.reply)),
    ...expected.flatMap(paragraphsOf),
  ]);

  const merged: Exchange[] = [];
  const keep = (exchange: Exchange): void => {
    const { prompt, reply } = exchange;
    // A prompt that was saved while still queued carries the time at which it was typed, not delivered.
    if (!reply && newPrompts.some((body) => body.includes(`\n${prompt?.body}\n`))) return;
    merged.push(prompt ? exchange : { ...exchange, reply: joinReplies(reply, undefined, arrived) });
  };
  let next = 0;
  const keepOldWhile = (test: (exchange: Exchange) => boolean): void => {
    for (let exchange = old[next]; exchange && test(exchange); exchange = old[++next]) {
      if (!currentKeys.has(exchange.key)) keep(exchange);
    }
  };
  const passed = new Set<string>();
  for (const exchange of current) {
    const twin = oldByKey.get(exchange.key);
    if (twin && old.indexOf(twin, next) !== -1) keepOldWhile((other) => other !== twin);
    else keepOldWhile((other) => passed.has(other.key) || (!currentKeys.has(other.key) && timeOf(other) <= timeOf(exchange)));
    passed.add(exchange.key);
    // The prompt that showed the rewind may have been cut off.
    if (exchange.prompt && twin?.prompt?.rewound) exchange.prompt.rewound = true;
    merged.push({ ...exchange, reply: joinReplies(twin?.reply, exchange.reply, arrived) });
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

/** A transcript that lost its start can open in the middle of a reply whose beginning is stored. */
function withOpeningRejoined(current: Exchange[], old: Exchange[]): Exchange[] {
  const [opening, ...rest] = current;
  if (!opening?.reply || opening.prompt || old.some(({ key }) => key === opening.key)) return current;
  const remainder = opening.reply.body;
  for (const exchange of old.filter((other) => timeOf(other) <= timeOf(opening)).reverse()) {
    const { reply } = exchange;
    if (!reply) continue;
    if (reply.body.includes(remainder)) return [exchange, ...rest];
    const overlap = [...reply.body.matchAll(/^(?=.)/gm)].find(({ index }) => remainder.startsWith(reply.body.slice(index)));
    if (overlap) return [{ ...exchange, reply: { ...reply, body: reply.body.slice(0, overlap.index) + remainder } }, ...rest];
  }
  return current;
}

/** The fresh reply, with whatever was said in the stored one and has `arrived` nowhere else. */
function joinReplies(stored: Turn | undefined, fresh: Turn | undefined, arrived: Stock): Turn | undefined {
  if (!stored || stored.body === fresh?.body) return fresh;
  const inFresh = stockOf(paragraphsOf(fresh?.body));
  const lost: string[] = [];
  const kept = paragraphsOf(stored.body).filter((paragraph) => {
    if (take(inFresh, paragraph) || isToolLine(paragraph)) return true;
    return !take(arrived, paragraph) && lost.push(paragraph) > 0;
  });
  const body = kept.join('\n\n');
  if (body === (fresh?.body ?? '')) return fresh;
  if (!fresh || body.includes(fresh.body)) return { ...stored, body };
  return lost.length === 0 ? fresh : { ...fresh, body: [fresh.body, ...lost].join('\n\n') };
}

function lacking(reply: Turn | undefined, other: Turn | undefined): string[] {
  if (reply?.body === other?.body) return [];
  const inOther = stockOf(paragraphsOf(other?.body));
  return paragraphsOf(reply?.body).filter((paragraph) => !take(inOther, paragraph));
}

const paragraphsOf = (body: string | undefined): string[] => (body ? body.split('\n\n') : []);

function stockOf(paragraphs: string[]): Stock {
  const stock: Stock = new Map();
  for (const paragraph of paragraphs) stock.set(paragraph, (stock.get(paragraph) ?? 0) + 1);
  return stock;
}

function take(stock: Stock, paragraph: string): boolean {
  const left = stock.get(paragraph) ?? 0;
  if (left > 0) stock.set(paragraph, left - 1);
  return left > 0;
}

function timeOf({ prompt, reply }: Exchange): number {
  return Date.parse((prompt ?? reply)?.at ?? '') || 0;
}
