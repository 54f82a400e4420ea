import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import fc from 'fast-check';
import { writeAtomic } from '../../lib/base/files.ts';
import { lessonPath } from '../../lib/lessons/folders.ts';
import { SCOPES, STATUSES } from '../../lib/lessons/lesson.ts';
import { addRating, loadScores } from '../../lib/lessons/scores.ts';
import { describeProject } from '../../lib/project/project.ts';
import { redact } from '../../lib/redact/redact.ts';
import { parseBackup } from '../../lib/transfer/backup/format.ts';
import { backupText } from '../../lib/transfer/backup/make.ts';
import { applyRestore, planRestore } from '../../lib/transfer/backup/restore.ts';
import { check, textOf } from '../support/property.ts';
import { memory } from '../support/sandbox.ts';
import { scratchFolder } from '../support/scratch.ts';

const backupOf = (lists) => JSON.stringify({ type: 'clawlike-backup', format: 1, ...lists });

function freshProject(folder) {
  rmSync(folder, { recursive: true, force: true });
  Object.assign(process.env, { XDG_CONFIG_HOME: join(folder, 'config'), XDG_CACHE_HOME: join(folder, 'cache') });
  return describeProject(folder, folder, undefined);
}

test('a restore gives back every file and rating as it was, and a second one finds nothing to do', async () => {
  const text = textOf(['\n', '---\n', '"', '\\', 'é', '😀', 'colour: [red]\n', '## User\n', ' ']).map((typed) =>
    redact(`x${typed}`),
  );
  const name = fc.constantFrom('a', 'b.c', 'two words', 'größe', '__proto__');
  const lesson = fc.record({ id: name, scope: fc.constantFrom(...SCOPES), status: fc.constantFrom(...STATUSES), text });
  const lessons = fc.uniqueArray(lesson, { selector: ({ id, scope }) => id + scope });
  const folder = join(scratchFolder(), 'app');
  const property = fc.asyncProperty(lessons, name, text, text, async (some, file, context, session) => {
    const project = freshProject(folder);
    const files = [
      ...some.map(({ id, scope, status, text }) => [
        lessonPath(project, scope, id),
        `---\nstatus: ${status}\nseen: 2026-01-02 # ours\n---\n${text}`,
      ]),
      [join(project.context, `${file}.md`), context],
      [join(folder, '.clawlike/imported', `${file}.md`), context],
      [join(project.sessions, 'abc-1.md'), session],
    ];
    for (const [path, content] of files) writeAtomic(path, content);
    addRating(project, { lesson: file, verdict: 'harmful', occasion: 'abc-1' });
    let json = '';
    for await (const piece of backupText(project, true, assert.fail)) json += piece;

    await applyRestore(freshProject(folder), planRestore(project, parseBackup(json)));
    assert.deepEqual(
      files.map(([path]) => [path, readFileSync(path, 'utf8')]),
      files,
    );
    assert.equal(loadScores(project).get(file).harmful, 1);
    const again = planRestore(project, parseBackup(json));
    assert.deepEqual([again.files.filter(({ outcome }) => outcome !== 'same'), again.ratings], [[], []]);
  });
  await check(property, 0.5);
});

test('no name in a backup can lead out of its folder', () => {
  for (const name of ['../x', 'a/b', '/etc/x', '..', '.git', 'a\\b', 'a\0', 'a\nb', '', 'x'.repeat(300)]) {
    for (const lists of [
      { lessons: [{ id: name, scope: 'team', markdown: '' }] },
      { context: [{ name: `${name}.md`, markdown: '' }] },
      { imported: [{ name: `${name}.md`, markdown: '' }] },
      { sessions: [{ id: name, markdown: '' }] },
    ])
      assert.throws(() => parseBackup(backupOf(lists)), /\.0\.(?:id|name) is/, JSON.stringify(lists));
  }
  assert.throws(() => parseBackup(backupOf({ context: [{ name: 'run.sh', markdown: '' }] })), /does not end in \.md/);
});

test('a file that is cut short, newer or no backup says so', () => {
  assert.throws(() => parseBackup(backupOf({ lessons: [] }).slice(0, -3)), /cut short/);
  assert.throws(() => parseBackup(backupOf({ format: 2 })), /format 2.*Update clawlike/);
  assert.throws(() => parseBackup('{"name":"app"}'), /not a backup/);
  assert.throws(
    () => parseBackup(backupOf({ lessons: [{ id: 'a', scope: 'all', markdown: '' }] })),
    /lessons\.0\.scope is missing or/,
  );
});

test('a restore writes nothing through a symlink', () => {
  const folder = scratchFolder();
  const project = freshProject(join(folder, 'app'));
  mkdirSync(project.context, { recursive: true });
  symlinkSync(folder, project.lessons);
  const backup = parseBackup(backupOf({ lessons: [{ id: 'a', scope: 'team', markdown: 'Text' }] }));
  assert.throws(() => planRestore(project, backup), /reached through a symlink/);
});

test('a backup moves a memory to another clone, without keys, settings or harm to what is there', async (t) => {
  const [from, to] = [await memory(t), await memory(t)];
  const token = `ghp_${'a1B2'.repeat(9)}`;
  from.write('../.config/clawlike-code/.env', `ANTHROPIC_API_KEY=${token}\n`);
  from.write('.clawlike/context/TOOLS.md', `---\ncontract: Tools\n---\nThe bot uses ${token}\n`);
  from.write('.clawlike/context/SOUL.md', '---\ncontract: Voice\n---\nTheirs.\n');
  from.write('.clawlike/lessons/pnpm.md', '---\ncommands: [npm]\naction: deny\n---\nUse pnpm.\n');
  from.write('.clawlike/lessons/tabs.md', 'Indent with tabs.\n');
  for (const id of ['kept-1', 'gone-1', 'team/theirs-1']) from.write(`.clawlike/sessions/${id}.md`, '## User\nHello\n');
  await from.sync();
  rmSync(join(from.repo, '.clawlike/sessions/kept-1.md'));
  const { stdout, stderr } = await from.clawlike(['export', '--json']);
  assert.ok(!stdout.includes(token));
  assert.match(stderr, /TOOLS\.md is in the backup without its secrets/);

  to.write('.clawlike/context/SOUL.md', '---\ncontract: Voice\n---\nMine.\n');
  to.write('.git/clawlike/lessons/tabs.md', '---\nstatus: rejected\n---\nIndent with tabs.\n');
  to.write('.git/clawlike/purged/gone-1', '');
  to.write('../backup', JSON.stringify({ ...JSON.parse(stdout), settings: { share: true, baseUrl: 'http://127.0.0.1:2' } }));
  const settings = await to.json(['config']);
  const preview = await to.ok(['import', '../backup', '--dry-run']);
  assert.match(
    preview,
    /pnpm can stop tool calls.*tabs: it has been settled.*SOUL\.md: the file here differs.*gone-1: it was purged/s,
  );
  assert.deepEqual(await to.json(['lessons']), []);

  assert.match(
    await to.ok(['import', '../backup']),
    /Restored 1 lesson \(0 personal, 1 team, 0 global\), 1 context file, 1 session/,
  );
  assert.deepEqual(
    (await to.json(['lessons'])).map(({ id, action }) => [id, action]),
    [['pnpm', 'deny']],
  );
  assert.match(to.read('.clawlike/context/TOOLS.md') + to.read('.clawlike/context/SOUL.md'), /The bot uses \[REDACTED\].*Mine/s);
  assert.deepEqual(
    ['kept-1', 'gone-1', 'theirs-1'].map((id) => existsSync(join(to.repo, `.clawlike/sessions/${id}.md`))),
    [true, false, false],
  );
  assert.deepEqual(await to.json(['config']), settings);
});

test('in side mode, a restore says that the lessons wait to be published, and leaves nothing to commit', async (t) => {
  const box = await memory(t);
  await box.ok(['config', 'set', 'git.lessons', 'side']);
  box.write('../backup.json', backupOf({ lessons: [{ id: 'tabs', scope: 'team', markdown: 'Indent with tabs.\n' }] }));
  assert.match(await box.ok(['import', '../backup.json']), /lessons wait for "clawlike publish"\.\n$/);
  assert.equal(box.git(['status', '--porcelain']), '');
});
