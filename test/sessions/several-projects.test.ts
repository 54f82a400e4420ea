import assert from 'node:assert/strict';
import { existsSync, mkdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { assertLacks } from '../support/assertions.ts';
import { repository } from '../support/sandbox.ts';

async function twoProjects(t, mode = 'side') {
  const box = repository(t);
  const [web, api] = ['web', 'api'].map((name) => ({ cwd: join(box.repo, name) }));
  for (const project of [web, api]) {
    mkdirSync(project.cwd);
    await box.ok(['init', '--no-wire', '--sessions', mode], project);
  }
  box.git(['add', '-A']);
  box.git(['commit', '-qm', 'Add memories']);
  const chat = box.transcript(api);
  await chat.start();
  await chat.turn('Look at the tides');
  await chat.end();
  return { box, web, api, chat };
}

const gitFindings = async (box, project) =>
  (await box.json(['doctor'], project)).checks.find(({ name }) => /^git$/i.test(name)).findings;

for (const mode of ['side', 'branch']) {
  test(`a session in api/ is no part of doctor, status, search or a backup in web/ (${mode})`, async (t) => {
    const { box, web, api, chat } = await twoProjects(t, mode);
    const backup = (project) => box.ok(['export', '--json'], project);
    const counts = async (project) => {
      const { sessions, git } = await box.json(['status'], project);
      return [sessions, git.sessionsOnRef, (await box.found('the tides', project)) > 0];
    };
    assert.deepEqual(await gitFindings(box, web), []);
    assertLacks(await backup(web), chat.session, 'tides');
    assert.deepEqual(await counts(web), [0, 0, false]);
    assert.equal(JSON.parse(await backup(api)).sessions.length, 1);
    assert.deepEqual(await counts(api), [1, mode === 'side' ? 1 : 0, true]);
  });
}

test("clean in web/ leaves what is kept about api/'s sessions", async (t) => {
  const { box, web, chat } = await twoProjects(t);
  const trace = join(box.repo, `.git/clawlike/injected/${chat.session}.jsonl`);
  utimesSync(trace, new Date('2020-01-01'), new Date('2020-01-01'));
  await box.ok(['clean'], web);
  assert.ok(existsSync(trace));
});

test('a session file that was copied into api/ belongs there once it is recorded', async (t) => {
  const { box, web, api } = await twoProjects(t);
  box.write('api/.clawlike/sessions/old.md', '---\nformat: 1\nsession: old\n---\n## User — 2026-01-01T00:00:00Z\nThe moon\n');
  await box.sync(api);
  assert.deepEqual([await gitFindings(box, web), (await box.json(['sync'], web)).restored], [[], []]);
});
