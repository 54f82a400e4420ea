import { mkdirSync, readdirSync, utimesSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { build, type Plugin } from 'esbuild';
import { messageOf } from './base/errors.ts';
import { listFolder, readOwn, remove, stat, writeAtomic } from './base/files.ts';
import { fingerprint, unique } from './base/text.ts';

// Usage: tsx lib/bundle.ts FOLDER
// Builds one small program for each hook, the worker, the command line and its search.

const root = resolve(__dirname, '..');
const folder = resolve(process.argv[2] ?? join(root, 'dist'));

/** Libraries, the console, the MCP server and the hooks' rarer work get a file each, which a program reads only when it comes to need one. */
const LIBRARIES: Record<string, { imported: string; from: string }> = {
  'lib-console': { imported: '../console/run.ts', from: './lib/commands/console/run.ts' },
  'lib-dotenv': { imported: 'dotenv', from: 'dotenv' },
  'lib-gray-matter': { imported: 'gray-matter', from: 'gray-matter' },
  'lib-marked': { imported: 'marked', from: 'marked' },
  'lib-mcp': { imported: '../../mcp/server.ts', from: './lib/mcp/server.ts' },
  'lib-other-hosts': { imported: './other-hosts.ts', from: './lib/hosts/other-hosts.ts' },
  'lib-re2js': { imported: 're2js', from: 're2js' },
  'lib-secretlint': { imported: './secretlint.ts', from: './lib/redact/secretlint.ts' },
  'lib-simple-git': { imported: 'simple-git', from: 'simple-git' },
  'lib-string-width': { imported: 'string-width', from: 'string-width' },
  'lib-rare-work': { imported: '../events/rare-work.ts', from: './lib/events/rare-work.ts' },
  'lib-git-facts': { imported: './git-facts.ts', from: './lib/guards/git-facts.ts' },
  'lib-resolve': { imported: '../journal/resolve.ts', from: './lib/lessons/journal/resolve.ts' },
  'lib-borrow': { imported: '../context/borrow.ts', from: './lib/context/borrow.ts' },
  'lib-unbash': { imported: 'unbash', from: 'unbash' },
  'lib-undici': { imported: 'undici', from: 'undici' },
  'lib-weakening': { imported: './weakening.ts', from: './lib/events/weakening.ts' },
  'lib-instruction-lines': { imported: './instruction-lines.ts', from: './lib/hosts/instruction-lines.ts' },
  'lib-windows-1252': { imported: 'windows-1252', from: 'windows-1252' },
};

const linkLibraries: Plugin = {
  name: 'link-libraries',
  setup(builder) {
    builder.onResolve({ filter: /./ }, ({ path, importer }) => {
      const name = Object.keys(LIBRARIES).find((key) => LIBRARIES[key]?.imported === path);
      // A library may depend on another version of one of these, so only our own imports are linked.
      return name && importer.endsWith('.ts') ? { path: `./${name}.cjs`, external: true } : undefined;
    });
  },
};

/** gray-matter's YAML parser looks for esprima when it loads, for a `!!js/function` tag that is never enabled. That takes 15 ms. */
const withoutEsprima: Plugin = {
  name: 'without-esprima',
  setup(builder) {
    builder.onLoad({ filter: /\/js-yaml\/type\/js\/function\.js$/ }, ({ path }) => ({
      contents: readOwn(path)?.replace("_require('esprima')", 'undefined'),
    }));
  },
};

/** jsonc-parser builds its formatter's tables when it loads, which takes a millisecond that a hook has no use for. */
const withoutUnusedTables: Plugin = {
  name: 'without-unused-tables',
  setup(builder) {
    builder.onResolve({ filter: /^\.\/(?:impl\/edit|impl\/format|format|string-intern)$/ }, ({ path, resolveDir }) => ({
      path: join(resolveDir, `${path}.js`),
      sideEffects: false,
    }));
  },
};

async function bundle(): Promise<void> {
  const names = readdirSync(join(root, 'lib'), { recursive: true, encoding: 'utf8' }).sort();
  const sources = ['package.json', ...names.map((name) => `lib/${name}`)].map((name) => join(root, name));
  // A source dated in the future would otherwise look newer than every build.
  const started = new Date(Math.max(Date.now(), ...sources.map((path) => (stat(path)?.mtimeMs ?? 0) + 1)));
  // The same sources give the same files, so that vendoring them again changes nothing.
  const identity = fingerprint(sources.map(readOwn).join());
  const hooks = listFolder(join(root, 'lib/hooks'), '.ts').filter((name) => name !== 'run.ts');
  const programs = [
    ['clawlike', './lib/commands/main.ts'],
    ['search', './lib/commands/main-search.ts'],
    ...hooks.map((name) => [name.replace('.ts', ''), `./lib/hooks/${name}`]),
  ];
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    entryPoints: {
      ...Object.fromEntries(
        programs.flatMap(([name, source]) => [
          [name, './lib/start.ts'],
          [`main-${name}`, source],
        ]),
      ),
      ...Object.fromEntries(Object.entries(LIBRARIES).map(([name, { from }]) => [name, from])),
    },
    outdir: folder,
    outExtension: { '.js': '.cjs' },
    bundle: true,
    minify: true,
    platform: 'node',
    target: 'node20',
    // CommonJS starts 8 ms sooner, while a package's ES build is the one that can be tree-shaken.
    format: 'cjs',
    mainFields: ['module', 'main'],
    define: { 'process.env.CLAWLIKE_BUILD': JSON.stringify(identity) },
    plugins: [linkLibraries, withoutEsprima, withoutUnusedTables],
    tsconfigRaw: {},
    metafile: true,
    write: false,
    logLevel: 'silent',
  });
  mkdirSync(folder, { recursive: true });
  // Each file is replaced whole, and the stamp comes last, so a running hook never meets half a build.
  for (const { path, contents } of outputFiles) writeAtomic(path, Buffer.from(contents));
  removeOtherBundles(outputFiles.map(({ path }) => basename(path)));
  writeAtomic(join(folder, 'LICENSES.txt'), licencesOf(Object.keys(metafile.inputs)));
  writeAtomic(join(folder, 'stamp'), '');
  utimesSync(join(folder, 'stamp'), started, started);
}

/** `init --vendor` copies the whole folder, with whatever an earlier build left in it. */
function removeOtherBundles(built: string[]): void {
  const others = listFolder(folder).filter((name) => /\.[cm]js$/.test(name) && !built.includes(name));
  for (const name of others) remove(join(folder, name));
}

/** `init --vendor` copies the bundles into other repositories, and their libraries' licences must go along. */
function licencesOf(inputs: string[]): string {
  const packages = unique(inputs.flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []));
  const texts = packages.map((path) => {
    const file = listFolder(join(root, path)).find((name) => /^licen[cs]e/i.test(name));
    const { name, version, license } = JSON.parse(readOwn(join(root, path, 'package.json')) ?? '{}');
    return `== ${name} ${version} (${license}) ==\n\n${file ? readOwn(join(root, path, file)) : ''}`;
  });
  return texts.sort().join('\n');
}

bundle().catch((error) => {
  // As after a pull that brought new ones.
  const lacksPackage = /Could not resolve "[^.]/.test(messageOf(error));
  const fault = lacksPackage
    ? `some of its dependencies are not installed. Run "npm ci" in ${root}`
    : `bundling failed: ${messageOf(error)}`;
  process.stderr.write(`clawlike: ${fault}\n`);
  process.exitCode = 1;
});
