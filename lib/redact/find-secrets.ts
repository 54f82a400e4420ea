import { findNamedSecrets } from './named-secrets.ts';
import { findNearbySecrets } from './nearby-secrets.ts';
import { findPositionalSecrets } from './positional-secrets.ts';
import { findNames, type Name } from './secret-names.ts';
import { findTokens, type Span } from './secret-patterns.ts';
import { mayInterestSecretlint } from './secretlint-hints.ts';

/** Secrets are known by their shape, by their place in a command, or by a name. The spans may overlap. */
export function findSecrets(text: string): Span[] {
  // In JSON or a URL, the last character of an escape would seem to be the first of the token that follows it.
  const masked = text.replace(/\\[nrt]|%(?:3D|20|22)/g, (sequence) => sequence.charAt(0).repeat(sequence.length));
  const shaped = findTokens(masked).sort(byStart);
  const names = outside(shaped, findNames(masked));
  const tied = [...shaped, ...findPositionalSecrets(text), ...findNamedSecrets(text, names)];
  const own = [...tied, ...findNearbySecrets(masked, names, tied.sort(byStart))];
  return (mayInterestSecretlint(masked) ? [...own, ...secretlintSpans(masked, own)] : own).sort(byStart);
}

/** A word inside a secret, such as the KEY that ends a PEM block, names nothing. */
function outside(spans: Span[], names: Name[]): Name[] {
  let next = 0;
  return names.filter(({ start }) => {
    while ((spans[next]?.[1] ?? Infinity) <= start) next++;
    return start < (spans[next]?.[0] ?? Infinity);
  });
}

const byStart = (one: Span, other: Span): number => one[0] - other[0];

/**
 * secretlint reports a whole connection string or assignment, and can stop short of its end.
 * Where one of the exact spans covers the same secret, the name or host beside it is worth keeping.
 */
function secretlintSpans(text: string, exact: Span[]): Span[] {
  const { findSecretlintSpans }: typeof import('./secretlint.ts') = require('./secretlint.ts');
  const covered = new Uint8Array(text.length);
  for (const [start, end] of exact) covered.fill(1, start, end);
  // secretlint wants no letter before a token, and Chinese or Japanese puts no space there.
  return findSecretlintSpans(text.replace(/[\u0080-\uffff]/g, '~')).filter(([start, end]) => {
    const found = text.slice(start, end);
    if (/\[REDACTED\]|:(?:pass|password|PASSWORD)@/.test(found) || text.startsWith('_authToken=', start)) return false;
    return !/:\/\/|secret_?access/i.test(found) || !covered.subarray(start, end).includes(1);
  });
}
