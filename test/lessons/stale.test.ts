import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { findProject } from '../../lib/context/find-project.ts';
import { newLesson } from '../../lib/lessons/lesson.ts';
import { findStale } from '../../lib/lessons/stale.ts';
import { countGitRuns } from '../support/git.ts';
import { memory } from '../support/sandbox.ts';

const lines = (word) => Array.from({ length: 20 }, (_, n) => `${word} ${n}\n`).join('');
const cite = (box, id, file) => box.write(`.clawlike/lessons/${id}.md`, `---\ncites: ["${file}"]\n---\nAbout ${id}.\n`);
const verdicts = async (box) => Object.fromEntries((await box.json(['lessons', '--stale'])).map(({ id, stale }) => [id, stale]));

function commitAll(box, date = '2024-01-01T00:00:00Z') {
  box.git(['add', '-A']);
  execFileSync('git', ['commit', '-qm', 'Work'], { cwd: box.repo, env: { ...box.env, GIT_COMMITTER_DATE: date } });
}

/** For each number, five cited files, of which four have gone or changed. */
async function withCitedFiles(t, sets) {
  const box = await memory(t);
  const numbers = Array.from({ length: sets }, (_, n) => n);
  for (const name of ['deleted', 'renamed', 'rewritten', 'edited', 'kept'].flatMap((kind) => numbers.map((n) => kind + n))) {
    box.write(`src/${name}`, lines(name));
    cite(box, name, `src/${name}`);
  }
  commitAll(box);
  for (const n of numbers) {
    for (const kind of ['deleted', 'renamed']) rmSync(join(box.repo, `src/${kind}${n}`));
    box.write(`src/new${n}`, lines(`renamed${n}`));
    box.write(`src/rewritten${n}`, lines('other'));
  }
  commitAll(box);
  for (const n of numbers) box.write(`src/edited${n}`, lines('uncommitted'));
  return box;
}

test('status starts as many git processes for 300 cited files as for 5, and leaves no object behind', async (t) => {
  const runs = [];
  for (const sets of [1, 60]) {
    const box = await withCitedFiles(t, sets);
    const objects = box.git(['count-objects']);
    const { result, count } = await countGitRuns(box, () => box.json(['status']));
    assert.equal(result.warnings.filter((warning) => warning.includes('possibly stale')).length, 4 * sets);
    assert.equal((await verdicts(box))[`renamed${sets - 1}`], `src/renamed${sets - 1} was renamed to src/new${sets - 1}`);
    assert.deepEqual([box.git(['count-objects']), readdirSync(box.env.TMPDIR)], [objects, []]);
    runs.push(count);
  }
  assert.ok(runs[0] > 0 && runs[0] <= 30, `${runs[0]} processes`);
  assert.equal(runs[1], runs[0]);
});

test('a hook whose time is up asks about no more files, and the next caller finishes the rest', async (t) => {
  const box = await withCitedFiles(t, 20);
  const project = findProject(box.repo);
  const lessons = readdirSync(project.lessons)
    .filter((name) => name.startsWith('deleted'))
    .flatMap((name) => [1, 2, 3].map((copy) => ({ id: name + copy, cites: [`src/${name.slice(0, -3)}`] })))
    .map((fields) => ({ ...newLesson({ text: 'x' }), ...fields, scope: 'personal', path: '/none' }));
  const found = (timeMs) => box.call(async () => Object.keys(await findStale(findProject(box.repo), lessons, timeMs)).length);
  let clock = 0;
  const now = t.mock.method(process, 'uptime', () => (clock += 0.2));
  assert.equal(await found(300), 20);
  now.mock.restore();
  assert.equal(await found(undefined), 60);
});

test('each lesson is judged from its own commit, through merges, whatever the other lessons cite', async (t) => {
  const box = await memory(t);
  for (const name of ['a b.ts', 'dropped.ts', 'lock.json', 'link.ts', 'docs/x.md']) box.write(name, lines(name));
  box.write('.gitattributes', '/lock.json -diff\n');
  for (const [id, file] of Object.entries({ early: 'a b.ts', dropped: 'dropped.ts', lock: 'lock.json', link: 'link.ts' }))
    cite(box, id, file);
  cite(box, 'folder', 'docs');
  cite(box, 'never', 'never.ts');
  commitAll(box);
  box.git(['switch', '-qc', 'side']);
  for (const name of ['a b.ts', 'dropped.ts', 'lock.json']) box.write(name, lines('other'));
  cite(box, 'late', 'a b.ts');
  commitAll(box, '2024-02-01T00:00:00Z');
  box.git(['switch', '-q', 'main']);
  cite(box, 'parallel', 'a b.ts');
  for (const name of ['docs', 'link.ts']) rmSync(join(box.repo, name), { recursive: true });
  symlinkSync('dropped.ts', join(box.repo, 'link.ts'));
  commitAll(box, '2024-03-01T00:00:00Z');
  box.git(['merge', '-q', '--no-commit', 'side']);
  box.git(['checkout', 'HEAD', '--', 'dropped.ts']);
  commitAll(box, '2024-04-01T00:00:00Z');
  assert.deepEqual(await verdicts(box), {
    early: 'a b.ts was largely rewritten',
    parallel: 'a b.ts was largely rewritten',
    folder: 'docs was deleted',
    link: 'link.ts was largely rewritten',
    never: 'never.ts does not exist',
  });
});

test('a team lesson whose file this checkout lacks is judged by when it was created or reviewed', async (t) => {
  const box = await memory(t);
  box.write('api.ts', lines('first'));
  cite(box, 'api', 'api.ts');
  commitAll(box, '2024-01-01T00:00:00Z');
  box.write('api.ts', lines('second'));
  commitAll(box, '2024-03-01T00:00:00Z');
  const path = join(box.repo, '.clawlike/lessons/api.md');
  rmSync(path);
  commitAll(box, '2024-05-01T00:00:00Z');
  const lesson = {
    ...newLesson({ text: 'x', cites: ['api.ts'], created: '2024-02-01T00:00:00Z' }),
    id: 'api',
    scope: 'team',
    path,
  };
  const judge = (more) => box.call(() => findStale(findProject(box.repo), [{ ...lesson, ...more }]));
  assert.deepEqual(await judge({}), { api: 'api.ts was largely rewritten' });
  assert.deepEqual(await judge({ reviewed: '2024-04-01T00:00:00Z' }), {});
});
