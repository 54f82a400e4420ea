import { stem } from 'porter2';

// The one tokenizer: the curator, recall and search must agree on what a term is.

const STOP_WORDS = new Set(
  `a about after all also am an and any are as at be because been before being but by can could did do does doing for from
  had has have having he her here hers him his how i if in into is it its just me my of on or our ours please s she should
  so some such t than that the their them then there these they this those to too us very was we were what when where which
  while who whom why will with would you your d ll m re ve`.split(/\s+/),
);

const CJK = String.raw`\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}\p{Script=Thai}ー`;
export const MAX_WORD = 64;

// Unicode classes take milliseconds to compile, so plain ASCII text does without them.
let unicode: { word: RegExp; cjk: RegExp; optionalMarks: RegExp } | undefined;
function unicodePatterns(): NonNullable<typeof unicode> {
  unicode ??= {
    word: new RegExp(String.raw`[${CJK}]+|(?:(?![${CJK}])[\p{L}\p{N}\p{M}])+`, 'gu'),
    cjk: new RegExp(`^[${CJK}]`, 'u'),
    // Accents on Latin and Greek letters, and the vowel marks that Hebrew and Arabic mostly go without.
    optionalMarks: /(?<=[A-Za-z\u0370-\u03ff])[\u0300-\u036f]+|[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u064b-\u0652\u0670]+/g,
  };
  return unicode;
}

const isAscii = (text: string): boolean => !/[\u0080-\uffff]/.test(text);

/** Dashes, curly quotes, arrows and ticks are in most lines of a session, and are no part of any word. */
const isPlain = (text: string): boolean => !/[\u0080-\u200f\u2028-\u218f\u2400-\u24ff\u2768-\uffff]/.test(text);

/** Letters that Unicode does not split into a base and an accent. */
const LETTERS: Record<string, string> = { ß: 'ss', æ: 'ae', œ: 'oe', ø: 'o', ł: 'l', đ: 'd', ı: 'i', ς: 'σ', ё: 'е' };

/** Lower case, without accents: `Größe` and `grosse` fold alike. */
export function fold(text: string): string {
  if (isAscii(text)) return text.toLowerCase();
  const bare = text.normalize('NFKD').replace(unicodePatterns().optionalMarks, '').normalize('NFC');
  return bare.toLowerCase().replace(/[ßæœøłđıςё]/g, (letter) => LETTERS[letter] ?? letter);
}

/** Folded words, in order. An identifier gives itself and its parts; text without spaces gives overlapping pairs. */
export function words(text: string): string[] {
  const found: string[] = [];
  eachWord(text, (word) => found.push(word));
  return found;
}

/** Like `words`, but says which are parts of the word before. The others are the same whatever the text's case. */
export function eachWord(text: string, visit: (word: string, isPart: boolean) => void): void {
  const plain = isPlain(text);
  const runs = plain ? text.match(/[A-Za-z0-9]+/g) : text.normalize('NFKC').match(unicodePatterns().word);
  for (const run of runs ?? []) {
    if (!plain && isUnspaced(run)) {
      const characters = [...run];
      if (characters.length === 1) visit(run, false);
      for (let index = 1; index < characters.length; index++) visit(`${characters[index - 1]}${characters[index]}`, false);
    } else if (run.length <= MAX_WORD) {
      const folded = plain ? run.toLowerCase() : fold(run);
      visit(folded, false);
      // `oauth2` and `sha256` are asked for without their numbers.
      const unnumbered = folded.charCodeAt(folded.length - 1) < 58 ? /^([a-z]{3,})\d+$/.exec(folded)?.[1] : undefined;
      if (unnumbered) visit(unnumbered, true);
      if (folded === run || !/[a-z][A-Z]|\d[A-Z][a-z]{2}|[A-Z]{2}[a-z]{2}/.test(run)) continue;
      for (const part of run.split(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/)) visit(fold(part), true);
    }
  }
}

/** Whether a word is in a script that is split into pairs of characters. */
export function isUnspaced(word: string): boolean {
  return word.charCodeAt(0) >= 0xe00 && unicodePatterns().cjk.test(word);
}

export function isStopWord(word: string): boolean {
  return STOP_WORDS.has(word);
}

export function stemOf(word: string): string {
  return /^[a-z]{3,}$/.test(word) ? stem(word) : word;
}

/** The stems of the words that carry meaning. */
export function terms(text: string): string[] {
  return words(text)
    .filter((word) => !STOP_WORDS.has(word))
    .map(stemOf);
}
