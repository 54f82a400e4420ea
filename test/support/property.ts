import fc from 'fast-check';

/** `PROPERTY_RUNS=5000` makes a longer run, and `PROPERTY_SEED` another one. */
const RUNS = Number(process.env.PROPERTY_RUNS ?? 100);
const SEED = Number(process.env.PROPERTY_SEED ?? 1);

/** Checks a property on the same inputs every time. A costly one takes only a `share` of the runs. */
export function check(property, share = 1) {
  return fc.assert(property, { seed: SEED, numRuns: Math.ceil(RUNS * share), includeErrorInReport: true });
}

/** Text made of the given pieces, which meets the hard cases far sooner than random characters do. */
export function textOf(pieces, maxLength = 12) {
  const piece = fc.oneof({ arbitrary: fc.constantFrom(...pieces), weight: 6 }, fc.string({ unit: 'grapheme', maxLength: 3 }));
  return fc.array(piece, { maxLength, size: 'max' }).map((parts) => parts.join(''));
}
