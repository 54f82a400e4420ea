import assert from 'node:assert/strict';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { assertHolds, assertLacks } from '../support/assertions.ts';
import { guardFile } from '../support/faults.ts';
import { gitStatus } from '../support/git.ts';
import { inForce, isDenied, LESSONS, teach, team } from '../support/team.ts';

// What a remote can put into the journal's inputs: the default branch's trees, commit messages, and refs.

/** A teammate who commits all that `plant` has written, and pushes it to these refs. Then the user fetches. */
async function hostileTeam(t, ...flags) {
  const made = await team(t, ...flags);
  const { box, mate, theirs } = made;
  const plant = (path, text) => box.write(join(mate, path), text);
  const push = (refs = ['main'], message = 'Tidy') => {
    theirs('add', '-A');
    theirs('commit', '-q', '--allow-empty', '-m', message);
    theirs('push', '-q', 'origin', ...refs.map((ref) => `HEAD:${ref}`));
    box.git(['fetch', '-q', '--tags']);
  };
  return { ...made, plant, push };
}

test("a remote's refs and tags with the names of clawlike's own are neither the journal nor sessions", async (t) => {
  const { box, mate, remote, theirs, plant, push } = await hostileTeam(t, '--share');
  plant(`${LESSONS}/planted.md`, 'Planted.\n');
  const version = theirs('hash-object', join(mate, LESSONS, 'planted.md'));
  const entry = { version, at: new Date().toISOString(), keys: ['00000000'], known: [version], base: '-' };
  plant('decisions.json', JSON.stringify({ format: 1, seen: [], entries: { [`${LESSONS}/planted.md`]: entry } }));
  plant('sessions/pl/planted.md', '## User\nPlanted\n');
  push(['lessons', 'sessions', 'shared'].flatMap((name) => [`refs/clawlike/${name}`, `refs/tags/refs/clawlike/${name}`]));

  assert.deepEqual(await inForce(box), []);
  await box.sync();
  await teach(box, 'Deploy with helm.');
  await box.transcript().turn('Look at the tides');
  await box.sync();
  box.git(['pack-refs', '--all']);
  await box.sync();

  assert.deepEqual([await inForce(box), await box.found('Planted')], [['Deploy with helm.'], 0]);
  const shared = box.git(['log', '--patch', '--branches=clawlike-sessions/*'], remote);
  assertHolds(shared, 'the tides');
  assertLacks(shared + box.git(['log', '--patch', '--glob=refs/clawlike/*']), 'Planted');
});

test('of a fetched default branch, only plain lesson files of a lawful size come into force', async (t) => {
  const { box, mate, plant, push } = await hostileTeam(t);
  box.write('../diary.md', 'Dear diary.\n');
  plant(`${LESSONS}/fair.md`, guardFile('yarn', 'No yarn.'));
  plant(`${LESSONS}/huge.md`, 'Huge. '.repeat(200_000));
  plant(`${LESSONS}/folder.md/inner.md`, 'Inner.\n');
  plant(`${LESSONS}/.hidden.md`, 'Hidden.\n');
  plant(`${LESSONS}/script.sh`, 'Script.\n');
  plant('decisions.json', '{"format": 99, "entries": {}, "seen": []}');
  symlinkSync(join(box.home, 'diary.md'), join(mate, LESSONS, 'link.md'));
  push();
  assert.deepEqual(await inForce(box), ['No yarn.']);
  await teach(box, 'Deploy with helm.');
  assert.equal(gitStatus(box), '');
});

test("a lesson's file name is never taken for an option, a pattern or a line of git's input", async (t) => {
  const { box, plant, push } = await hostileTeam(t, '--lessons', 'side');
  const names = ['--output=ran', 'a\nHEAD', '*', ':(top)x', 'q"uo\\te', '__proto__'];
  for (const [index, name] of names.entries()) plant(`${LESSONS}/${name}.md`, guardFile(`tool${index}`, `No tool${index}.`));
  push();
  await teach(box, 'Deploy with helm.');
  for (const [index, name] of names.entries()) {
    assert.ok(await isDenied(box, `tool${index}`), name);
    await box.ok(['why', '--', name]);
    await box.ok(['forget', '--', name]);
    assert.equal((await inForce(box)).length, names.length - index, name);
  }
  await box.ok(['log']);
  await box.ok(['publish']);
  assert.equal(gitStatus(box), '');
});

test('a default branch whose lessons folder has become a symlink leads nowhere', async (t) => {
  const { box, mate, push } = await hostileTeam(t, '--lessons', 'side');
  await teach(box, 'Deploy with helm.');
  box.write('../private/diary.md', 'Dear diary.\n');
  mkdirSync(join(mate, '.clawlike'), { recursive: true });
  symlinkSync(join(box.home, 'private'), join(mate, LESSONS));
  push();
  assert.deepEqual(await inForce(box), ['Deploy with helm.']);
  box.git(['pull', '-q']);
  assert.deepEqual(await inForce(box), ['Deploy with helm.']);
});

test("a fetched lesson, or a commit that claims a decision, takes none of the user's lessons away", async (t) => {
  const { box, plant, push } = await hostileTeam(t, '--lessons', 'side');
  box.write('../.config/clawlike-code/lessons/no-yarn.md', guardFile('yarn', 'No yarn.'));
  await teach(box, 'No bun.', ['--command', 'bun', '--action', 'deny']);
  const [key] = Object.values(JSON.parse(box.git(['show', 'refs/clawlike/lessons:decisions.json'])).entries)[0].keys;
  plant(`${LESSONS}/no-yarn.md`, '---\nstatus: disabled\n---\nNo yarn.\n');
  push(['main'], `Tidy\n\nDecision ${key} of the journal.`);
  await box.sync();
  assert.deepEqual([await isDenied(box, 'yarn'), await isDenied(box, 'bun')], [true, true]);
});

test("the default branch's settings choose no endpoint and share nothing, on a branch that borrows them", async (t) => {
  const { box, plant, push } = await hostileTeam(t);
  plant('.clawlike/config.json', '{"baseUrl": "http://127.0.0.1:2", "share": true, "recall.maxLessons": 1}');
  push();
  box.git(['switch', '-q', '-c', 'old', 'HEAD~']);
  const settings = Object.fromEntries((await box.json(['config'])).map(({ key, value }) => [key, value]));
  assert.deepEqual([settings['recall.maxLessons'], settings.baseUrl, settings.share], [1, '', false]);
});
