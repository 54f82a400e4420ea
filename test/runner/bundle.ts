import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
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
 * Returns a small program for each test file, which runs it in a Node that has these `flags`.
 */
export async function bundleTests(root, files, folder, pattern, flags) {
  const modules = files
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
  const moduleOf = (file) => `require(${quote(loader)}).load(${quote(bundle)})[${quote(file)}]()`;
  const reportBats = `require(${quote(join(__dirname, 'bats.cjs'))}).reportBats`;
  return files.map((file) => {
    // Node starts files in the order of their names. bats files are slow, and should not be left for the end.
    const [kind, code] = file.endsWith('.bats')
      ? ['bats', `${reportBats}(${quote(join(root, file))}, ${quote(pattern)}, () => ${moduleOf(RESIDENT)});`]
      : ['node', `${moduleOf(file)};`];
    const program = join(folder, kind, `${file}.cjs`);
    mkdirSync(dirname(program), { recursive: true });
    writeFileSync(program, code);
    return program;
  });
}
