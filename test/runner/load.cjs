const { readFileSync, writeFileSync } = require('node:fs');
const { Script } = require('node:vm');

// Every test file's process loads the whole bundle, and parsing it would take longer than most files' tests.

const compile = (bundle, cachedData) => new Script(readFileSync(bundle, 'utf8'), { filename: bundle, cachedData });

/** What the bundle exports. */
exports.load = (bundle) => {
  const module = {};
  compile(bundle, readFileSync(`${bundle}.code`)).runInThisContext()(module, require);
  return module.exports;
};

// V8 takes compiled code only from a process with the same flags, so the runner starts this file with those of the tests.
if (require.main === module) writeFileSync(`${process.argv[2]}.code`, compile(process.argv[2]).createCachedData());
