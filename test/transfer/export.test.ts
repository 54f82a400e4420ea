import assert from 'node:assert/strict';
import { existsSync, lstatSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import fc from 'fast-check';
import { editTextFile } from '../../lib/base/text-file.ts';
import { ownMemory } from '../../lib/hosts/claude/auto-memory.ts';
import { encodeFolder } from '../../lib/hosts/claude/transcript/files.ts';
import { newLesson } from '../../lib/lessons/lesson.ts';
import { importsIn } from '../../lib/markdown/imports.ts';
import { layOutMemory, regionLines } from '../../lib/transfer/export/layout.ts';
import { BEGIN, END, withoutRegion, withRegion } from '../../lib/transfer/export/region.ts';
import { check, textOf } from '../support/property.ts';
import { memory } from '../support/sandbox.ts';
import { scratchFolder } from '../support/scratch.ts';

const lessonText = textOf([
  BEGIN,
  END,
  '<!--',
  '-->',
  '<!',
  '\n',
  '\r',
  '\u2028',
  '```',
  '`',
  '\\',
  ' ',
  '*',
  '@',
  '@notes.md',
  'é',
]);
const regions = fc.array(lessonText, { maxLength: 4 }).map((texts) => regionLines(texts.map((text) => newLesson({ text }))));
const prose = textOf(['\n', '\r\n', '\n\n', '# Rules', '- a rule', '<!-- note -->', '  ', '\t', 'é', '## Lessons learned']);

test('exporting keeps every byte outside the markers, in any encoding, whatever the lessons say', () => {
  const path = join(scratchFolder(), 'AGENTS.md');
  const encodings = fc.constantFrom(['utf8', ''], ['utf8', '\ufeff'], ['utf16le', '\ufeff']);
  check(
    fc.property(prose, prose, encodings, regions, regions, (above, below, [encoding, mark], first, second) => {
      const [start, end] = [`${mark}${above}\n${BEGIN}\r\n`, `${END}\n${below}`].map((text) => Buffer.from(text, encoding));
      writeFileSync(path, Buffer.concat([start, end]));
      for (const lines of [first, second]) editTextFile(path, (text) => withRegion(text, lines));
      const bytes = readFileSync(path);
      assert.deepEqual([bytes.subarray(0, start.length), bytes.subarray(-end.length)], [start, end]);
      assert.deepEqual(bytes.subarray(start.length, -end.length).toString(encoding).split(/\r?\n/), [...second, '']);
    }),
  );
});

test('a region holds only the last export, and no lesson can end it or make the host load a file', () => {
  check(
    fc.property(prose, regions, regions, (typed, first, second) => {
      const text = typed.replaceAll('\r', '');
      const twice = withRegion(withRegion(text, first), second);
      assert.equal(twice, withRegion(text, second));
      assert.equal(withoutRegion(twice).trimEnd(), text.trimEnd());
      assert.deepEqual(importsIn(withRegion('', second)), []);
    }),
    5,
  );
});

test('markers that are missing, doubled, swapped or cut are refused by line', () => {
  for (const [lines, message] of [
    [[BEGIN, 'mine'], /begin on line 1\)/],
    [['mine', END], /end on line 2\)/],
    [[END, BEGIN], /end on line 1, begin on line 2/],
    [[BEGIN, END, BEGIN, END], /begin on line 3, end on line 4/],
    [[BEGIN, '<!-- clawlike:end'], /line 2 is damaged/],
    [[BEGIN, `${END} mine`], /line 2 is damaged/],
  ])
    assert.throws(() => withRegion(lines.join('\n'), []), message);
});

test('markers in a block of code are only an example', () => {
  const example = `\`\`\`\n${BEGIN}\n${END}\n\`\`\`\n`;
  assert.equal(withRegion(example, ['- a']), `${example}\n${BEGIN}\n- a\n${END}\n`);
});

test("the host's index stays within what it loads, and no lesson is lost", () => {
  check(
    fc.property(fc.nat(190), fc.nat(300), fc.constantFrom(10, 900), (own, amount, length) => {
      const text = '- mine\n'.repeat(own);
      const lessons = Array.from({ length: amount }, (_, index) =>
        newLesson({ text: `Lesson ${index} ${'é'.repeat(length)}`, kind: index % 2 ? 'rule' : 'fact' }),
      );
      const { index, topics } = layOutMemory(text, lessons, ownMemory);
      const written = withRegion(text, index);
      assert.ok(written.split('\n').length <= 200 && Buffer.byteLength(written) <= 25_000);
      assert.equal(index.filter((line) => line.startsWith('- Lesson')).length + [...topics.values()].flat().length, amount);
    }),
    0.3,
  );
  assert.throws(
    () => layOutMemory('- mine\n'.repeat(199), [newLesson({ text: 'One more' })], ownMemory),
    /199 lines leave no room/,
  );
});

async function taught(t) {
  const box = await memory(t);
  box.write('.clawlike/lessons/tags.md', '---\ntarget: AGENTS.md\n---\nSign every release tag.\n');
  box.write('.clawlike/lessons/off.md', '---\nstatus: disabled\n---\nSwitched off.\n');
  box.write('.git/clawlike/lessons/mine.md', 'My personal taste.\n');
  box.write('../.config/clawlike-code/lessons/all.md', 'My global habit.\n');
  return box;
}

test('only a file that git cannot see gets personal and global lessons', async (t) => {
  const box = await taught(t);
  const exported = async (name) => {
    await box.json(['export', name]);
    return box
      .read(name)
      .match(/Sign|Switched|personal|global/g)
      .sort();
  };
  assert.match(
    await box.ok(['export', 'CLAUDE.local.md']),
    /Left out: 2 personal or global lessons, as git tracks it or does not ignore/,
  );
  assert.deepEqual(await exported('CLAUDE.local.md'), ['Sign']);
  box.write('.gitignore', 'CLAUDE.local.md\nAGENTS.md\n');
  assert.deepEqual(await exported('CLAUDE.local.md'), ['Sign', 'global', 'personal']);
  assert.deepEqual(await exported('AGENTS.md'), ['Sign']);
  box.git(['add', '-f', 'CLAUDE.local.md']);
  assert.deepEqual(await exported('CLAUDE.local.md'), ['Sign']);
});

test('a symlink is followed inside the repository, and judged by the file that it leads to', async (t) => {
  const box = await taught(t);
  box.write('AGENTS.md', '# Ours\n');
  box.write('.gitignore', 'CLAUDE.local.md\n');
  symlinkSync('AGENTS.md', join(box.repo, 'CLAUDE.local.md'));
  assert.match(await box.ok(['export', 'CLAUDE.local.md']), /Wrote 1 lesson to AGENTS\.md.*gets 1 lesson with a target twice/s);
  assert.ok(lstatSync(join(box.repo, 'CLAUDE.local.md')).isSymbolicLink());
  assert.doesNotMatch(box.read('AGENTS.md'), /personal/);

  box.write('../outside.md', 'Not ours.\n');
  symlinkSync('../outside.md', join(box.repo, 'CLAUDE.md'));
  assert.match((await box.clawlike(['export', 'CLAUDE.md'])).stderr, /Nothing was exported: CLAUDE\.md leads to/);
  assert.equal(box.read('../outside.md'), 'Not ours.\n');
});

test('with no target it updates the regions that exist, and writes nothing if one is damaged', async (t) => {
  const box = await taught(t);
  assert.match(await box.ok(['export', '--dry-run']), /Would write 1 lesson to AGENTS\.md.*Sign every/s);
  await box.ok(['export', 'CLAUDE.md']);
  box.write('.clawlike/lessons/cents.md', '---\npaths: ["*.sql"]\n---\nStore money as cents.\n');
  await box.ok(['export']);
  assert.match(box.read('CLAUDE.md'), /^- Store money as cents\. \(Files: `\*\.sql`\)$/m);
  assert.ok(!existsSync(join(box.repo, 'AGENTS.md')));
  assert.match(await box.ok(['export']), /CLAUDE\.md is up to date/);

  box.write('CLAUDE.md', `${BEGIN}\n`);
  const { code, stderr } = await box.clawlike(['export', 'AGENTS.md', 'CLAUDE.md']);
  assert.deepEqual([code, existsSync(join(box.repo, 'AGENTS.md'))], [1, false]);
  assert.match(stderr, /CLAUDE\.md: its markers do not pair up/);
});

test("the host's memory gets topic files while it needs them, wherever a clone's settings point", async (t) => {
  const box = await taught(t);
  const folder = join(box.env.CLAUDE_CONFIG_DIR, 'projects', encodeFolder(box.repo), 'memory');
  box.write('.claude/settings.json', JSON.stringify({ autoMemoryDirectory: join(box.home, 'elsewhere') }));
  for (let index = 0; index < 250; index++) box.write(`.clawlike/lessons/n${index}.md`, `Lesson number ${index}.\n`);
  await box.ok(['export', 'memory']);
  assert.match(box.read(join(folder, 'MEMORY.md')), /\[clawlike-rules\.md\]\(clawlike-rules\.md\) — 58 more rules/);
  assert.equal(box.read(join(folder, 'clawlike-rules.md')).match(/^- /gm).length, 58);

  rmSync(join(box.repo, '.clawlike/lessons'), { recursive: true });
  await box.ok(['export']);
  assert.deepEqual(readdirSync(folder), ['MEMORY.md']);
  assert.match(box.read(join(folder, 'MEMORY.md')), /My personal taste/);
});

test('with --auto the region follows each decision, and nothing else of the file changes', async (t) => {
  const box = await memory(t);
  box.write('docs/GEMINI.md', '# Ours\n');
  await box.ok(['export', '--auto', './GEMINI.md'], { cwd: join(box.repo, 'docs') });
  await box.ok(['export', 'AGENTS.md', '--auto']);
  const { id } = await box.json(['remember', 'Store money as integer cents.']);
  await box.ok(['remember', 'Answer in short paragraphs.', '--scope', 'personal']);
  for (const file of ['docs/GEMINI.md', 'AGENTS.md'])
    assert.match(box.read(file), /begin.*\n(?:.*\n)?- Store money as integer cents\.\n<!--/);
  await box.ok(['forget', id]);
  assert.match(box.read('docs/GEMINI.md'), /^# Ours\n\n<!--.*\n<!--.*\n$/);

  box.write('AGENTS.md', '# No region\n');
  box.write('.clawlike/lessons/pulled.md', 'Sign every release tag.\n');
  await box.sync();
  assert.match(box.read('docs/GEMINI.md'), /Sign every release tag/);
  assert.equal(box.read('AGENTS.md'), '# No region\n');

  box.write('AGENTS.md', '<!-- clawlike:begin -->\n');
  box.expectError('markers do not pair up');
  await box.ok(['remember', 'Name tables in the plural.']);
  await box.ok(['config', 'unset', 'export.auto']);
  await box.ok(['remember', 'Write keywords in upper case.']);
  assert.match(box.read('docs/GEMINI.md'), /Name tables in the plural/);
  assert.doesNotMatch(box.read('docs/GEMINI.md'), /upper case/);
});
