import { mkdirSync, readdirSync, utimesSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { type BuildOptions, build, type Plugin } from 'esbuild';
import { messageOf } from './base/errors.ts';
import { listFolder, readOwn, stat, writeAtomic } from './base/files.ts';
import { fingerprint, unique } from './base/text.ts';

// Usage: tsx lib/bundle.ts FOLDER
// Builds one small program for each hook, the worker and the command line.

const root = resolve(__dirname, '..');
const folder = resolve(process.argv[2] ?? join(root, 'dist'));

/** Large libraries, and Stop's rarer work, get a file each, which a program reads only when it comes to need one. */
const LIBRARIES: Record<string, { imported: string; from: string }> = {
  'lib-gray-matter': { imported: 'gray-matter', from: 'gray-matter' },
  'lib-marked': { imported: 'marked', from: 'marked' },
  'lib-re2js': { imported: 're2js', from: 're2js' },
  'lib-secretlint': { imported: './secretlint.ts', from: './lib/redact/secretlint.ts' },
  'lib-simple-git': { imported: 'simple-git', from: 'simple-git' },
  'lib-turn-end': { imported: '../events/turn-end-work.ts', from: './lib/events/turn-end-work.ts' },
  'lib-unbash': { imported: 'unbash', from: 'unbash' },
  'lib-undici': { imported: 'undici', from: 'undici' },
  'review-launch': { imported: '../console/launch.ts', from: './lib/commands/console/launch.ts' },
};

const linkLibraries: Plugin = {
  name: 'link-libraries',
  setup(builder) {
    builder.onResolve({ filter: /./ }, ({ path, kind, importer }) => {
      if (path === './run.ts' && importer.endsWith('launch.ts')) return { path: './review.mjs', external: true };
      const name = Object.keys(LIBRARIES).find((key) => LIBRARIES[key]?.imported === path);
      return name && kind !== 'entry-point' ? { path: `./${name}.cjs`, external: true } : undefined;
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

/** With DEV=true in the user's environment, Ink would look for React's developer tools. */
const withoutDevtools: Plugin = {
  name: 'without-devtools',
  setup(builder) {
    builder.onLoad({ filter: /\/ink\/build\/(utils|devtools)\.js$/ }, () => ({ contents: 'export const isDev = () => false;' }));
  },
};

/** The review console is an ES module, because Ink awaits its layout engine while it loads. */
const CONSOLE: BuildOptions = {
  entryPoints: { review: './lib/commands/console/run.ts' },
  outExtension: { '.js': '.mjs' },
  format: 'esm',
  jsx: 'automatic',
  banner: { js: "const require = (await import('node:module')).createRequire(import.meta.url);" },
  define: { 'process.env.NODE_ENV': '"production"' },
  plugins: [linkLibraries, withoutDevtools],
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
    ...hooks.map((name) => [name.replace('.ts', ''), `./lib/hooks/${name}`]),
  ];
  const options: BuildOptions = {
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
    plugins: [linkLibraries, withoutEsprima],
    tsconfigRaw: {},
    metafile: true,
    write: false,
    logLevel: 'error',
  };
  const builds = await Promise.all([build(options), build({ ...options, ...CONSOLE })]);
  const outputFiles = builds.flatMap((built) => built.outputFiles ?? []);
  mkdirSync(folder, { recursive: true });
  // Each file is replaced whole, and the stamp comes last, so a running hook never meets half a build.
  for (const { path, contents } of outputFiles) writeAtomic(path, Buffer.from(contents));
  writeAtomic(join(folder, 'LICENSES.txt'), licencesOf(builds.flatMap(({ metafile }) => Object.keys(metafile?.inputs ?? {}))));
  writeAtomic(join(folder, 'stamp'), '');
  utimesSync(join(folder, 'stamp'), started, started);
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
  process.stderr.write(`clawlike: bundling failed: ${messageOf(error)}\n`);
  process.exitCode = 1;
});
