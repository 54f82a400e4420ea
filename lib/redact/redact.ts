import { printable } from '../base/text.ts';
import type { Span } from './secret-patterns.ts';

// Set up on first use: most hooks answer from the cache, and redact nothing.
const patterns = (): typeof import('./secret-patterns.ts') => require('./secret-patterns.ts');
const assignments = (): typeof import('./secret-assignments.ts') => require('./secret-assignments.ts');
const hints = (): typeof import('./secretlint-hints.ts') => require('./secretlint-hints.ts');

export const REDACTED = '[REDACTED]';

const UNCLOSED = '[the rest is left out: its private tag is not closed]';

/** Text that may reach a file, git or a model: no secrets, no `<private>` spans and no control characters. */
export function redact(original: string): string {
  // Half a surrogate pair would not survive being written as UTF-8.
  const text = dropPrivate(printable(original)).replace(/\p{Cs}/gu, '\ufffd');
  // In JSON or a URL, the last character of an escape would seem to be the first of the token that follows it.
  const masked = text.replace(/\\[nrt]|%(?:3D|20|22)/g, (sequence) => sequence.charAt(0).repeat(sequence.length));
  const own = [...patterns().findTokens(masked), ...assignments().findAssignedSecrets(text)];
  return blank(text, hints().mayInterestSecretlint(masked) ? [...own, ...secretlintSpans(masked, own)] : own);
}

/** An unclosed span runs to the end, since half a secret is a secret. The tag itself can be named in backticks. */
function dropPrivate(text: string): string {
  if (!/<private>/i.test(text)) return text;
  const tags = [...text.matchAll(/(?<!`)<private>|<private>(?!`)|<\/private>/gi)];
  const lastClosing = tags.findLast(([tag]) => tag[1] === '/')?.index ?? -1;
  let depth = 0;
  let kept = '';
  let from = 0;
  for (const { 0: tag, index } of tags) {
    const closing = tag[1] === '/';
    const isTypeArgument = tag === '<Private>' && index > lastClosing && /\w/.test(text.charAt(index - 1));
    if (closing ? depth === 0 : isTypeArgument) continue;
    if (depth === 0) kept += text.slice(from, index);
    depth += closing ? -1 : 1;
    from = index + tag.length;
  }
  return kept + (depth > 0 ? UNCLOSED : text.slice(from));
}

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
    if (found.includes(REDACTED) || text.startsWith('_authToken=', start)) return false;
    return !/:\/\/|secret_?access/i.test(found) || !covered.subarray(start, end).includes(1);
  });
}

function blank(text: string, spans: Span[]): string {
  let result = '';
  let done = 0;
  for (const [start, end] of spans.sort((a, b) => a[0] - b[0])) {
    if (start >= done) result += text.slice(done, start) + REDACTED;
    done = Math.max(done, end);
  }
  return result + text.slice(done);
}
