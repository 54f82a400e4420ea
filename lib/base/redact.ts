import { findSecretSpans, type Span } from './secret-patterns.ts';
import { printable } from './text.ts';

export const REDACTED = '[REDACTED]';

/** Text that may reach a file, git or a model: no secrets, no `<private>` spans and no control characters. */
export function redact(original: string): string {
  const { findSecretlintSpans }: typeof import('./secretlint.ts') = require('./secretlint.ts');
  const text = dropPrivate(printable(original));
  const own = findSecretSpans(text);
  // secretlint reports a whole connection string or assignment, and can stop short of its end.
  // Where one of the exact spans covers the same secret, the host name around it is worth keeping.
  const wide = findSecretlintSpans(text).filter(([start, end]) => {
    const found = text.slice(start, end);
    if (found.includes(REDACTED)) return false;
    return !/:\/\/.*@|secret_?access/i.test(found) || !own.some(([from, to]) => from < end && to > start);
  });
  return blank(text, [...own, ...wide]);
}

/** An unclosed span runs to the end, since half a secret is a secret. The tag itself can be named in backticks. */
export function dropPrivate(text: string): string {
  let depth = 0;
  let kept = '';
  let from = 0;
  for (const tag of text.matchAll(/(?<!`)<private>|<private>(?!`)|<\/private>/gi)) {
    const closing = tag[0][1] === '/';
    if (closing && depth === 0) continue;
    if (depth === 0) kept += text.slice(from, tag.index);
    depth += closing ? -1 : 1;
    from = tag.index + tag[0].length;
  }
  return depth > 0 ? kept : kept + text.slice(from);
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
