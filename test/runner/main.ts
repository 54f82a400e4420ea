import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { accessSync, constants, mkdirSync, readdirSync, readFileSync, statfsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join, relative, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { scratchFolder } from '../support/scratch.ts';
import { inBatches } from './batches.ts';
import { bundleTests } from './bundle.ts';

// Usage: npm test -- [PATH...] [-t PATTERN]      Likewise test:stress, test:host and test:conformance.
//   npm test -- test/search/search.test.ts       one file
//   npm test -- test/git/ purge                  the files whose paths hold any of these
//   npm test -- guards -t 'never guards'         of those, the tests whose names match

const PACKAGE = resolve(__dirname, '../..');
const SUITES = { 'test/stress/': 'stress', 'test/real-host/': 'host', 'test/conformance/': 'conformance' };
/** All that the tests get of the caller's environment. */
const PASSED_ON = /^(?:PATH|TMPDIR|TERM|NO_COLOR|FORCE_COLOR|TEST_(?:TOOLS|GIT)|(?:PROPERTY|STRESS)_\w+)$/;

function findTests(suite, parts) {
  const suiteOf = (path) => Object.entries(SUITES).find(([folder]) => path.startsWith(folder))?.[1] ?? 'quick';
  const under = (folder) =>
    readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
      if (entry.name === 'node_modules') return [];
      return entry.isDirectory() ? under(join(folder, entry.name)) : relative(PACKAGE, join(folder, entry.name));
    });
  const wanted = parts.map((part) => relative(PACKAGE, part) + (part.endsWith('/') ? '/' : ''));
  return under(join(PACKAGE, 'test'))
    .filter((path) => /\.(?:test\.ts|bats)$/.test(path) && suiteOf(path) === suite)
    .filter((path) => wanted.length === 0 || wanted.some((part) => path.includes(part)));
}

/** Files in memory make the quick suite a quarter quicker. The other suites keep to a real disk. */
function memoryDisk() {
  try {
    // In a container it is often small, or runs no programs.
    const { bavail, bsize } = statfsSync('/dev/shm');
    const mount = readFileSync('/proc/mounts', 'utf8')
      .match(/^\S+ \/dev\/shm .*/gm)
      .at(-1);
    accessSync('/dev/shm', constants.W_OK);
    return bavail * bsize > 2 ** 29 && !mount.includes('noexec') ? { TMPDIR: '/dev/shm' } : {};
  } catch {
    return {};
  }
}

function environmentFor(suite, folder) {
  // The host's tests install from the caller's npm registry. They run the product only through a Sandbox.
  if (suite === 'host') return process.env;
  const home = join(folder, 'home');
  mkdirSync(home);
  const passed = Object.entries(process.env).filter(([name]) => PASSED_ON.test(name));
  return {
    ...(suite === 'quick' && memoryDisk()),
    ...Object.fromEntries(passed),
    ...(process.env.TEST_GIT && { PATH: `${process.env.TEST_GIT}:${process.env.PATH}` }),
    HOME: home,
    LANG: 'C.UTF-8',
    TEST_NODE: process.execPath,
    TEST_TEMPLATES: folder,
  };
}

/** For the tests' own processes, and not the product's. V8's flags come and go, and Node refuses one that it lacks. */
function v8Flags() {
  const known = execFileSync(process.execPath, ['--v8-options'], { encoding: 'utf8' });
  return [
    // Starting a child process costs in proportion to the parent's memory, and the tests start thousands.
    '--max-semi-space-size=1',
    // A file's tests are over before most optimising has paid for itself.
    '--interrupt-budget=2000000',
    '--no-regexp-peephole-optimization',
  ].filter((flag) => known.includes(`  ${flag.replace(/^--no-/, '--').split('=')[0]} (`));
}

async function main() {
  const { values, positionals } = parseArgs({ allowPositionals: true, options: { name: { type: 'string', short: 't' } } });
  const [suite, ...parts] = positionals;
  const files = findTests(suite, parts);
  if (files.length === 0) throw new Error(`No file of the ${suite} suite matches ${parts.join(' or ')}.`);
  const folder = scratchFolder();
  // Tests wait for terminals, deadlines and each other's processes, so one more than there are cores keeps those busy.
  const concurrency = suite === 'host' ? 1 : Math.min(8, availableParallelism() + 1);
  const batches = suite === 'quick' ? inBatches(PACKAGE, files, concurrency) : files.map((file) => [file]);
  const tuning = v8Flags();
  const programs = await bundleTests(PACKAGE, batches, folder, values.name, tuning);
  const flags = [
    '--test',
    `--test-reporter=${join(__dirname, 'reporter.mjs')}`,
    `--test-concurrency=${concurrency}`,
    ...tuning,
    // A batch that hangs is ended and named.
    ...(suite === 'quick' && !process.env.PROPERTY_RUNS ? ['--test-timeout=600000'] : []),
    ...(values.name ? [`--test-name-pattern=${values.name}`] : []),
  ];
  const env = { ...environmentFor(suite, folder), TEST_BUNDLE: folder };
  // Ctrl-C reaches the tests too. This process stays to remove the bundle.
  process.on('SIGINT', () => {});
  const [code] = await once(spawn(process.execPath, [...flags, ...programs], { env, stdio: 'inherit' }), 'exit');
  return code ?? 1;
}

main().then(process.exit, (error) => {
  console.error(error.message);
  process.exit(2);
});
