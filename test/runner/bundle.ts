import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { build } from 'esbuild';

const quote = JSON.stringify;
const RESIDENT = 'test/support/resident.ts';

/** Each module keeps the folder that its source is in. The line is shared, so that line numbers hold. */
const keepFolders = {
  name: 'keep-folders',
  setup(builder) {
    builder.onLoad({ filter: /\.ts$/ }, ({ path }) => {
      const source = readFileSync(path, 'utf8');
      if (!source.includes('__dirname')) return undefined;
      return { contents: `const __dirname = ${quote(dirname(path))}; ${source}`, loader: 'ts' };
    });
  },
};

/**
 * Builds the tests and lib/ into one file, since compiling them anew in each test file's process takes most of a second.
 * Returns a small program for each batch of test files, which runs them in a Node that has these `flags`.
 */
export async function bundleTests(root, batches, folder, pattern, flags) {
  const modules = batches
    .flat()
    .map((file) => (file.endsWith('.bats') ? RESIDENT : file))
    .filter((file, index, all) => all.indexOf(file) === index)
    .map((file) => `${quote(file)}: () => require(${quote(`./${file}`)})`);
  const bundle = join(folder, 'tests.cjs');
  await build({
    stdin: { contents: `module.exports = {${modules}};`, resolveDir: root },
    absWorkingDir: root,
    outfile: bundle,
    bundle: true,
    platform: 'node',
    mainFields: ['module', 'main'],
    // They look for their own files.
    external: ['esbuild', 'tsx'],
    banner: {
      js: `(function (module, require) { require = require('node:module').createRequire(${quote(join(root, 'test/run'))});`,
    },
    footer: { js: '})' },
    plugins: [keepFolders],
    tsconfigRaw: {},
    minifyWhitespace: true,
    lineLimit: 200,
    sourcemap: 'external',
    sourcesContent: false,
    logLevel: 'error',
  });
  const loader = join(__dirname, 'load.cjs');
  execFileSync(process.execPath, [...flags, loader, bundle]);
  const moduleOf = (file) => `() => require(${quote(loader)}).load(${quote(bundle)})[${quote(file)}]()`;
  const reportBats = `require(${quote(join(__dirname, 'bats.cjs'))}).reportBats`;
  return batches.map((batch, index) => {
    const steps = batch[0].endsWith('.bats')
      ? batch.map((file) => `await ${reportBats}(${quote(join(root, file))}, ${quote(pattern)}, ${moduleOf(RESIDENT)});`)
      : batch.map((file) => `require('node:test').describe(${quote(file)}, ${moduleOf(file)});`);
    // Node starts files in the order of their names, and names one that hangs or crashes.
    const names = batch.map((file) => basename(file).split('.')[0]).join('+');
    const program = join(folder, `${String(index).padStart(3, '0')}-${names.slice(0, 240)}.cjs`);
    writeFileSync(program, `(async () => {\n${steps.join('\n')}\n})();\n`);
    return program;
  });
}
