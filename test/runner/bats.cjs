const { spawnSync } = require('node:child_process');
const { relative } = require('node:path');
const { describe, test } = require('node:test');

/** Runs a bats file, and reports each of its tests as one of Node's, so that a run has one list of failures and one total. */
exports.reportBats = (file, pattern) => {
  const started = performance.now();
  const flags = ['--tap', '--print-output-on-failure', ...(pattern ? ['--filter', pattern] : [])];
  const { status, stdout, stderr, error } = spawnSync('bats', [...flags, file], { encoding: 'utf8', maxBuffer: 1 << 30 });
  if (error) throw error;
  const results = [...stdout.matchAll(/^(not )?ok \d+ (.*?)(?: # skip ?(.*))?\n((?:#.*\n)*)/gm)];
  describe(`${relative('.', file)}, in ${((performance.now() - started) / 1000).toFixed(1)} s`, () => {
    for (const [, failed, name, skip, report] of results) {
      test(name, { skip: skip === '' || skip }, () => failed && fail(report.replace(/^# ?/gm, '')));
    }
    if (status !== 0 && !results.some(([, failed]) => failed)) test('bats runs the file', () => fail(stdout + stderr));
  });
};

function fail(report) {
  // bats has named the line, and this file's stack would only hide it.
  throw Object.assign(new Error(report), { stack: report });
}
