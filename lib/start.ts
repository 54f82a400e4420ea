import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Script } from 'node:vm';
import { cacheHome } from './base/homes.ts';
import { DAY } from './base/units.ts';

// Each program in dist/ is a copy of this starter. It runs the bundle of its name with the code that V8 compiled for it
// last time, which saves a hook a third of what it adds to Node's own start.

/**
 * V8 compiles a function when it is first called, so the first few runs each add what they met. So does a later one that
 * loads another set of libraries, which shows that it went another way.
 */
const LEARNING_RUNS = 3;
const HEADER = 12;

interface Learned {
  runs: number;
  /** A bit for each set of libraries. */
  ways: number;
}

const program = basename(__filename, '.cjs');
// Each command runs other parts of the command line's bundle.
const variant = program === 'clawlike' && /^[a-z]{1,20}$/.test(process.argv[2] ?? '') ? `-${process.argv[2]}` : '';
// Beside the bundles, unless those are vendored into somebody's repository.
const home = __dirname.endsWith('/.claude/clawlike/dist') ? join(cacheHome(), 'code') : `${__dirname}.code`;
const folder = join(home, `${process.env.CLAWLIKE_BUILD}-${process.version}-${process.arch}`);
const loaded = new Map<string, unknown>();

function load(name: string, key: string = name): unknown {
  const filename = join(__dirname, name);
  const source = `(function (module, exports, require, __filename, __dirname) {${readFileSync(filename, 'utf8')}\n})`;
  const cached = readCode(join(folder, key), source.length);
  const script = new Script(source, { filename, cachedData: cached?.code });
  const { runs, ways } = cached && !script.cachedDataRejected ? cached : { runs: 0, ways: 0 };
  process.once('exit', () => {
    const way = 1 << ([...loaded.keys()].join().length % 31);
    if (runs < LEARNING_RUNS || !(ways & way))
      writeCode(key, script.createCachedData(), { runs: runs + 1, ways: ways | way }, source.length);
  });
  const module = { exports: {} };
  script.runInThisContext()(module, module.exports, requireLibrary, filename, __dirname);
  return module.exports;
}

function requireLibrary(id: string): unknown {
  if (!id.startsWith('./lib-')) return require(id);
  if (!loaded.has(id)) loaded.set(id, load(basename(id)));
  return loaded.get(id);
}

/** V8 does not check its code for damage, and would crash on it. Sampling catches the zeroed blocks that a crash leaves. */
function checksum(code: Buffer, sourceLength: number): number {
  let sum = code.length ^ sourceLength;
  for (let index = 0; index < code.length; index += 251) sum = (Math.imul(sum, 31) + (code[index] as number)) | 0;
  return sum;
}

function readCode(path: string, sourceLength: number): (Learned & { code: Buffer }) | undefined {
  try {
    const bytes = readFileSync(path);
    const code = bytes.subarray(HEADER);
    return bytes.readInt32LE(0) === checksum(code, sourceLength)
      ? { code, runs: bytes.readInt32LE(4), ways: bytes.readInt32LE(8) }
      : undefined;
  } catch {
    return undefined;
  }
}

function writeCode(key: string, code: Buffer, { runs, ways }: Learned, sourceLength: number): void {
  const header = Buffer.alloc(HEADER);
  header.writeInt32LE(checksum(code, sourceLength), 0);
  header.writeInt32LE(runs, 4);
  header.writeInt32LE(ways, 8);
  const draft = join(folder, `.${process.pid}`);
  try {
    if (mkdirSync(folder, { recursive: true })) pruneOldBuilds();
    try {
      writeFileSync(draft, Buffer.concat([header, code]));
      renameSync(draft, join(folder, key));
    } finally {
      rmSync(draft, { force: true });
    }
  } catch {
    // Without a cache the program only starts a little later.
  }
}

function pruneOldBuilds(): void {
  for (const path of readdirSync(home).map((name) => join(home, name))) {
    if (Date.now() - statSync(path).mtimeMs > DAY) rmSync(path, { recursive: true, force: true });
  }
}

// Each library adds a listener.
process.setMaxListeners(0);
(load(`main-${program}.cjs`, program + variant) as { main: () => Promise<void> }).main();
