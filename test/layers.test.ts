import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { PACKAGE } from './support/sandbox.ts';

/** A folder imports only from those after it, so there can be no cycle. A line is a layer of docs/architecture.md. */
const ORDER = `
  commands hooks mcp
  memory events hosts
  upkeep transfer skill-review worker learning
  envelope sharing recording search
  curation recall
  guards lessons context sessions
  model git project redact markdown base`
  .trim()
  .split(/\s+/);

/** Beside types and constants, all that a front end takes from below the service. None of it reads or writes a memory. */
const PURE =
  /^(?:base|markdown|redact)\/|^(?:lessons\/(?:lesson|guard|scores)|guards\/describe|project\/(?:display-path|settings-schema)|sessions\/(?:session-file|session-ref|turn-body|turn-marks)|upkeep\/stats\/weeks)\.ts$/;

const lib = join(PACKAGE, 'lib');
const files = readdirSync(lib, { recursive: true }).filter((path) => /\/.*\.ts$/.test(path));
const folderOf = (path) => path.split('/')[0];
const imports = files.flatMap((from) =>
  Array.from(
    readFileSync(join(lib, from), 'utf8').matchAll(/(?:^(?:import|export) ([^;]*?) from |(?:require|import)\()'(\.[^']+)'/gm),
    ([, names = 'all', path]) => ({ from, to: join(dirname(from), path), names }),
  ),
);
const offenders = (isWrong) => imports.filter(isWrong).map(({ from, to }) => `${from} imports ${to}`);

test('every folder has a place in the order, and imports only from those after it', () => {
  assert.deepEqual(new Set(files.map(folderOf)), new Set(ORDER));
  assert.deepEqual(
    offenders(({ from, to }) => ORDER.indexOf(folderOf(to)) < ORDER.indexOf(folderOf(from))),
    [],
  );
});

test("only the lists of hosts reach into a host's adapter", () => {
  const adapterOf = (path) => /^hosts\/(?!common)(\w+)\//.exec(path)?.[1];
  const isOutside = ({ from, to }) => adapterOf(to) && adapterOf(to) !== adapterOf(from);
  const isListing = ({ from, to }) =>
    /^hosts\/(?:(?:registry|other-hosts)\.ts hosts\/\w+\/adapter|setups\.ts hosts\/\w+\/setup)\.ts$/.test(`${from} ${to}`);
  assert.deepEqual(
    offenders((line) => isOutside(line) && !isListing(line)),
    [],
  );
});

test('a front end reads and writes the memory only through the service and the events', () => {
  const takesCode = (names) => !names.startsWith('type ') && /\b[a-z]/.test(names.replace(/\btype \w+|\b[A-Z_]+\b/g, ''));
  const skipsService = ({ from, to, names }) =>
    ORDER.indexOf(folderOf(from)) < ORDER.indexOf('memory') &&
    ORDER.indexOf(folderOf(to)) > ORDER.indexOf('hosts') &&
    takesCode(names) &&
    !PURE.test(to);
  assert.deepEqual(offenders(skipsService), []);
});

test('a folder fits on a screen', () => {
  const folders = [...new Set(files.map(dirname))];
  assert.deepEqual(
    folders.filter((folder) => readdirSync(join(lib, folder)).length > 24),
    [],
  );
});
