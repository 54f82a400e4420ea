import { meaningOf, type Name } from './secret-names.ts';
import type { Span } from './secret-patterns.ts';
import { isSlug, lookOf } from './secret-values.ts';
import { setOf, wordsOf } from './words.ts';

// A long random string needs no sign to tie it to a telling name. It is enough that one is near, and that nothing else claims it.

const LONG_RUN = /(?<![\w+/-])[\w+/-]{16,}={0,2}/g;
const REACH = 100;

/** After one of these, a random string is a hash or an id. */
const LABELS =
  setOf(`id ids uuid guid sid commit commits sha hash digest checksum integrity fingerprint thumbprint etag rev revision ref
  version branch merge tag build run job trace request session address nonce in at since see file name user account project tenant`);
const ID = /^(?:sha\d+-|0x|(?:msg|req|toolu|call|run|cus|acct|user|org|pk)_)/;
const HASH = /^(?:[\da-f]{40}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})$/;

/** As in "use x as the password". */
const NAMED_AFTER = /(?<![^\s"'`])([^\s"'`]{6,200})["'`]? (?:is|as|was|for) (?:the|my|our|your) (?:\w+ ){0,2}$/;

export function findNearbySecrets(text: string, names: Name[], found: Span[]): Span[] {
  const telling = names.filter(({ kind }) => kind !== 'hint');
  if (telling.length === 0) return [];
  const spans = telling.flatMap((name) => namedAfterwards(text, name));
  let [nextName, nextFound, lastSecret] = [0, 0, -1];
  for (const { 0: run, index } of text.matchAll(LONG_RUN)) {
    while ((telling[nextName]?.end ?? Infinity) <= index) nextName++;
    for (let span = found[nextFound]; span && span[1] <= index; span = found[++nextFound])
      lastSecret = Math.max(lastSecret, span[1]);
    const name = telling[nextName - 1];
    if (!name) continue;
    // After the name's own secret, only more of a list is near it.
    const from = Math.max(name.end, lastSecret);
    if (index - from > REACH || index < from) continue;
    const between = text.slice(from, index);
    const isNear = lastSecret > name.end ? /^["'`]?(?:,\s*|\s+- | and | or )["'`]?$/.test(between) : leadsTo(between, run);
    if (!isNear || !standsAlone(text, index, run) || ID.test(run) || lookOf(run.slice(0, 200)) !== 'random') continue;
    lastSecret = index + run.length;
    spans.push([index, lastSecret]);
  }
  return spans;
}

/** Whether the text from a name to a random string leaves it that name's. */
function leadsTo(between: string, run: string): boolean {
  if (between.includes('[RED')) return false;
  const lines = between.split('\n');
  // A line that announces it may be followed by a blank one, or a fence.
  if (lines.length > 1 && !(/:\W*$/.test(lines[0] ?? '') && /^\W*$/.test(lines.slice(1).join('')))) return false;
  const words = wordsOf(between);
  if (
    words
      .slice(HASH.test(run) ? 0 : -1)
      .some((word) => LABELS.has(word) && (word.length > 2 || word === words.at(-1) || word === 'id'))
  )
    return false;
  const field = /[,;&{?\s]["']?([\w.-]+)(?:=|["'][ \t]*:|(?<=[,;{][ \t]*[\w.-]+)[ \t]*[:=])[ \t]*["']?$/.exec(between)?.[1];
  if (field !== undefined) return /value|default|body|data|string/i.test(field);
  return !HASH.test(run) || /(?:[:="'`]|\b(?:is|was|to|use|with)|-\w+)[ \t\n]*$/.test(between);
}

/** It is no part of a path, an address or a longer name, and no field's name. */
function standsAlone(text: string, start: number, run: string): boolean {
  const [before, after] = [text.slice(Math.max(0, start - 2), start), text.slice(start + run.length, start + run.length + 2)];
  return (
    !/[@#\\$]$|\w\.$/.test(before) &&
    !run.startsWith('//') &&
    !/^(?:\.\w|\(|["']?:)/.test(after) &&
    !(isSlug(run) && !HASH.test(run)) &&
    (/\d/.test(run) || !meaningOf(run))
  );
}

function namedAfterwards(text: string, name: Name): Span[] {
  if (text[name.start - 1] !== ' ' || !/^(?:$|[.,!\n)]| (?:for|to|of|and|on|in|when)\b)/.test(text.slice(name.end, name.end + 6)))
    return [];
  const from = Math.max(0, name.start - 240);
  const before = text.slice(from, name.start);
  const match = / (?:is|as|was|for) /.test(before.slice(-40)) ? NAMED_AFTER.exec(before) : null;
  const value = match?.[1];
  if (!match || value === undefined) return [];
  const look = lookOf(value);
  const isSecret = look === 'random' || (look === 'chosen' && name.kind === 'password' && !isSlug(value));
  return isSecret ? [[from + match.index, from + match.index + value.length]] : [];
}
