import assert from 'node:assert/strict';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { agentIn } from '../support/guards.ts';
import { memory } from '../support/sandbox.ts';

/** Said by the user and accepted unchanged, with no model. */
async function taught(t, words) {
  const box = await memory(t, '--lessons', 'side');
  await box.hook('Stop', box.transcript().user(words).assistant('Noted.'));
  const [id] = await box.lessons('id');
  await box.ok(['accept', id]);
  return [box, agentIn(box)];
}

const RULES = {
  'Never run `pytest`, use `uv run pytest`': [['pytest -q'], ['uv run pytest -q']],
  'Never edit `gen/client.ts` by hand': [
    ['sed -i s/a/b/ gen/client.ts', 'cat > gen/client.ts <<EOF\nx\nEOF'],
    ['cat gen/client.ts', 'sed -n 1,5p gen/client.ts', 'git add gen/client.ts'],
  ],
  'Never run `npm install`': [['npm i zod'], ['pnpm install', 'npm help install']],
  'Never run `git push`': [['git -C web push'], ['git stash push -m wip']],
  'Never run `git stash`': [['git stash -u'], ['git stash list']],
  'Never run `git checkout -- <file>`': [['git checkout -- a.ts'], ['git checkout main']],
  'Never run `prisma migrate reset`': [
    ['bun run prisma migrate reset', 'doppler run -- prisma migrate reset'],
    ['prisma migrate dev'],
  ],
  'Never use `--no-verify`': [['git commit --no-verify -m x'], ['git commit -m x']],
  'In `web/`, use pnpm, never npm': [['cd web && npm i'], ['cd api && npm i', 'echo x > web/a.ts']],
};

for (const [words, [stopped, fine]] of Object.entries(RULES)) {
  test(`taught: ${words}`, async (t) => {
    const [box, agent] = await taught(t, words);
    for (const folder of ['web', 'api']) mkdirSync(join(box.repo, folder));
    for (const line of stopped) assert.ok((await agent.run(line))?.split('\n')[0].includes(words), line);
    for (const line of fine) assert.equal(await agent.run(line), undefined, line);
  });
}

test('taught: never commit directly to main', async (t) => {
  const [box, agent] = await taught(t, 'Never commit directly to main');
  assert.ok(await agent.run('git commit -m x'));
  box.git(['switch', '--quiet', '-c', 'topic']);
  assert.equal(await agent.run('git commit -m x'), undefined);
});

test('taught: run make check before every commit', async (t) => {
  const [, agent] = await taught(t, 'Run make check before every commit');
  await agent.write('a.go');
  assert.ok(await agent.run('git commit -am x'));
  await agent.run('make check', true);
  assert.match(await agent.run('git commit -am x'), /failed when it last ran/);
  assert.equal(await agent.run('make check && git commit -am x'), undefined);
  await agent.write('b.go');
  await agent.run('make check');
  assert.equal(await agent.run('git commit -am x'), undefined);
});

test('a plain remember adds no guard, --guard compiles one, and words that give none are said to stay words', async (t) => {
  const box = await memory(t);
  assert.deepEqual((await box.json(['remember', 'Never run `make nuke`.'])).guards, []);
  const { guards, examples } = await box.json(['remember', 'Never run `pytest`, use `uv run pytest`.', '--guard']);
  assert.deepEqual(guards, [{ run: ['pytest'], unless: ['uv run'], action: 'deny' }]);
  assert.deepEqual(examples, { stop: ['pytest'], pass: ['uv run pytest'] });
  const { stderr } = await box.clawlike(['remember', 'Keep functions short.', '--guard']);
  assert.match(stderr, /stays words/);
});

test('a command and a path in the released flags mean either, and the way to mean both works', async (t) => {
  const box = await memory(t);
  const told = await box.ok(['remember', 'No npm in web.', '--command', 'npm', '--path', 'web/**', '--action', 'deny']);
  const [, way] = /either the command or an edit to the path.*: clawlike (edit .*)/.exec(told);
  await box.ok(way.split(' ').map((word) => word.replaceAll("'", '')));
  const agent = agentIn(box);
  assert.ok(await agent.run('cd web && npm i'));
  assert.deepEqual([await agent.run('npm i'), await agent.write('web/a.ts')], [undefined, undefined]);
});

test('guards that disagree or repeat are put up for a decision, and so is one that is often muted', async (t) => {
  const box = await memory(t);
  const ban = await box.json(['remember', 'The suite is too slow.', '--run', 'go test', '--action', 'deny']);
  const told = await box.ok(['remember', 'Pick single cases.', '--run', 'go test', '--unless', '-run', '--action', 'deny']);
  assert.match(told, /denies `go test -run.*`, which pick-single-cases\S* allows/);
  box.write(
    '.clawlike/lessons/copy.md',
    '---\ncommands: go test\naction: deny\ncreated: 2099-01-01T00:00:00Z\n---\nLeave testing to CI.\n',
  );
  const other = await box.json(['remember', 'Ship through CI.', '--run', 'deploy', '--action', 'deny']);
  for (let time = 0; time < 3; time++) for (const verb of ['mute', 'unmute']) await box.ok([verb, other.id]);

  const entries = await box.json(['review']);
  const entry = (id) => entries.find((one) => one.id.startsWith(id));
  assert.ok(entry('pick-single').contradicts.includes(ban.id));
  assert.deepEqual(
    [entry('pick-single').needs, entry('copy').repeats, entry(other.id).needs],
    ['contradiction', [ban.id], 'narrowing'],
  );
});

test('a way round a guard is not counted as obeying it', async (t) => {
  const box = await memory(t);
  await box.ok(['remember', 'Do not edit the client.', '--write', 'gen/', '--action', 'deny']);
  for (const next of ["python3 -c \"open('gen/client.ts', 'w').write('x')\"", 'make api']) {
    const agent = agentIn(box, { time: Date.now() - next.length * 60_000 });
    assert.ok(await agent.write('gen/client.ts'));
    await agent.run(next);
    await agent.finish();
  }
  await box.sync();
  assert.deepEqual((await box.json(['stats'])).guards, { fired: 2, obeyed: 1, overridden: 0, evaded: 1, unknown: 0 });
});
