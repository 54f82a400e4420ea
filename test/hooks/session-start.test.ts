import assert from 'node:assert/strict';
import fs, {
  appendFileSync,
  cpSync,
  existsSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
} from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { cacheParts } from '../../lib/envelope/cached-parts.ts';
import { loadEnvelope } from '../../lib/envelope/load-envelope.ts';
import { refreshCaches } from '../../lib/envelope/refresh-caches.ts';
import { scanTime } from '../../lib/project/cache.ts';
import { assertHolds } from '../support/assertions.ts';
import { decisionOn, guardFile } from '../support/faults.ts';
import { letFileTimesPass } from '../support/file-times.ts';
import { contextOf, memory } from '../support/sandbox.ts';

// Bash answers for an envelope's later parts from the cache. So these run the scripts, on a memory that needs two parts.

const FILLER = `---\ncontract: Tools\n---\n${'- Frobnicate with care.\n'.repeat(400)}`;
const operations = (rule) => `---\ncontract: Operations\n---\n- ${rule}\n`;

async function largeMemory(t) {
  const box = await memory(t);
  box.env.CLAUDE_CODE_SESSION_ATTENDED = '1';
  box.write('.clawlike/context/TOOLS.md', FILLER);
  await box.transcript().user('Speed up the importer').assistant('It is faster.').end();
  box.useHookScripts();
  /** All that a new session gives and tells. */
  const start = async (fields = {}) => JSON.stringify(await box.hook('SessionStart', box.transcript(), fields));
  /** The same, after which the cache is current. */
  const warm = async () => {
    await box.workersDone();
    await letFileTimesPass(box);
    const outputs = await start();
    await box.workersDone();
    await letFileTimesPass(box);
    return outputs;
  };
  return { box, start, warm };
}

/** The command of one slot. */
const slot = (box, number) =>
  `echo '{"session_id":"one","source":"clear"}' | bash '${box.package}/hooks/session-start.sh' ${number}`;

/** Links a context file that comes last, and so lands in the second part. */
function linkLast(box, target) {
  rmSync(join(box.repo, '.clawlike/context/ZOPS.md'), { force: true });
  symlinkSync(`../../${target}`, join(box.repo, '.clawlike/context/ZOPS.md'));
}

test('a later part comes from the cache without Node, is what Node would give, and is on record', async (t) => {
  const { box, start, warm } = await largeMemory(t);
  const cold = await warm();
  assertHolds(cold, 'part 2 of 2', 'Speed up the importer');
  const [spy, log] = [join(box.dir, 'spy'), join(box.dir, 'spy.log')];
  box.write(spy, `#!/bin/sh\nfor slot; do :; done\necho "$slot" >>'${log}'\nexec node "$@"\n`, { mode: 0o755 });
  const chat = box.transcript();
  assert.equal(JSON.stringify(await box.hook('SessionStart', chat, {}, { CLAWLIKE_NODE: spy })), cold);
  assert.equal(box.read(log), '1\n');
  assert.match(box.read(`.git/clawlike/injected/${chat.session}.jsonl`), /"envelope".*\n.*"recap"/);
  assert.equal(await start({ source: 'clear' }), cold);
  rmSync(join(box.cache, 'envelope-session.2'));
  assert.equal(await start(), cold);
});

test('the next start sees each kind of change to what it gives or tells', async (t) => {
  const { box, start, warm } = await largeMemory(t);
  box.write('seed.sh', 'echo\n');
  await box.ok(['remember', 'Seed with the script.', '--target', 'MEMORY.md', '--cite', 'seed.sh']);
  const sessionFile = join('.clawlike/sessions', readdirSync(join(box.repo, '.clawlike/sessions')).at(-1));
  const addRule = (file, rule) => appendFileSync(join(box.repo, '.clawlike/context', file), `- ${rule}\n`);
  const afterClockWentBack = (rule) => {
    const part = join(box.cache, 'envelope-session.2');
    utimesSync(part, new Date(), new Date(statSync(part).mtimeMs + 3_600_000));
    addRule('TOOLS.md', rule);
  };
  for (const [change, expected] of [
    [() => addRule('AGENTS.md', 'Sign releases.'), /Sign releases/],
    [() => addRule('TOOLS.md', 'Pin charts.'), /Pin charts/],
    [() => box.write(sessionFile, box.read(sessionFile).replace('Asked:', 'Wanted:')), /Wanted:/],
    [() => rmSync(join(box.repo, 'seed.sh')), /possibly stale/],
    [() => box.write('.git/clawlike/notices/1', 'A notice.'), /A notice/],
    [() => box.write('.clawlike/config.json', '{"recap.maxLength": 0}'), /^(?!.*importer)/],
    [() => rmSync(join(box.repo, '.clawlike/lessons'), { recursive: true }), /^(?!.*Seed with)/],
    [() => afterClockWentBack('Tag releases.'), /Tag releases/],
  ]) {
    assert.doesNotMatch(await warm(), expected);
    change();
    assert.match(await start(), expected);
  }
});

test("the first slot takes its script's word that no lesson has changed, until one is edited in place", async (t) => {
  const { box, start, warm } = await largeMemory(t);
  const { path } = await box.json(['remember', 'Deploy on Tuesdays.', '--target', 'AGENTS.md']);
  const first = async () => JSON.stringify(JSON.parse(await start())[0]);
  await warm();
  const lookedAt = () => statSync(join(box.cache, 'envelope-session.slots')).ctimeMs;
  const before = lookedAt();
  assert.match(await first(), /Tuesdays/);
  assert.equal(lookedAt(), before);
  box.write(path, box.read(path).replace('Tuesdays', 'Saturdays'));
  assert.match(await first(), /Saturdays/);
  assert.ok(!existsSync(join(box.cache, 'building.session')));
});

test('a later part follows a linked context file that is pointed elsewhere, and one whose target has gone', async (t) => {
  const { box, start, warm } = await largeMemory(t);
  box.write('docs/old.md', operations('Page the owner.'));
  box.write('docs/new.md', operations('Page the rota.'));
  linkLast(box, 'docs/old.md');
  assert.match(await warm(), /part 2 of 2.*Page the owner/);
  linkLast(box, 'docs/new.md');
  assert.match(await start(), /^(?!.*Page the owner).*part 2 of 2.*Page the rota/);
  await warm();
  rmSync(join(box.repo, 'docs/new.md'));
  assert.match(await start(), /^(?!.*Page the).*part 2 of 2/);
});

test('no later part keeps a linked context file whose target goes while the lessons are looked at', async (t) => {
  const { box, warm } = await largeMemory(t);
  await box.ok(['remember', 'Deploy on Tuesdays.']);
  box.write('docs/ops.md', operations('Page the owner.'));
  linkLast(box, 'docs/ops.md');
  assert.match(await warm(), /part 2 of 2.*Page the owner/);
  const { project, settings, delivery } = await box.open();
  const load = () => box.call(() => loadEnvelope(project, settings, delivery, 'session'));
  // The cache goes by build, and this process is another than the scripts'.
  await load();
  const list = fs.readdirSync;
  const { mock } = t.mock.method(fs, 'readdirSync', (folder, options) => {
    if (folder.endsWith('.clawlike/lessons')) rmSync(join(box.repo, 'docs/ops.md'), { force: true });
    return list(folder, options);
  });
  await load();
  mock.restore();
  // Alone, since the first slot would render the parts again.
  const { stdout } = await box.run('sh', ['-c', slot(box, 2)]);
  assert.match(stdout, /^(?!.*Page the).*part 2 of 2/);
});

test('a start sees that an older clone was moved into place', async (t) => {
  const { box, start, warm } = await largeMemory(t);
  const older = join(box.dir, 'older');
  cpSync(box.repo, older, { recursive: true, preserveTimestamps: true });
  appendFileSync(join(older, '.clawlike/context/AGENTS.md'), '- Sign releases.\n');
  appendFileSync(join(older, '.clawlike/context/TOOLS.md'), '- Pin charts.\n');
  await warm();
  renameSync(box.repo, join(box.dir, 'replaced'));
  renameSync(older, box.repo);
  assertHolds(await start(), 'Sign releases', 'Pin charts');
});

test("with a find that cannot compare change times, such as BusyBox's, an edit in place is still seen", async (t) => {
  const { box, warm } = await largeMemory(t);
  const { path } = await box.json(['remember', 'Deploy on Tuesdays.', '--target', 'MEMORY.md']);
  assert.match(await warm(), /part 2 of 2.*Tuesdays/);
  box.write(join(box.bin, 'find'), '#!/bin/sh\ncase "$*" in *-cnewer*) exit 1 ;; esac\nexec /usr/bin/find "$@"\n', {
    mode: 0o755,
  });
  box.write(path, box.read(path).replace('Tuesdays', 'Thursdays'));
  const chat = box.transcript();
  assertHolds(await chat.start(), 'Thursdays');
  box.write(path, box.read(path).replace('Thursdays', 'Saturdays'));
  assertHolds(contextOf(await box.hook('UserPromptSubmit', chat, { prompt: 'Deploy on Saturdays?' })), 'Saturdays');
});

test('the next start sees a setting that changed while a worker was refreshing the cache', async (t) => {
  const { box, start, warm } = await largeMemory(t);
  assert.match(await warm(), /^(?!.*lines cut).*importer/);
  const { project, settings, delivery } = await box.open();
  box.write('.clawlike/config.json', '{"recap.maxLength": 0, "envelope.maxTokens": 2000}');
  await letFileTimesPass(box);
  await box.call(() => refreshCaches(project, settings, delivery));
  assert.match(await start(), /^(?!.*importer)(?!.*part 2 of).*lines cut/);
});

test('a slot gives no stale part when the cache is refreshed while it checks its own', async (t) => {
  const { box, warm } = await largeMemory(t);
  const { path } = await box.json(['remember', 'Deploy on Tuesdays.', '--target', 'MEMORY.md']);
  assert.match(await warm(), /part 2 of 2.*Tuesdays/);
  box.write(path, box.read(path).replace('Tuesdays', 'Thursdays'));
  await letFileTimesPass(box);
  const refreshing = `#!/bin/sh\nrm "$0"\n${slot(box, 1)} >/dev/null\nexec /usr/bin/find "$@"\n`;
  box.write(join(box.bin, 'find'), refreshing, { mode: 0o755 });
  assert.match((await box.run('sh', ['-c', slot(box, 2)])).stdout, /Thursdays/);
  assert.ok(!existsSync(join(box.bin, 'find')), 'the cache was not refreshed in between');
});

test('a slow worker leaves the parts that a later look has made', async (t) => {
  const { box, warm } = await largeMemory(t);
  const asOf = scanTime();
  await warm();
  const { project, delivery } = await box.open();
  const before = box.read(join(box.cache, 'envelope-session.2'));
  const older = { parts: ['One.', 'Two.'], mostParts: 2 };
  await box.call(() => cacheParts(project, delivery, 'session', older, { memory: [], sources: [], asOf, stamp: '' }));
  assert.equal(box.read(join(box.cache, 'envelope-session.2')), before);
});

test('the next hook sees an older, larger file that is copied over a context file with its time', async (t) => {
  const { box, start, warm } = await largeMemory(t);
  box.write('older.md', `${FILLER}${'- Polish with care.\n'.repeat(600)}- Pin charts.\n`);
  utimesSync(join(box.repo, 'older.md'), 1e9, 1e9);
  assert.match(await warm(), /part 2 of 2/);
  await box.run('cp', ['-p', 'older.md', '.clawlike/context/TOOLS.md']);
  assert.match(await start(), /part 3 of 3.*Pin charts/);
});

for (const folder of ['.clawlike/lessons', '../.config/clawlike-code/lessons']) {
  test(`the next tool call sees an older folder that is moved to ${folder}`, async (t) => {
    const box = (await memory(t)).useHookScripts();
    box.write('../.config/clawlike-code/.env', '');
    box.write('../older/no-yarn.md', guardFile('yarn', 'No yarn.'));
    for (const path of ['older/no-yarn.md', 'older']) utimesSync(join(box.home, path), 1e9, 1e9);
    await letFileTimesPass(box);
    assert.equal(await decisionOn(box, box.transcript(), 'yarn'), undefined);
    await letFileTimesPass(box);
    renameSync(join(box.home, 'older'), join(box.repo, folder));
    assert.equal(await decisionOn(box, box.transcript(), 'yarn'), 'deny');
  });
}
