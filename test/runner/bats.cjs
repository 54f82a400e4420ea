const { spawn } = require('node:child_process');
const { once } = require('node:events');
const { relative } = require('node:path');
const { text } = require('node:stream/consumers');
const { describe, test } = require('node:test');
const { format } = require('node:util');
const { runInNewContext } = require('node:vm');

/** The descriptor on which test/support/resident.bash asks. */
const CHANNEL = 7;

/** Runs a bats file, and reports each of its tests as one of Node's, so that a run has one list of failures and one total. */
exports.reportBats = async (file, pattern, loadResident) => {
  const started = performance.now();
  const flags = ['--tap', '--print-output-on-failure', ...(pattern ? ['--filter', pattern] : [])];
  const stdio = Array.from({ length: CHANNEL + 1 }, (_, fd) => ([1, 2, CHANNEL].includes(fd) ? 'pipe' : 'ignore'));
  const bats = spawn('bats', [...flags, file], { stdio, env: { ...process.env, TEST_RESIDENT: '1' } });
  serve(bats.stdio[CHANNEL], loadResident);
  const [[status], stdout, stderr] = await Promise.all([once(bats, 'exit'), text(bats.stdout), text(bats.stderr)]);
  bats.stdio[CHANNEL].destroy();
  const results = [...stdout.matchAll(/^(not )?ok \d+ (.*?)(?: # skip ?(.*))?\n((?:#.*\n)*)/gm)];
  describe(`${relative('.', file)}, in ${((performance.now() - started) / 1000).toFixed(1)} s`, () => {
    for (const [, failed, name, skip, report] of results) {
      test(name, { skip: skip === '' || skip }, () => failed && fail(report.replace(/^# ?/gm, '')));
    }
    if (status !== 0 && !results.some(([, failed]) => failed)) test('bats runs the file', () => fail(stdout + stderr));
  });
};

/** A request is a count and that many words, and an answer is a status and two outputs. A NUL ends each. */
function serve(channel, loadResident) {
  let words = [''];
  const answer = async ([service, ...args]) => {
    if (service === 'evaluate') return { code: 0, stdout: `${format(runInNewContext(args[0], { input: args[1] }))}\n`, stderr: '' };
    return loadResident()[service](...args);
  };
  channel.setEncoding('utf8').on('data', async (data) => {
    words.push(...(words.pop() + data).split('\0'));
    if (words.length < Number(words[0]) + 2) return;
    const request = words.slice(1, -1);
    words = [''];
    // No test expects this status, so a crash cannot pass for a refusal.
    const { code, stdout, stderr } = await answer(request).catch((error) => ({ code: 125, stdout: '', stderr: error.stack }));
    channel.write([code, stdout, stderr].map((part) => `${String(part).replaceAll('\0', '')}\0`).join(''));
  });
}

function fail(report) {
  // bats has named the line, and this file's stack would only hide it.
  throw Object.assign(new Error(report), { stack: report });
}
