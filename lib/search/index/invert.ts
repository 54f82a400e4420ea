import { eachWord, isUnspaced } from '../../base/tokens.ts';
import { PARTS, type Section, searchedLines } from '../outline.ts';
import { searchStem } from '../stem.ts';
import { PART_MARK, wordKey } from './format.ts';

/** One occurrence is three numbers: the next occurrence of the same form, the session, and place * 4 + part. */
const FIELDS = 3;
const NONE = 0;

/** Collects where each word occurs. A segment has millions of occurrences, so they are chains in one typed array. */
export class Inverter {
  private readonly forms = new Map<string, number>();
  private readonly firsts: number[] = [];
  private readonly lasts: number[] = [];
  private occurrences = new Uint32Array(1024 * FIELDS);
  private used = FIELDS;

  /** Returns the place at which each line starts, and then the session's length in words. */
  add(session: number, lines: string[], sections: Section[]): number[] {
    const lineStarts: number[] = [];
    let next = 0;
    let part = 0;
    const record = (form: string, place: number): void => this.record(form, session, place * 4 + part);
    const noteWord = (word: string, isPart: boolean): void => {
      if (isPart) record(PART_MARK + word, next - 1);
      else record(word, next++);
      // One character can be a word in Chinese.
      if (word.length > 1 && isUnspaced(word)) for (const character of word) record(PART_MARK + character, next - 1);
    };
    for (const section of sections) {
      part = PARTS.indexOf(section.part);
      for (const line of searchedLines(lines, section)) {
        lineStarts.push(next);
        eachWord(line, noteWord);
      }
      // A phrase does not run from one turn into the next.
      next++;
    }
    return [...lineStarts, next];
  }

  /** The keys in order, each with the number that `each` takes. */
  sortedKeys(): { key: string; form: number }[] {
    const keys = Array.from(this.forms, ([text, form]) => ({ key: keyOf(text), form }));
    return keys.sort((a, b) => (a.key < b.key ? -1 : 1));
  }

  each(form: number, visit: (session: number, placeAndPart: number) => void): void {
    const { occurrences } = this;
    for (let at = this.firsts[form] ?? NONE; at !== NONE; at = occurrences[at] ?? NONE) {
      visit(occurrences[at + 1] ?? 0, occurrences[at + 2] ?? 0);
    }
  }

  private record(text: string, session: number, placeAndPart: number): void {
    const at = this.used;
    this.used += FIELDS;
    if (this.used > this.occurrences.length) {
      const larger = new Uint32Array(2 * this.used);
      larger.set(this.occurrences);
      this.occurrences = larger;
    }
    this.occurrences[at + 1] = session;
    this.occurrences[at + 2] = placeAndPart;
    const form = this.forms.get(text);
    if (form === undefined) {
      this.forms.set(text, this.firsts.length);
      this.firsts.push(at);
      this.lasts.push(at);
    } else {
      this.occurrences[this.lasts[form] ?? NONE] = at;
      this.lasts[form] = at;
    }
  }
}

function keyOf(form: string): string {
  return wordKey(searchStem(form.replace(PART_MARK, '')), form);
}
