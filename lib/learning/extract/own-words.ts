import { withoutFences } from '../../markdown/prose.ts';

/** Past this length a message is mostly pasted, and only its two ends are likely to be the person's own. */
const LONG_MESSAGE = 1_500;
const PASTED_LINE =
  /^(?: {4}|\t|\s*(?:>|[+│|#$]|\/\/|\/\*|--|\d+[:→]|\d{4}-\d\d-\d\d|\[\w+\]|(?:error|warning|fatal|hint|note|remote):))/i;
const RELAYING =
  /\b(?:says?|said|reads?|wrote|got|feedback|review|page|docs?|readme|output|error|log|following|translate|summari[sz]e)\b[^.\n]{0,40}:\s*/i;

/** The sentences of a message that the person wrote as their own, leaving out code, quotations and pasted text. */
export function ownSentences(message: string): string[] {
  const unfenced = withoutElements(withoutFences(message));
  const paragraphs = unfenced.trim().split(/\n\s*\n/);
  const ends = unfenced.length > LONG_MESSAGE && paragraphs.length > 2 ? [paragraphs[0], paragraphs.at(-1)] : paragraphs;
  const text = ends.join('\n');
  const relayed = RELAYING.exec(text);
  return (relayed ? text.slice(0, relayed.index) : text)
    .split('\n')
    .filter((line) => line.length <= LONG_MESSAGE && !PASTED_LINE.test(line))
    .flatMap((line) => line.split(/(?<=[.!?])(?<!\b(?:e\.g|i\.e|etc|vs)\.)\s+|(?<=[。！？])/))
    .map((sentence) => sentence.replace(/^\s*(?:[-*•]|\d+[.)])\s+/, '').trim())
    .filter(Boolean);
}

/** In one pass: a pattern that looks for each tag's end takes seconds on a pasted page of tags that have none. */
function withoutElements(text: string): string {
  const lastEnds = new Map(Array.from(text.matchAll(/<\/([\w-]+)>/g), (end) => [end[1], end.index]));
  let [kept, from] = ['', 0];
  for (const { 1: name, index } of text.matchAll(/<([\w-]{1,60})(?:\s[^<>\n]{0,200})?>/g)) {
    if (index < from || (lastEnds.get(name) ?? -1) < index) continue;
    kept += text.slice(from, index);
    from = text.indexOf(`</${name}>`, index) + `</${name}>`.length;
  }
  return kept + text.slice(from);
}
