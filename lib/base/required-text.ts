/** Plain runs that every match of a regular expression holds, in its own case. Anything doubtful gives none. */
export function requiredText(labelled: string): string[] {
  const source = labelled.replace(/^\(\?P<\w+>\)/, '');
  // Flags and unusual escapes can change what the characters around them mean.
  if (/\(\?[^:]|\\[^\W_sSwWdDbB]|\[:|\[\^?\]/.test(source)) return [];
  let [depth, plain] = [0, ''];
  for (const [token] of source.matchAll(/\\.|\[(?:\\.|[^\]\\])*\]|\{[\d,]*\}|./gs)) {
    if (token === '|' && depth === 0) return [];
    depth += token === '(' ? 1 : token === ')' ? -1 : 0;
    if (/^[*?{]/.test(token)) plain = plain.slice(0, -1);
    plain += depth === 0 && /^[\w-]$/.test(token) ? token : ' ';
  }
  return plain.match(/[\w-]+/g) ?? [];
}
