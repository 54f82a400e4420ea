import assert from 'node:assert/strict';
import { appendFileSync, cpSync, existsSync, readdirSync, renameSync, rmSync, statSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { sleep } from '../../lib/base/wait.ts';
import { loadEnvelope } from '../../lib/envelope/load-envelope.ts';
import { noteOpening } from '../../lib/envelope/opening.ts';
import { refreshCaches } from '../../lib/envelope/refresh-caches.ts';
import { glanceAtTurn } from '../../lib/learning/extract/cues.ts';
import { findProject } from '../../lib/project/project.ts';
import { loadSettings } from '../../lib/project/settings.ts';
import { CUE_IN_JSON } from '../../lib/worker/quiet.ts';
import { CASES } from '../eval/cases.ts';
import { committedSession } from '../support/faults.ts';
import { contextOf, memory } from '../support/sandbox.ts';

const ATTENDED = { CLAUDE_CODE_SESSION_ATTENDED: '1' };

/** A memory whose `hook` also says whether the hook made the host wait for Node. */
async function watchedMemory(t) {
  const box = await memory(t);
  const log = join(box.dir, 'node.log');
  const spy = join(box.dir, 'node-spy');
  box.write(spy, `#!/bin/sh\n[ -n "$CLAWLIKE_LATE" ] || echo "$1" >>"${log}"\nexec "${process.execPath}" "$@"\n`);
  await box.run('chmod', ['+x', spy]);
  const hook = async (event, transcript, fields = {}) => {
    rmSync(log, { force: true });
    const outputs = await box.hook(event, transcript, fields, { ...ATTENDED, CLAWLIKE_NODE: spy });
    return { outputs, text: contextOf(outputs), waited: existsSync(log) };
  };
  /** A note is dated a little before it was written, by up to a second where file times are coarse. */
  const settle = async () => {
    await box.clawlike(['sync']);
    await sleep(process.platform === 'linux' ? 30 : 2_100);
  };
  const cache = join(box.home, '.cache/clawlike-code/projects', box.repo, '@');
  return { box, hook, settle, cache };
}

async function quietSession(t) {
  const scene = await watchedMemory(t);
  const transcript = scene.box.transcript().user('Hello').assistant('Hello.');
  await scene.settle();
  await scene.hook('Stop', transcript);
  await scene.settle();
  return { ...scene, transcript };
}

async function quietStart(t) {
  const scene = await watchedMemory(t);
  const start = async (fields = {}) => {
    const transcript = scene.box.transcript();
    return { ...(await scene.hook('SessionStart', transcript, fields)), transcript };
  };
  const calm = async () => {
    for (let round = 0; round < 2; round++) {
      await start();
      await scene.settle();
    }
    await scene.box.clawlike(['sync']);
    const quick = await start();
    assert.equal(quick.waited, false);
    await scene.settle();
    return quick;
  };
  return { ...scene, start, calm };
}

test('a turn that states no rule ends without waiting for Node, and is saved with its late reply', async (t) => {
  const { box, hook, transcript } = await quietSession(t);
  transcript.user('Rename the module').tool('Bash', { command: 'ls' }, { output: 'never use this' });
  const { waited, outputs } = await hook('Stop', transcript, { last_assistant_message: 'It is always so.' });
  assert.deepEqual([waited, outputs], [false, []]);
  await box.clawlike(['sync']);
  assert.match(committedSession(box, transcript), /Rename the module[\s\S]*It is always so\.$/);
});

test('a prompt that was queued, and is written before the late run starts, keeps its own turn and its cue', async (t) => {
  const { box, hook, transcript, cache } = await quietSession(t);
  const gate = join(box.dir, 'gate');
  box.write(
    join(box.dir, 'node-spy'),
    `#!/bin/sh\nuntil [ -z "$CLAWLIKE_LATE" ] || [ -e "${gate}" ]; do sleep 0.02; done\nexec "${process.execPath}" "$@"\n`,
  );
  await hook('Stop', transcript.user('Rename the module'), { last_assistant_message: 'Renamed.' });
  transcript.assistant('Renamed.').user(RULE);
  assert.ok(existsSync(join(cache, 'late', transcript.session)));
  box.write(gate, '');
  await box.clawlike(['sync']);
  assert.match((await hook('Stop', transcript.assistant('Understood.'))).text, /clawlike accept/);
  await box.clawlike(['sync']);
  const said = committedSession(box, transcript).match(/^(Rename|we use|Understood).*/gm);
  assert.deepEqual(said, ['Rename the module', 'Renamed.', RULE, 'Understood.']);
});

const RULE = 'we use pnpm here, never npm';
const WAYS_TO_SAY_IT = {
  'in a prompt': (transcript) => transcript.user(RULE),
  'after a line end': (transcript) => transcript.user('Hello.\nNever force-push.'),
  'beside an image': (transcript) => transcript.user([{ type: 'image' }, { type: 'text', text: RULE }]),
  'at the end of a long prompt': (transcript) => transcript.user(`${'Blah blah.\n'.repeat(2_000)}\n${RULE}`),
  'in mid-turn': (transcript) =>
    transcript.user('Go on').add({ type: 'attachment', attachment: { type: 'queued_command', prompt: RULE } }),
  'on rejecting a call': (transcript) => transcript.user('Go on').tool('Bash', { command: 'npm i' }, { rejected: RULE }),
};

for (const [way, say] of Object.entries(WAYS_TO_SAY_IT)) {
  test(`a rule stated ${way} is raised in its turn after a quiet one`, async (t) => {
    const { hook, transcript } = await quietSession(t);
    assert.match((await hook('Stop', say(transcript).assistant('Understood.'))).text, /clawlike accept/);
  });
}

test('the words that bash looks for are in every prompt for which Stop would wait', async (t) => {
  const { box, cache } = await watchedMemory(t);
  const cues = [
    'ALWAYS',
    'remember',
    'going forward',
    'in the future',
    'we moved',
    'I prefer',
    '#lesson x',
    'don’t ever',
    'Use uv, not pip',
    'I told you',
  ];
  const prompts = [
    ...cues,
    ...cues.map((cue) => `So:\t${cue}\n`),
    ...Object.values(CASES).flatMap((cases) => cases.map(({ user }) => user)),
  ];
  const waitedFor = prompts
    .map((prompt) => box.transcript().user(prompt).path)
    .filter((path, index) => glanceAtTurn({ cache }, `s${index}`, path, statSync(path).size).cue);
  assert.ok(waitedFor.length > 25);
  const { stdout } = await box.run('grep', ['-LiE', CUE_IN_JSON, ...waitedFor], { env: { LC_ALL: 'C' } });
  assert.equal(stdout, '');
});

test('a Stop after a quiet one still tells of a lesson that the agent saved, and follows a new setting', async (t) => {
  const { box, hook, transcript, settle } = await quietSession(t);
  box.write(join(box.dir, 'saved.json'), '{"git.sessions": "branch"}');
  const stop = () => hook('Stop', transcript.user('Go on').assistant(`Done at ${transcript.time}.`));
  await box.clawlike(['remember', 'Deploy on Tuesdays.'], { env: { CLAUDECODE: '1' } });
  assert.match((await stop()).outputs[0].systemMessage, /Learned: Deploy on Tuesdays/);
  await settle();
  await stop();
  await settle();
  assert.equal((await stop()).waited, false);

  renameSync(join(box.dir, 'saved.json'), join(box.repo, '.git/clawlike/config.json'));
  await stop();
  assert.match(box.git(['log', '-1', '--format=%s']), /^Save session/);
});

test('a late run that was killed holds up the next hook only briefly, and loses no turn', async (t) => {
  const { box, hook, transcript, cache } = await quietSession(t);
  const mark = join(cache, 'late', transcript.session);
  box.write(mark, '');
  utimesSync(mark, new Date(), new Date(Date.now() - 4_800));
  transcript.user('A turn whose Stop was killed').assistant('Lost?');
  assert.equal((await hook('Stop', transcript.user('Go on').assistant('Found.'))).waited, true);
  assert.ok(!existsSync(mark));
  await box.clawlike(['sync']);
  assert.match(committedSession(box, transcript), /Lost\?[\s\S]*Found\./);
});

test('an attended session ends without waiting for Node, and sync then finds it summarised', async (t) => {
  const { box, hook, transcript } = await quietSession(t);
  assert.equal((await hook('SessionEnd', transcript)).waited, false);
  await box.clawlike(['sync']);
  assert.match(committedSession(box, transcript), /## Summary/);
});

test('a session starts without waiting for Node, gets what Node would give, and is on record', async (t) => {
  const { box, hook, start, calm, cache } = await quietStart(t);
  box.write('.clawlike/context/TOOLS.md', `---\ncontract: Tools\n---\n${'- Frobnicate with care.\n'.repeat(600)}`);
  const past = box.transcript().user('Speed up the importer').assistant('It is faster.');
  await hook('SessionEnd', past);
  const quick = await calm();
  assert.match(quick.text, /Speed up the importer/);
  const cleared = await start({ source: 'clear' });
  assert.deepEqual([cleared.waited, cleared.text], [false, quick.text]);
  await box.clawlike(['sync']);
  assert.equal((await start({ source: 'resume' })).waited, true);
  rmSync(join(cache, 'envelope-session.1'));
  const slow = await start();
  assert.deepEqual([slow.waited, slow.text], [true, quick.text]);
  assert.match(box.read(`.git/clawlike/injected/${quick.transcript.session}.jsonl`), /"envelope".*\n.*"recap"/);
});

test('the next start sees each kind of change to what it gives or tells', async (t) => {
  const { box, hook, start, calm, cache } = await quietStart(t);
  box.write('seed.sh', 'echo\n');
  await box.clawlike(['remember', 'Seed with the script.', '--target', 'TOOLS.md', '--cite', 'seed.sh']);
  await hook('SessionEnd', box.transcript().user('Speed up the importer').assistant('It is faster.'));
  const sessionFile = () => join('.clawlike/sessions', readdirSync(join(box.repo, '.clawlike/sessions')).at(-1));
  const addRule = (rule) => appendFileSync(join(box.repo, '.clawlike/context/AGENTS.md'), `- ${rule}\n`);
  const changes = [
    [() => addRule('Sign releases.'), /Sign releases/],
    [() => box.write(sessionFile(), box.read(sessionFile()).replace('Asked:', 'Wanted:')), /Wanted:/],
    [() => rmSync(join(box.repo, 'seed.sh')), /possibly stale/],
    [() => box.write('.git/clawlike/notices/1', 'A notice.'), /A notice/],
    [() => box.write('.clawlike/config.json', '{"recap.maxLength": 0}'), /^(?!.*importer)/],
    [() => rmSync(join(box.repo, '.clawlike/lessons'), { recursive: true }), /^(?!.*Seed with)/],
    [
      () => {
        // As if the clock had been set back since.
        const note = join(cache, 'envelope-session.1');
        utimesSync(note, new Date(), new Date(statSync(note).mtimeMs + 3_600_000));
        addRule('Tag releases.');
      },
      /Tag releases/,
    ],
  ];
  for (const [change, expected] of changes) {
    assert.doesNotMatch(JSON.stringify((await calm()).outputs), expected);
    change();
    assert.match(JSON.stringify((await start()).outputs), expected);
  }
});

test('a start sees that the target of a linked context file has gone, and that an older clone was moved into place', async (t) => {
  const { box, start, calm } = await quietStart(t);
  const older = join(box.dir, 'older');
  await calm();
  cpSync(box.repo, older, { recursive: true, preserveTimestamps: true });
  appendFileSync(join(older, '.clawlike/context/AGENTS.md'), '- Sign releases.\n');
  box.write('docs/ops.md', '---\ncontract: Operations\n---\n- Page the owner.\n');
  symlinkSync('../../docs/ops.md', join(box.repo, '.clawlike/context/OPS.md'));
  assert.match((await calm()).text, /Page the owner/);
  rmSync(join(box.repo, 'docs/ops.md'));
  assert.doesNotMatch((await start()).text, /Page the owner/);

  rmSync(join(box.repo, '.clawlike/context/OPS.md'));
  await calm();
  renameSync(box.repo, join(box.dir, 'replaced'));
  renameSync(older, box.repo);
  assert.match((await start()).text, /Sign releases/);
});

test('a session in a worktree is queued before SessionEnd returns, since the folder may go at once', async (t) => {
  const { box, hook, transcript } = await quietSession(t);
  const cwd = join(box.dir, 'tree');
  box.git(['worktree', 'add', '-q', cwd]);
  await hook('Stop', transcript, { cwd });
  await box.clawlike(['sync'], { cwd });
  assert.equal((await hook('SessionEnd', transcript, { cwd })).waited, true);
});

test("with a find that cannot compare change times, such as BusyBox's, an edit in place is still seen", async (t) => {
  const { box, hook, start, calm } = await quietStart(t);
  const { path } = await box.json(['remember', 'Deploy on Tuesdays.', '--target', 'AGENTS.md']);
  await calm();
  box.write(join(box.bin, 'find'), '#!/bin/sh\ncase "$*" in *-cnewer*) exit 1 ;; esac\nexec /usr/bin/find "$@"\n');
  await box.run('chmod', ['+x', join(box.bin, 'find')]);
  box.write(path, box.read(path).replace('Tuesdays', 'Thursdays'));
  const { text, transcript } = await start();
  assert.match(text, /Thursdays/);
  box.write(path, box.read(path).replace('Thursdays', 'Saturdays'));
  assert.match((await hook('UserPromptSubmit', transcript, { prompt: 'Deploy on Saturdays?' })).text, /Saturdays/);
});

test('the next start sees a setting that changed, or a file that went, while a worker was making its note', async (t) => {
  const { box, hook, start, calm, settle } = await quietStart(t);
  await hook('SessionEnd', box.transcript().user('Speed up the importer').assistant('It is faster.'));
  assert.match((await calm()).text, /importer/);
  Object.assign(process.env, { XDG_CACHE_HOME: join(box.home, '.cache'), XDG_CONFIG_HOME: join(box.home, '.config') });
  const project = findProject(box.repo);
  const settings = loadSettings(project);
  box.write('.clawlike/config.json', '{"recap.maxLength": 0}');
  await settle();
  await refreshCaches(project, settings);
  assert.doesNotMatch((await start()).text, /importer/);

  box.write('docs/ops.md', '---\ncontract: Operations\n---\n- Page the owner.\n');
  symlinkSync('../../docs/ops.md', join(box.repo, '.clawlike/context/OPS.md'));
  await calm();
  const envelope = await loadEnvelope(project, loadSettings(project), 'session');
  rmSync(join(box.repo, 'docs/ops.md'));
  noteOpening(project, envelope, { isCurrent: true, sources: [] });
  assert.doesNotMatch((await start()).text, /Page the owner/);
});
