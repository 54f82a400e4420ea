const UNCLOSED = '[the rest is left out: its private tag is not closed]';
const TAG = /(?<![`"'“])<private>|<private>(?![`"'”])|<\/private>/gi;
/** Before one of these words, the tag is spoken of and not used. */
const NOUN = /^[ -](?:tag|block|span|section|element|marker|markup)s?\b/i;

/**
 * Drops what stands between `<private>` and `</private>`. In a message an unclosed span runs to the end, since half a secret is
 * a secret. A document goes on to other matters, so there a tag in the middle of a line reaches only to the end of that line.
 */
export function dropPrivate(text: string, isMessage: boolean): string {
  if (!/<private>/i.test(text)) return text;
  let kept = '';
  let from = 0;
  for (const { start, end } of findSpans(text)) {
    if (start < from) continue;
    kept += text.slice(from, start);
    from = end ?? reachOfUnclosed(text, start, isMessage);
    if (end === undefined) kept += UNCLOSED;
  }
  return kept + text.slice(from);
}

/** In the order in which they open. A closing tag belongs to the nearest one that is open. */
function findSpans(text: string): { start: number; end?: number }[] {
  const spans: { start: number; end?: number }[] = [];
  const open: typeof spans = [];
  for (const { 0: tag, index } of text.matchAll(TAG)) {
    if (tag[1] === '/') {
      const span = open.pop();
      if (span) span.end = index + tag.length;
    } else {
      const span = { start: index };
      spans.push(span);
      open.push(span);
    }
  }
  return spans.filter(({ start, end }) => !isMention(text, start, end));
}

function isMention(text: string, start: number, end: number | undefined): boolean {
  const after = text.slice(start + '<private>'.length, start + 40);
  if (end !== undefined) return /^ ?(?:…|\.{3}|and) ?<\/private>/i.test(after);
  const isTypeArgument = text.startsWith('<Private>', start) && /\w/.test(text.charAt(start - 1));
  return isTypeArgument || NOUN.test(after);
}

function reachOfUnclosed(text: string, start: number, isMessage: boolean): number {
  const lineEnd = text.indexOf('\n', start);
  if (isMessage || lineEnd === -1) return text.length;
  const hasWordsBefore = /\p{L}/u.test(text.slice(text.lastIndexOf('\n', start) + 1, start));
  const hasWordsAfter = text.slice(start + '<private>'.length, lineEnd).trim() !== '';
  return hasWordsBefore && hasWordsAfter ? lineEnd : text.length;
}
