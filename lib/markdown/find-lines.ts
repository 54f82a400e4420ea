// Where some words stand in a file. Markup and the places where lines are wrapped make no difference.

export interface Passage {
  /** Of its first line, from 1. */
  number: number;
  /** Its whole lines, without the bullet or the indentation. */
  text: string;
}

export interface Finder {
  /** The next passage that has the longest end of `text`. Each search goes on from the last. */
  next(text: string): Passage | undefined;
  /** The first line of a passage that says `text`, and nothing more. */
  lineOf(text: string): number | undefined;
}

const MARKER = /^[\s>]*(?:(?:[-*+•]|\d+[.)])\s+(?:\[[ xX]\]\s+)?)?/;

const wordsOf = (text: string): string[] => text.normalize('NFC').match(/[\p{L}\p{N}]+/gu) ?? [];

export function finderIn(file: string): Finder {
  const lines = file.split(/\r\n?|\n/).map((line) => line.replace(MARKER, '').trim());
  const starts: number[] = [];
  let all = '';
  for (const line of lines) {
    starts.push(all.length);
    for (const word of wordsOf(line)) all += ` ${word}`;
  }
  const bounds = new Set([...starts, all.length]);
  all += ' ';
  const lineAt = (offset: number): number => starts.findLastIndex((start) => start <= offset);
  let from = 0;

  return {
    next(text) {
      const words = wordsOf(text);
      let found: [number, number] | undefined;
      for (let length = 1; length <= words.length; length++) {
        const wanted = ` ${words.slice(-length).join(' ')} `;
        const at = all.indexOf(wanted, found ? Math.max(from, found[0] - wanted.length) : from);
        if (at === -1) break;
        found = [at, at + wanted.length - 1];
      }
      if (!found) return undefined;
      from = found[1];
      const first = lineAt(found[0]);
      return {
        number: first + 1,
        text: lines
          .slice(first, lineAt(found[1] - 1) + 1)
          .filter(Boolean)
          .join(' '),
      };
    },
    lineOf(text) {
      const wanted = ` ${wordsOf(text).join(' ')} `;
      for (let at = all.indexOf(wanted); at !== -1; at = all.indexOf(wanted, at + 1))
        if (bounds.has(at) && bounds.has(at + wanted.length - 1)) return lineAt(at) + 1;
      return undefined;
    },
  };
}
