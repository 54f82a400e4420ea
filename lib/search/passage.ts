export interface Evidence {
  weight: number;
  places: number[];
}

export interface Passage {
  score: number;
  /** The place of its last word. */
  end: number;
}

const SATURATION = 0.6;
/** A place and the index of its evidence are packed into one number, so that a typed array can sort them. */
const SLOTS = 256;

/** What each further occurrence in a passage adds. Past the last, nothing worth counting. */
const GAINS = Array.from({ length: 32 }, (_, before) => saturated(before + 1) - saturated(before));

/** The best run of words of each width. All runs are equally long, so this is BM25 with no correction for length. */
export function bestPassages(evidence: Evidence[], widths: number[]): Passage[] {
  const packed = new Float64Array(evidence.reduce((sum, { places }) => sum + places.length, 0));
  let filled = 0;
  evidence.forEach(({ places }, index) => {
    for (let at = 0; at < places.length; at++) packed[filled++] = (places[at] ?? 0) * SLOTS + index;
  });
  packed.sort();
  const weights = new Float64Array(evidence.map(({ weight }) => weight));
  return widths.map((width) => slide(packed, weights, width));
}

function slide(packed: Float64Array, weights: Float64Array, width: number): Passage {
  const counts = new Uint32Array(weights.length);
  let score = 0;
  let bestScore = 0;
  let bestEnd = 0;
  for (let first = 0, last = 0; last < packed.length; last++) {
    const entering = packed[last] ?? 0;
    const index = entering & (SLOTS - 1);
    const before = counts[index] ?? 0;
    counts[index] = before + 1;
    score += (weights[index] ?? 0) * (GAINS[before] ?? 0);
    for (; (packed[first] ?? 0) < entering - width * SLOTS; first++) {
      const leaving = (packed[first] ?? 0) & (SLOTS - 1);
      const after = (counts[leaving] ?? 0) - 1;
      counts[leaving] = after;
      score -= (weights[leaving] ?? 0) * (GAINS[after] ?? 0);
    }
    if (score > bestScore + 1e-9) {
      bestScore = score;
      bestEnd = entering;
    }
  }
  return { score: bestScore, end: Math.floor(bestEnd / SLOTS) };
}

function saturated(count: number): number {
  return ((SATURATION + 1) * count) / (count + SATURATION);
}
