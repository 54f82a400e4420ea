import { straightQuotes } from '../base/text.ts';

/** The whole words of `text` that the fewest edits turn into `wanted`, whatever their case (Sellers' algorithm). */
export function nearestStretch(text: string, wanted: string): { text: string; edits: number } | undefined {
  const codes = (words: string): number[] =>
    straightQuotes(words)
      .split('')
      .map((unit) => unit.toLowerCase().charCodeAt(0));
  const [haystack, needle] = [codes(text), codes(wanted)];
  // For each length of `wanted`'s start: the edits of its best match that ends here, and where that match starts.
  const [edits, starts] = [Int32Array.from([0, ...needle].keys()), new Int32Array(needle.length + 1)];
  let best = { edits: needle.length, start: 0, end: 0 };
  for (const [at, code] of haystack.entries()) {
    let [diagonal, diagonalStart] = [0, at];
    starts[0] = at + 1;
    for (let length = 1; length <= needle.length; length++) {
      const [extra, extraStart] = [edits[length] as number, starts[length] as number];
      const [replaced, missing] = [diagonal + Number(code !== needle[length - 1]), (edits[length - 1] as number) + 1];
      const least = Math.min(replaced, missing, extra + 1);
      starts[length] = least === replaced ? diagonalStart : least === missing ? (starts[length - 1] as number) : extraStart;
      edits[length] = least;
      [diagonal, diagonalStart] = [extra, extraStart];
    }
    const total = edits[needle.length] as number;
    if (total < best.edits || (total === best.edits && starts[needle.length] === best.start))
      best = { edits: total, start: starts[needle.length] as number, end: at + 1 };
  }
  if (best.end === 0) return undefined;
  const [before, after] = [/\w*$/.exec(text.slice(Math.max(0, best.start - 40), best.start)), /^\w*/.exec(text.slice(best.end))];
  const stretch = text.slice(best.start, best.end);
  return {
    text: `${/^\w/.test(stretch) ? before?.[0] : ''}${stretch}${/\w$/.test(stretch) ? after?.[0] : ''}`.trim(),
    edits: best.edits,
  };
}
