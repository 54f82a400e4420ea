/** Latin letters, dashes, quotation marks and the ellipsis: one column each. */
const NARROW = /^[ -~\u00a0-\u00ac\u00ae-\u024f\u2010-\u2027]*$/;

/** The columns that text takes in a terminal. The library is slow to load, and most text does not need it. */
export function displayWidth(text: string): number {
  if (NARROW.test(text)) return text.length;
  const { default: stringWidth }: typeof import('string-width') = require('string-width');
  return stringWidth(text);
}

export function padToWidth(text: string, width: number): string {
  return text + ' '.repeat(Math.max(0, width - displayWidth(text)));
}
