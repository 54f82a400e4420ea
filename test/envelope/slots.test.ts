import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import fc from 'fast-check';
import { loadContext } from '../../lib/context/files.ts';
import { renderEnvelope } from '../../lib/envelope/render-envelope.ts';
import { hostAccess } from '../../lib/hosts/registry.ts';
import { readLesson } from '../../lib/lessons/store.ts';
import { letFileTimesPass } from '../support/file-times.ts';
import { check } from '../support/property.ts';
import { scratchFolder } from '../support/scratch.ts';

const capacity = hostAccess().delivery;

const scratch = scratchFolder();

function makeProject() {
  const root = mkdtempSync(join(scratch, "it's a "));
  const project = { root, boundary: root, context: join(root, '.clawlike/context'), lessons: join(root, '.clawlike/lessons') };
  for (const folder of [project.context, project.lessons, join(root, 'cache')]) mkdirSync(folder, { recursive: true });
  return project;
}

/** Whether each slot, counted from 1, would start Node. */
function slotsAtWork({ root }, slots) {
  const script = `package=\${1%/*/*}; . "$1"; root=$2 cache=$2/cache lesson_folders=("$2/none" "$2/.clawlike/lessons"); shift 2
    for slot; do slot_has_work session "$slot" && echo true || echo false; done`;
  const args = ['--norc', '-c', script, 'bash', join(__dirname, '../../hooks/slots.sh'), root, ...slots.map(String)];
  return JSON.parse(
    `[${execFileSync('bash', args, { env: { PATH: process.env.PATH }, encoding: 'utf8' })
      .trim()
      .split('\n')}]`,
  );
}

test('with nothing known of a memory, the slot of its last part still runs', () => {
  const files = fc.record({
    amount: fc.constantFrom(0, 1, 12, 150),
    name: fc.constantFrom('a', 'n'.repeat(240)),
    contract: fc.constantFrom('x', `x${'"'.repeat(900)}`),
    body: fc.constantFrom('', 'x'.repeat(5000), 'pwd=a '.repeat(330), '<turn '.repeat(600)),
  });
  const lessons = fc.record({
    amount: fc.constantFrom(0, 100),
    name: fc.constantFrom('a', 'n'.repeat(240)),
    encoding: fc.constantFrom('utf8', 'utf16le'),
  });
  check(
    fc.property(files, lessons, (file, lesson) => {
      const project = makeProject();
      for (let n = 0; n < file.amount; n++)
        writeFileSync(join(project.context, `${file.name}${n}.md`), `---\ncontract: ${file.contract}\n---\n${file.body}`);
      const loaded = Array.from({ length: lesson.amount }, (_, n) => {
        const [id, path] = [lesson.name + n, join(project.lessons, `${lesson.name}${n}.md`)];
        writeFileSync(path, '---\nTarget: a\n---\nx', lesson.encoding);
        return readLesson(project, { id, path, scope: 'team' });
      });
      const input = {
        context: loadContext(project),
        lessons: loaded,
        folder: '.clawlike/context',
        maxTokens: 1e6,
        audience: 'session',
        capacity,
      };
      assert.deepEqual(slotsAtWork(project, [renderEnvelope(input).parts.length]), [true]);
    }),
    0.25,
  );
});

test('a small memory leaves the later slots idle', () => {
  const project = makeProject();
  writeFileSync(join(project.context, 'AGENTS.md'), '- Use pnpm.\n');
  assert.deepEqual(slotsAtWork(project, [1, 3, capacity.slots.session]), [true, false, false]);
});

test('the cached number of parts holds until a file is edited in place, even if its time is put back', async () => {
  const project = makeProject();
  const lesson = join(project.lessons, 'a.md');
  writeFileSync(lesson, `target: a\n${'x'.repeat(50_000)}`);
  const tools = { dir: scratch, env: { PATH: process.env.PATH } };
  await letFileTimesPass(tools);
  writeFileSync(join(project.root, 'cache/envelope-session.slots'), `2\n+${project.context}\n+${project.lessons}\nend\n`);
  assert.deepEqual(slotsAtWork(project, [2, 3, 5]), [true, false, false]);
  await letFileTimesPass(tools);
  writeFileSync(lesson, `target: b\n${'x'.repeat(50_000)}`);
  utimesSync(lesson, 0, 0);
  assert.deepEqual(slotsAtWork(project, [2, 3, 5]), [true, true, true]);
});
