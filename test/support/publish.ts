import { execFileSync, spawn } from 'node:child_process';
import { cpSync, existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { basename, dirname, join } from 'node:path';
import { lend } from './host.ts';
import { PACKAGE } from './sandbox.ts';

// What a user would download, made from the working tree and served on loopback.

const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));

/** Copies the package as a fresh clone would have it, uncommitted changes included. */
export function copyWorkingTree(sandbox, folder) {
  const listing = ['-c', 'safe.directory=*', 'ls-files', '-z', '--cached', '--others', '--exclude-standard'];
  for (const path of sandbox.git(listing, PACKAGE).split('\0')) {
    if (path && existsSync(join(PACKAGE, path))) cpSync(join(PACKAGE, path), join(folder, path));
  }
  return folder;
}

export const commitWorkingTree = (sandbox, folder) => commitPackage(sandbox, copyWorkingTree(sandbox, folder));

/** Commits the folder as a release. Its lockfile has no checksums, since the registry below packs its own tarballs. */
export function commitPackage(sandbox, folder) {
  const lockfile = join(folder, 'package-lock.json');
  const withoutChecksums = (key, value) => (key === 'integrity' || key === 'resolved' ? undefined : value);
  sandbox.write(lockfile, JSON.stringify(readJson(lockfile), withoutChecksums));
  sandbox.git(['init', '-q'], folder);
  sandbox.git(['add', '-A'], folder);
  sandbox.git(['commit', '-q', '-m', 'Release'], folder);
  return folder;
}

/** Gives the host an npm that knows only the registry below, and returns its global prefix. */
export async function setUpNpm(test, host, checkouts = [PACKAGE]) {
  lend(host, 'npm');
  const registry = await serveDependencies(test, checkouts);
  // A space, since the path goes through the host's settings and a shell.
  const prefix = join(host.dir, 'npm prefix');
  host.write(join(host.home, '.npmrc'), `registry=${registry}\nprefix=${prefix}\naudit=false\nupdate-notifier=false\n`);
  return prefix;
}

/** An npm registry that has the packages in these checkouts' node_modules, and nothing else. */
function serveDependencies(test, checkouts) {
  const installed = checkouts.flatMap((root) =>
    Object.keys(readJson(join(root, 'package-lock.json')).packages)
      .filter((path) => path !== '' && existsSync(join(root, path)))
      .map((path) => ({ folder: join(root, path), manifest: readJson(join(root, path, 'package.json')) })),
  );

  return serve(test, (request, response) => {
    const [name, file] = decodeURIComponent(request.url.slice(1)).split('/-/');
    const copies = installed.filter(({ manifest }) => manifest.name === name);
    if (copies.length === 0) return response.writeHead(404).end();
    if (file) {
      const { folder } = copies.find(({ manifest }) => file === `${manifest.version}.tgz`);
      return response.end(tarballOf(folder));
    }
    const tarball = (version) => `http://${request.headers.host}/${name}/-/${version}.tgz`;
    const versions = copies.map(({ manifest }) => [
      manifest.version,
      { ...manifest, dist: { tarball: tarball(manifest.version) } },
    ]);
    response.setHeader('content-type', 'application/json');
    return response.end(JSON.stringify({ name, 'dist-tags': {}, versions: Object.fromEntries(versions) }));
  });
}

const tarballs = new Map();

function tarballOf(folder) {
  const args = ['-c', '-f', '-', '--exclude', 'node_modules', basename(folder)];
  if (!tarballs.has(folder)) tarballs.set(folder, execFileSync('tar', args, { cwd: dirname(folder), maxBuffer: 2 ** 28 }));
  return tarballs.get(folder);
}

/** Serves a repository with git's smart HTTP protocol, which the host's shallow clone needs. */
export async function serveRepository(test, sandbox, folder) {
  const origin = await serve(test, (request, response) => {
    const advertising = request.method === 'GET';
    response.setHeader('content-type', `application/x-git-upload-pack-${advertising ? 'advertisement' : 'result'}`);
    if (advertising) response.write('001e# service=git-upload-pack\n0000');
    const args = ['upload-pack', '--stateless-rpc', ...(advertising ? ['--advertise-refs'] : []), folder];
    const git = spawn('git', args, { env: sandbox.env, stdio: [advertising ? 'ignore' : 'pipe', 'pipe', 'ignore'] });
    if (!advertising) request.pipe(git.stdin);
    git.stdout.pipe(response);
  });
  return `${origin}/clawlike-code.git`;
}

async function serve(test, handle) {
  const server = createServer(handle).unref();
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  test.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}
