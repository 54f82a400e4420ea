import { timestamp } from '../../lib/base/text.ts';
import { emptySession, renderSession, type Turn } from '../../lib/sessions/session-file.ts';
import { renderCall } from '../../lib/sessions/turn-body.ts';

// Sessions whose words follow Zipf's law, with identifiers, paths and hashes for a long tail, and whose lengths are
// log-normal: about 30 KB on average, and some ten times that.

const COMMON = `the to and a is in of for that it with this we i be on not now test file let use run add check code fix what
error change update function did about new when should need work build session config commit branch type return call value
data user request server cache query index timeout decide retry retries policy database migration connection pool deploy`.split(
  /\s+/,
);
const SYLLABLES = 'ba con de fi gor ha jun ke lo mi nor pa qui res sta tor un ver wen xi yo zu'.split(' ');
const VOCABULARY = 60_000;
const YEAR = 365 * 86_400_000;

function seeded(seed: number): () => number {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

function invented(rank: number): string {
  const syllable = SYLLABLES[rank % SYLLABLES.length];
  return rank < SYLLABLES.length ? syllable : syllable + invented(Math.floor(rank / SYLLABLES.length));
}

export const WORDS = Array.from({ length: VOCABULARY }, (_, rank) => COMMON[rank] ?? invented(rank));

export function generateSession(number: number, now: number): { id: string; text: string } {
  const random = seeded(number);
  const upTo = (most: number) => 1 + Math.floor(random() * most);
  const hex = (length: number) => Array.from({ length }, () => (upTo(16) - 1).toString(16)).join('');
  const word = () => WORDS[Math.floor(VOCABULARY ** random()) - 1];
  const path = () => `src/${WORDS[100 + upTo(20)]}/${WORDS[200 + upTo(50)]}.ts`;
  const identifier = () => word() + word().replace(/^./, (letter) => letter.toUpperCase());
  const token = (roll = random()) => (roll < 0.02 ? identifier() : roll < 0.03 ? path() : roll < 0.032 ? hex(7) : word());
  const line = (words: number) => `${Array.from({ length: words }, () => token()).join(' ')}.`;
  const normal = Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  const started = now - random() * YEAR;
  const turns = Array.from({ length: Math.ceil(Math.exp(2.3 + 0.9 * normal)) }).flatMap((_, index): Turn[] => {
    const at = timestamp(started + index * 120_000);
    const steps = Array.from({ length: upTo(9) }, () => `${line(upTo(90))}\n${renderCall('Bash', `${line(upTo(8))} ${path()}`)}`);
    return [
      { role: 'user', at, body: line(upTo(70)) },
      { role: 'assistant', at, body: steps.join('\n\n') },
    ];
  });
  const id = [8, 4, 4, 4, 12].map(hex).join('-');
  const [branch, author] = [`topic-${upTo(50)}`, `Dev ${upTo(5)}`];
  const fields = {
    format: 1,
    session: id,
    started: timestamp(started),
    branch,
    author,
    files: Array.from({ length: upTo(8) }, path),
  };
  return { id, text: renderSession({ ...emptySession(id), fields, summary: line(80), turns }) };
}
