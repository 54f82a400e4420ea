import assert from 'node:assert/strict';
import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { hostWithMemory, lend, occurrences } from '../support/host.ts';
import { copyWorkingTree } from '../support/publish.ts';
import { PACKAGE } from '../support/sandbox.ts';

/** A memory, and a copy of the package that has its dependencies but was never bundled. */
async function unbundled(t) {
  const host = await hostWithMemory(t);
  host.package = copyWorkingTree(host, join(host.dir, 'package'));
  symlinkSync(join(PACKAGE, 'node_modules'), join(host.package, 'node_modules'));
  host.flags = ['--plugin-dir', host.package];
  return host;
}

/** Root may write anywhere, until it gives up that capability. */
function runBoundByPermissions(host, program, args) {
  if (process.getuid() !== 0) return host.run(program, args);
  lend(host, 'setpriv');
  return host.run('setpriv', ['--bounding-set=-dac_override', '--inh-caps=-all', program, ...args]);
}

test('fourteen hooks that start at once with no dist/ bundle once, and no rule is lost', async (t) => {
  const host = await unbundled(t);
  const rules = Array.from({ length: 1300 }, (_, index) => `- Rule ${index}: ${'keep it so, '.repeat(5)}to the end.\n`);
  host.write('.clawlike/context/AGENTS.md', host.read('.clawlike/context/AGENTS.md') + rules.join(''));
  const builds = join(host.dir, 'builds');
  const bundler = join(host.package, 'lib/bundle.ts');
  host.write(bundler, `${host.read(bundler)}require('node:fs').appendFileSync(${JSON.stringify(builds)}, 'x');\n`);

  await host.print('Hello');

  const { received } = host;
  assert.deepEqual(
    rules.filter((rule) => occurrences(received, rule.trim()) !== 1),
    [],
  );
  assert.equal(host.read(builds), 'x');
  assert.ok(!existsSync(join(host.package, 'dist.lock')));
});

test('a session that starts after the sources changed runs the new code', async (t) => {
  const host = await unbundled(t);
  await host.clawlike(['--version']);
  const source = join(host.package, 'lib/envelope/render-envelope.ts');
  host.write(source, host.read(source).replace('Follow its rules', 'Follow its rules (updated)'));

  await host.print('Hello');

  assert.match(host.received, /\(updated\)/);
});

test('a read-only package is bundled into the cache', async (t) => {
  const host = await unbundled(t);
  await host.run('chmod', ['-R', 'a-w', host.package]);
  try {
    await runBoundByPermissions(host, 'claude', ['-p', 'Hello', ...host.flags]);
  } finally {
    await host.run('chmod', ['-R', 'u+w', host.package]);
  }

  assert.match(host.received, /<persistent-memory/);
  assert.ok(existsSync(join(host.home, '.cache/clawlike-code/dist', host.package, 'stamp')));
  assert.ok(!existsSync(join(host.package, 'dist')));
});
