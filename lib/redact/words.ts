/** A table of words, written with spaces between them. */
export const setOf = (words: string): Set<string> => new Set(words.trim().split(/\s+/));

/** The words and numbers of an identifier in any style, in lower case: `APIKey_v2` has api, key, v and 2. */
export function wordsOf(identifier: string): string[] {
  return (identifier.match(/[A-Z]+s?(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? []).map((word) => word.toLowerCase());
}

/** For each letter from a to z, those that commonly follow it in English and in code. */
const FOLLOWERS = `bcdfgiklmnprstuvwy aeijlorsuy acehiklorstu adeilorsu abcdefgilmnopqrstvwxy aefilorstuy aeghilnorstu aeiortu
  abcdefgklmnoprstvxz eos eis abdeilostuy abeimopsu acdefgiklnopstuvy abcdefgiklmnoprstuvw aehiloprstu u acdefgiklmnorstuvy
  acefhiklopstuwy acehiloprstuy abcdefgilmnprst aeio aehinors aceipt enops eo`.split(/\s+/);

const isDigit = (character: string): boolean => character >= '0' && character <= '9';

/**
 * Whether a machine made this up. In a name, about one pair of neighbours in five is a change to a capital, to or from a digit,
 * or between letters that seldom meet. In random text it is two in three.
 */
export function isRandom(text: string): boolean {
  let [pairs, breaks] = [0, 0];
  for (const run of text.match(/[A-Za-z\d]{2,}/g) ?? []) {
    const lower = run.toLowerCase();
    for (let index = 1; index < run.length; index++) {
      const [before, after] = [lower.charAt(index - 1), lower.charAt(index)];
      if (isDigit(before) && isDigit(after)) continue;
      pairs++;
      const startsWord = run[index - 1] === before && run[index] !== after;
      if (startsWord || !FOLLOWERS[before.charCodeAt(0) - 97]?.includes(after)) breaks++;
    }
  }
  return breaks >= 5 && breaks >= 0.45 * pairs;
}
