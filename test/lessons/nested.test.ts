import assert from 'node:assert/strict';
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { assertHolds, assertLacks } from '../support/assertions.ts';
import { contextOf, memory } from '../support/sandbox.ts';
import { inForce, isDenied, LESSONS, teach } from '../support/team.ts';

/** A memory at the top, and one each in web/ and api/. */
async function monorepo(t, ...flags) {
  const box = await memory(t, ...flags);
  const [web, api] = ['web', 'api'].map((name) => join(box.repo, name));
  for (const cwd of [web, api]) {
    mkdirSync(cwd);
    await box.ok(['init', '--no-wire', '--here'], { cwd });
  }
  box.git(['add', '-A']);
  box.git(['commit', '-qm', 'Nest']);
  return { box, web, api };
}

for (const mode of ['commit', 'side']) {
  test(`a nested memory adds to the one above it, and to no other (${mode})`, async (t) => {
    const { box, web, api } = await monorepo(t, '--lessons', mode);
    box.write('.clawlike/context/AGENTS.md', '---\ncontract: Rules.\n---\n- Write changelogs.\n');
    await teach(box, 'Never run npm.', ['--command', 'npm', '--action', 'deny', '--target', 'AGENTS.md']);
    await teach(box, 'Use CSS modules.', ['--target', 'AGENTS.md'], web);

    assert.deepEqual(
      [await inForce(box, web), await inForce(box, api)],
      [['Never run npm.', 'Use CSS modules.'], ['Never run npm.']],
    );
    assertHolds(await box.transcript({ cwd: web }).start(), 'Write changelogs.', 'Never run npm.', 'Use CSS modules.');
    assertLacks(await box.transcript().start(), 'CSS');
    assert.ok(await isDenied(box, 'npm install', web));
    assert.equal((await box.json(['status'], { cwd: web })).git.lessons, mode);
  });
}

test("an inherited lesson's paths start at its own memory, and it is changed and taken back there", async (t) => {
  const { box, web } = await monorepo(t);
  const id = await teach(box, 'Leave generated code alone.', ['--path', '/web/gen/**', '--path', '/lib/**', '--action', 'deny']);
  const fires = async (path) => (await box.json(['check', '--tool', 'Edit', path], { cwd: web })).length === 1;
  assert.deepEqual([await fires('gen/a.ts'), await fires('lib/a.ts'), await fires('../lib/a.ts')], [true, false, true]);

  await box.ok(['edit', id, '--text', 'Generate it again.'], { cwd: web });
  assert.deepEqual(await inForce(box), ['Generate it again.']);
  await box.ok(['forget', id], { cwd: web });
  await box.ok(['accept', id], { cwd: web });
  assert.deepEqual([existsSync(join(box.repo, LESSONS, `${id}.md`)), existsSync(join(web, LESSONS))], [true, false]);
});

test('bash sees a guard that is added above, after it has settled', async (t) => {
  const { box, web } = await monorepo(t);
  assert.ok(!(await isDenied(box, 'npm install', web)));
  box.write(`${LESSONS}/npm.md`, '---\ncommands: [npm]\naction: deny\n---\nNever run npm.\n');
  assert.ok(await isDenied(box.useScripts(), 'npm install', web));
});

test("a session's candidate is for its own memory: a sibling does not list it, and it is accepted there from the top", async (t) => {
  const { box, web, api } = await monorepo(t);
  await box.transcript({ cwd: web }).settledTurn('#lesson Use CSS modules for styles.');
  assert.deepEqual(await box.lessons('status', [], { cwd: api }), []);
  await box.ok(['accept', 'use-css']);
  assert.deepEqual([await inForce(box, web), await inForce(box)], [['Use CSS modules for styles.'], []]);
});

test('a session at the top that edited only a nested memory teaches that one, and one that edited more teaches the top', async (t) => {
  const { box, web, api } = await monorepo(t, '--lessons', 'side');
  box.env.CLAUDE_CODE_SESSION_ATTENDED = '1';
  const chat = box
    .transcript()
    .user('Style it')
    .tool('Edit', { file_path: join(web, 'a.css') })
    .assistant('Done.');
  assertHolds(contextOf(await chat.turn('#lesson Use CSS modules for styles.')), 'a team lesson for web/');
  chat
    .user('And the server')
    .tool('Edit', { file_path: join(api, 'a.go') })
    .assistant('Done.');
  await chat.turn('#lesson Sign every release tag.');
  await box.ok(['accept', 'use-css', 'sign-every']);
  assert.deepEqual([await inForce(box, api), (await inForce(box, web)).length], [['Sign every release tag.'], 2]);
});

for (const [lacks, gone] of [
  ['the nested memory', ['web/.clawlike']],
  ['the memory above', ['.clawlike']],
  ['both memories', ['.clawlike', 'web/.clawlike']],
]) {
  test(`a branch that is older than ${lacks} has the lessons and context of both`, async (t) => {
    const { box, web } = await monorepo(t, '--lessons', 'side');
    box.write('.clawlike/context/AGENTS.md', '---\ncontract: Rules.\n---\n- Write changelogs.\n');
    box.write('web/index.html', '');
    box.git(['add', '-A']);
    const both = box.git(['write-tree']);
    box.git(['rm', '-rqf', ...gone]);
    const old = box.git(['commit-tree', '-m', 'Before', box.git(['write-tree'])]);
    box.git(['reset', '-q', '--hard', box.git(['commit-tree', '-m', 'After', '-p', old, both])]);
    const npm = await teach(box, 'Never run npm.', ['--command', 'npm', '--action', 'deny']);
    await box.ok(['publish', '--here']);
    await teach(box, 'Never run sass.', ['--command', 'sass', '--action', 'deny'], web);

    box.git(['switch', '-q', '-c', 'hotfix', old]);
    await box.ok(['edit', npm, '--text', 'No npm.'], { cwd: web });
    assert.deepEqual([await inForce(box, web), await inForce(box)], [['Never run sass.', 'No npm.'], ['No npm.']]);
    assertHolds(await box.transcript({ cwd: web }).start(), 'Write changelogs.');
    assert.ok(!(await isDenied(box, 'sass a.scss')));
    box.useHookScripts();
    assert.ok((await isDenied(box, 'sass a.scss', web)) && (await isDenied(box, 'npm install', web)));
    assert.equal(box.git(['status', '--porcelain']), '');
  });
}

test('a nested memory that is deleted before any branch has it gives way to the one above', async (t) => {
  const box = await memory(t);
  const cwd = join(box.repo, 'web');
  mkdirSync(cwd);
  await box.ok(['init', '--no-wire', '--here'], { cwd });
  await box.ok(['lessons'], { cwd });
  rmSync(join(cwd, '.clawlike'), { recursive: true });
  const id = await teach(box, 'Sign every tag.', [], cwd);
  assert.ok(existsSync(join(box.repo, LESSONS, `${id}.md`)));
});

test('publish and edit say which memory a lesson is in', async (t) => {
  const { box, web } = await monorepo(t, '--lessons', 'side');
  const [top, nested] = [await teach(box, 'Sign every tag.'), await teach(box, 'Use CSS modules.', [], web)];
  assertHolds(await box.ok(['publish', '--dry-run']), `(${top})`, `(${nested}, in web/)`);
  assertHolds(await box.ok(['edit', top, '--text', 'Sign tags.'], { cwd: web }), 'team, in ../,');
});
