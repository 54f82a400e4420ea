const { createHash } = require('node:crypto');

/** Like Math.random, but the same numbers for the same seed. */
exports.seededRandom = (seed) => {
  let drawn = 0;
  return () => createHash('sha1').update(`${seed} ${drawn++}`).digest().readUInt32BE() / 2 ** 32;
};
