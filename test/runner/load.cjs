const { readFileSync, writeFileSync } = require('node:fs');
const { Script } = require('node:vm');

// Every process loads the whole bundle, and would otherwise parse it anew.

const compile = (bundle, cachedData) => new Script(readFileSync(bundle, 'utf8'), { filename: bundle, cachedData });

const loaded = {};

/** What the bundle exports. */
exports.load = (bundle) => {
  if (!loaded.exports) compile(bundle, readFileSync(`${bundle}.code`)).runInThisContext()(loaded, require);
  return loaded.exports;
};

// V8 takes compiled code only from a process with the same flags, so the runner starts this file with those of the tests.
if (require.main === module) writeFileSync(`${process.argv[2]}.code`, compile(process.argv[2]).createCachedData());
