// Moves the wall clock by FAKE_CLOCK_SECS, while that is set. File times move with it, or every lock would look abandoned.
const fs = require('node:fs');

const offset = () => Number(process.env.FAKE_CLOCK_SECS ?? 0) * 1000;
const { now } = Date;
const { statSync } = fs;

Date.now = () => now() + offset();
fs.statSync = (...args) => {
  const stats = statSync(...args);
  if (typeof stats?.mtimeMs === 'number') stats.mtimeMs += offset();
  return stats;
};
