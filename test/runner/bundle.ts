import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { build } from 'esbuild';

const quote = JSON.stringify;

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
 * Returns a small program for each test file, which runs it.
 */
export async function bundleTests(root, files, folder, pattern) {
  const modules = files
    .filter((file) => file.endsWith('.ts'))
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
    banner: { js: `require = require('node:module').createRequire(${quote(join(root, 'test/run'))});` },
    plugins: [keepFolders],
    tsconfigRaw: {},
    minifyWhitespace: true,
    lineLimit: 200,
    sourcemap: 'external',
    sourcesContent: false,
    logLevel: 'error',
  });
  return files.map((file) => {
    // Node starts files in the order of their names. bats files are slow, and should not be left for the end.
    const [kind, code] = file.endsWith('.bats')
      ? ['bats', `require(${quote(join(__dirname, 'bats.cjs'))}).reportBats(${quote(join(root, file))}, ${quote(pattern)});`]
      : ['node', `require(${quote(bundle)})[${quote(file)}]();`];
    const program = join(folder, kind, `${file}.cjs`);
    mkdirSync(dirname(program), { recursive: true });
    writeFileSync(program, code);
    return program;
  });
}
