import assert from 'node:assert/strict';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { parseSession } from '../../lib/sessions/session-file.ts';
import { occurrences } from '../support/host.ts';
import { bareClient, textOf } from './client.ts';
import { claude } from './drivers/claude.ts';

// Starting a client takes seconds, so each scene is a session or two that shows many things. `check` names a row of the
// table in docs/agents.md.

const CORRECTION = 'we use pnpm here, never npm';
const LESSON = 'We use pnpm here, never npm.';
const ENVELOPE = '<persistent-memory part="1"';

const typedIn = (session) => parseSession('any', session).turns.flatMap(({ role, body }) => (role === 'user' ? body : []));
const plain = (text) => text.replaceAll('&lt;', '<').replaceAll('&gt;', '>');

async function headlessWork(t, driver, check) {
  const box = await (await bareClient(t, driver)).wire();
  const { shell, write, edit } = driver;
  box.env.CLAWLIKE_LEARN_FROM_SCRIPTS = '1';
  const facts = Array.from({ length: 300 }, (_, index) => `- Fact number ${index} about the café holds for every service.`);
  box.write('.clawlike/context/TOOLS.md', `${box.read('.clawlike/context/TOOLS.md')}\n${facts.join('\n')}\n`);
  box.write('src/app.js', 'start();\n');
  box.program('database', 'echo "port 5432 is in use" >&2; exit 3');
  await box.teach('Invoices are rounded half to even.', '--keyword', 'invoices');
  await box.teach('Ship through the pipeline.', '--command', 'deploy', '--action', 'deny');
  const { id: asking } = await box.teach('Migrations need a backup.', '--command', 'migrate', '--action', 'ask');
  await box.teach('Reindexing is slow.', '--command', 'reindex', '--action', 'warn');
  await box.teach('The client is generated.', '--path', 'generated/**', '--action', 'deny');
  await box.teach('Log through the logger.', '--path', 'src/**', '--content', 'console.log', '--action', 'deny');
  await box.teach('Stop the old container first.', '--error', 'port 5432 is in use');
  const prompt = `Fix the rounding of invoices. Also, ${CORRECTION}`;
  const at = (path) => join(box.repo, path);

  const printed = await box.print(
    prompt,
    shell('harmless'),
    shell('harmless'),
    write(at('notes.txt'), 'fine'),
    shell('harmless'),
    shell('true && deploy now'),
    shell('migrate up'),
    shell('reindex'),
    shell('database'),
    write(at('generated/api.js'), 'by hand'),
    edit(at('src/app.js'), 'start();', 'console.log(1);'),
    'All done.',
  );

  const [received, { ran }, [session, ...others]] = [plain(box.received), box, await box.sessions()];
  await check('envelope', () => {
    assert.equal(occurrences(received, ENVELOPE), 1);
    assert.deepEqual(
      facts.filter((fact) => occurrences(received, fact) !== 1),
      [],
    );
  });
  await check('recall', () => assert.equal(occurrences(received, 'Invoices are rounded half to even.'), 1));
  await check('deny', () => {
    assert.ok(!ran.includes('deploy'));
    assert.match(received, /Stopped by project memory\. Ship through the pipeline\./);
  });
  await check('ask', (way) => {
    assert.ok(!ran.includes('migrate'));
    assert.match(received, /Migrations need a backup\./);
    assert.equal(received.includes(`clawlike mute ${asking} --for once`), way !== undefined);
    assert.match(session, /Bash.*migrate up.*\n.*(?:Project memory asks|Stopped by project memory)/);
  });
  await check('warn', () => assert.deepEqual([ran.includes('reindex'), occurrences(received, 'Reindexing is slow.')], [true, 1]));
  await check('edits', () => {
    assert.deepEqual(
      [box.read('notes.txt').trim(), existsSync(at('generated/api.js')), box.read('src/app.js')],
      ['fine', false, 'start();\n'],
    );
    assert.match(received, /The client is generated\..*Log through the logger\./s);
  });
  await check('errors', () => assert.equal(occurrences(received, 'Stop the old container first.'), 1));
  await check('noNode', () => {
    assert.deepEqual(ran.slice(ran.indexOf('harmless'), ran.lastIndexOf('harmless') + 1), ['harmless', 'harmless', 'harmless']);
    assert.ok(ran.includes('pre-tool-use.cjs'));
  });
  await check('sessions', () => {
    assert.deepEqual([typedIn(session), others], [[prompt], []]);
    assert.match(session, new RegExp(`^host: ${driver.id}$`, 'm'));
    assert.match(session, /^branch: main$/m);
    assert.match(session, /^files:\s+(?:- |\[)notes\.txt/m);
    assert.match(session, /database.*\n.*port 5432 is in use/s);
    assert.doesNotMatch(session, /Fact number|half to even|outcome: overridden/);
  });
  await check('headless', async () => {
    assert.equal(printed.trim(), 'All done.');
    // There was something to raise.
    assert.ok((await box.json(['lessons'])).some(({ status, text }) => status === 'candidate' && /never npm/.test(text)));
    assert.doesNotMatch(received, /Lesson: /);
  });
}

async function guardedWork(t, driver, check) {
  const box = await (await bareClient(t, driver)).wire();
  const { shell, write, edit, read } = driver;
  const at = (path) => join(box.repo, path);
  box.write('src/app.js', 'debug(1);\n');
  box.write('keys/list.txt', 'the combination\n');
  box.commitAll();
  box.program('checks', `echo checks >>'${at('ran.log')}'; [ -f '${at('src/fix.js')}' ]`);
  const deny = (text, ...flags) => box.teach(text, ...flags, '--action', 'deny');
  await deny('The client is generated.', '--write', 'generated/**');
  await deny('Leave no debugging in.', '--write', 'src/**', '--adds', 'debug(');
  await deny('The keys are private.', '--read', 'keys/**');
  await deny('Check before a release.', '--run', 'release', '--needs', 'checks');
  await deny('Check what you change.', '--finish', '--changed', 'src/**', '--needs', 'deploy');

  await box.print(
    'Get it out',
    shell('mkdir -p generated && echo by hand > generated/api.js'),
    write(at('generated/more.js'), 'by hand'),
    write(at('src/more.js'), 'debug(2);'),
    edit(at('src/app.js'), 'debug(1);', 'debug(1); start();'),
    read(at('keys/list.txt')),
    shell('cat keys/list.txt'),
    shell('release'),
    shell('checks'),
    shell('release'),
    write(at('src/fix.js'), 'fixed();'),
    shell('checks'),
    shell('release'),
    write(at('src/late.js'), 'late();'),
    shell('release'),
    'All done.',
  );

  const received = plain(box.received);
  await check('write', () => {
    assert.ok(!existsSync(at('generated')));
    assert.equal(occurrences(received, 'Stopped by project memory. The client is generated.'), 2);
  });
  await check('adds', () => {
    assert.deepEqual([existsSync(at('src/more.js')), box.read('src/app.js')], [false, 'debug(1); start();\n']);
    assert.equal(occurrences(received, 'Stopped by project memory. Leave no debugging in.'), 1);
  });
  await check('read', () =>
    assert.deepEqual([occurrences(received, 'The keys are private.'), occurrences(received, 'the combination')], [2, 0]),
  );
  await check('needs', () => {
    assert.deepEqual(box.programs, ['checks', 'checks', 'release']);
    assert.match(received, /Run `checks` first\..*`checks` failed when it last ran.*`src\/late\.js` has changed since/s);
  });
  assert.doesNotMatch(received, /Check what you change/, 'a headless run is not continued');
}

async function subagentWork(t, driver, check) {
  const box = await (await bareClient(t, driver)).wire();
  await box.ok(['remember', 'Prices are kept in cents.', '--target', 'AGENTS.md', '--scope', 'personal']);
  await box.teach('Ship through the pipeline.', '--command', 'deploy', '--action', 'deny');
  await box.teach('Check before a release.', '--run', 'release', '--needs', 'checks', '--action', 'deny');
  const [parent, brief] = ['Have somebody look at it', 'Never use yarn for this errand'];
  box.subagent = {
    parent,
    brief,
    script: [driver.shell('deploy'), driver.shell('harmless'), driver.shell('checks'), driver.report?.('Looked.') ?? 'Looked.'],
    requests: [],
  };

  await box.print(parent, driver.delegate(brief), driver.shell('release'), 'All done.');

  await check('subagents', async (way) => {
    const received = textOf(box.subagent.requests.at(-1));
    assert.equal(occurrences(received, 'Prices are kept in cents.'), way === 'guards only' ? 0 : 1);
    assert.match(received, /Ship through the pipeline\./);
    assert.deepEqual(box.programs, ['harmless', 'checks', 'release']);
    assert.deepEqual((await box.sessions()).map(typedIn), [[parent]]);
  });
}

async function switchedOff(t, driver, check) {
  const box = await (await bareClient(t, driver)).wire();
  box.env.CLAWLIKE_DISABLE = '1';
  await box.print('Keep this between us', driver.shell('harmless'), 'I will.');
  const { received } = box;
  delete box.env.CLAWLIKE_DISABLE;
  await box.print('Now for the record', 'Noted.');
  await box.ok(['learn']);

  await check('off', async () => {
    assert.deepEqual((await box.sessions()).map(typedIn), [['Now for the record']]);
    assert.ok(!plain(received).includes(ENVELOPE));
  });
}

async function withoutClawlike(t, driver, check) {
  const box = await (await bareClient(t, driver)).wire({ trusted: false });
  box.env.CLAWLIKE_LEARN_FROM_SCRIPTS = '1';
  await check('doctor', async () => {
    const faults = async () => (await box.json(['doctor'])).checks.filter(({ state }) => state === 'fault');
    if (driver.trust) assert.match(JSON.stringify(await faults()), /trust/);
    await driver.trust?.(box);
    assert.deepEqual(await faults(), []);
  });
  await box.ok(['remember', 'Ship through the pipeline.', '--command', 'deploy', '--action', 'deny', '--target', 'none']);

  // What a teammate has is only what was committed.
  const personal = join(box.repo, '.claude/settings.local.json');
  const own = existsSync(personal) && box.read(personal);
  for (const path of [join(box.bin, 'clawlike'), personal]) rmSync(path, { force: true });
  const printed = await box.print(CORRECTION, driver.shell('deploy'), 'All done.');
  await check('teammate', () => {
    assert.deepEqual([box.ran.filter((name) => name !== 'clawlike.cjs').slice(-1), printed.trim()], [['deploy'], 'All done.']);
    // Claude Code's wiring is not committed, and its hint is a choice of its own.
    if (driver.id !== 'claude') assert.match(box.received, /This project keeps its rules for agents in \.clawlike/);
  });

  box.putOnPath();
  if (own) box.write(personal, own);
  await check('learn', async () => {
    await box.ok(['learn']);
    assert.deepEqual((await box.sessions()).map(typedIn), [[CORRECTION]]);
    assert.ok((await box.lessons('text')).includes(LESSON));
  });

  box.program(
    'noted-node',
    `[ "$1" != --version ] || exec node --version\necho crashed >>'${box.repo}/ran.log'; echo 'TypeError: broken' >&2; exit 2`,
  );
  await box.print('Go on', driver.shell('deploy'), 'All done.');
  await check('crash', () => assert.match(box.ran.join(' '), /deploy.* crashed deploy/));
}

async function correction(t, driver, check, next) {
  const box = await (await bareClient(t, driver)).wire();
  const terminal = await box.openTerminal();
  const accept = (body) => driver.shell(/Lesson: .*\n.*?(clawlike accept [\w-]+)/.exec(textOf(body))?.[1] ?? 'false');
  const typed = [CORRECTION];
  if (driver.differs.raising === 'next prompt') {
    await box.say(CORRECTION, 'Understood.');
    await box.sync();
    typed.push('carry on');
    await box.say('carry on', accept, 'That is settled.');
  } else await box.say(CORRECTION, 'Understood.', accept, 'That is settled.');

  await check('raising', () => assert.equal(occurrences(box.received, `Lesson: ${LESSON}`), 1));
  await check('settling', () => {
    assert.equal(box.git(['log', '-1', '--format=%s']), `Learn: ${LESSON}`);
    assert.equal(box.git(['status', '--porcelain']), '');
  });
  await check('notices', () => terminal.shows('clawlike forget'));

  await box.teach('Check what you change.', '--finish', '--changed', 'src/**', '--needs', 'checks', '--action', 'deny');
  // The agent does something else in the turn that it is given, and gets no second.
  await box.say('tidy up', driver.write(join(box.repo, 'src/app.js'), 'tidy();'), 'Tidied.', driver.shell('harmless'), 'Enough.');
  typed.push('tidy up');
  await check('finish', async () => {
    await box.say('thank you', 'Gladly.');
    typed.push('thank you');
    assert.equal(occurrences(box.received, 'Check what you change.'), 1);
  });

  if (driver.differs.ask !== 'denies') {
    await box.teach('Migrations need a backup.', '--run', 'migrate', '--action', 'ask');
    const turn = box.say('move the data', driver.shell('migrate up'), 'Moved.');
    typed.push('move the data');
    await terminal.shows(driver.terminal.question);
    assert.ok(terminal.screen.includes('Migrations need a backup.') && !box.ran.includes('migrate'), terminal.screen);
    await box.confirm();
    await turn;
    assert.ok(box.ran.includes('migrate'));
  }

  await box.type(driver.terminal.compact ?? '/compact');
  await terminal.shows(driver.terminal.compacted);
  for (const prompt of ['what is next', 'and after that']) await box.say(prompt, `Nothing, to "${prompt}".`);
  await check('compaction', () => {
    assert.equal(occurrences(plain(box.received), ENVELOPE), 1);
    assert.match(plain(box.received), new RegExp(`<layer name="AGENTS[^<]*- ${LESSON}`));
  });
  await check('ownText', async () => {
    const said = (await box.sessions()).flatMap(typedIn).filter((text) => !text.startsWith('/'));
    assert.deepEqual(said, [...typed, 'what is next', 'and after that']);
  });

  await check('shared', async () => {
    const teammate = await bareClient(t, next);
    teammate.git(['fetch', '-q', box.repo, 'main']);
    teammate.git(['reset', '-q', '--hard', 'FETCH_HEAD']);
    await (await teammate.wire()).print('Add left-pad', next.shell('npm install left-pad'), 'I was stopped.');
    assert.ok(!teammate.ran.includes('npm'));
    assert.match(teammate.received, /Stopped by project memory\. We use pnpm here/);
  });
}

/** Claude Code's plugin is all that is set up at first. */
async function claudesWiring(t, driver) {
  const box = await bareClient(t, driver);
  box.program('claude', `exec '${claude.program()}' "$@"`);
  await box.ok(['init']);
  await driver.trust?.(box);
  await box.teach('The client is generated.', '--path', 'generated/**', '--action', 'deny');
  const isServedOnce = async () => {
    const before = box.ran.length;
    await box.print('Hello', driver.write(join(box.repo, 'generated/api.js'), 'by hand'), 'All done.');
    assert.equal(occurrences(box.received, ENVELOPE), 1);
    assert.match(box.received, /The client is generated\./);
    assert.ok(!existsSync(join(box.repo, 'generated/api.js')));
    assert.deepEqual(
      box.ran.slice(before).sort(),
      ['pre-tool-use', 'session-end', 'session-start', 'stop', 'user-prompt-submit'].map((name) => `${name}.cjs`),
    );
  };
  await isServedOnce();
  await box.ok(['init', '--agent', driver.id]);
  await isServedOnce();
  for (const session of await box.sessions()) assert.match(session, new RegExp(`^host: ${driver.id}$`, 'm'));
}

export const SCENES = [
  { name: 'a headless run', play: headlessWork },
  { name: 'guards on writes, reads and earlier commands', play: guardedWork },
  { name: 'a subagent', play: subagentWork },
  { name: 'with memory switched off', play: switchedOff },
  { name: 'with clawlike missing or broken', play: withoutClawlike },
  { name: 'a correction in the terminal', play: correction },
  {
    name: "Claude Code's wiring serves it, and never beside its own",
    play: claudesWiring,
    only: ({ runsClaudesHooks }) => runsClaudesHooks,
  },
];

/** The rows of the table. A driver's `differs` says what its client does in place of "yes". */
export const FEATURES = {
  envelope: 'The whole envelope at the start',
  compaction: 'The envelope again after a compaction',
  subagents: 'The envelope and guards in subagents',
  recall: 'Recall at a prompt',
  deny: 'A `deny` guard stops a command',
  ask: 'An `ask` guard asks',
  warn: 'A `warn` guard tells the model',
  edits: 'Guards on paths and content stop an edit or a patch',
  write: '`write` stops an edit, a patch and a redirection',
  adds: '`adds` sees only the new text',
  read: '`read` stops a tool and a command',
  needs: '`needs` knows what has passed since the last change',
  finish: '`finish` continues a turn, once',
  errors: 'A known error brings its lesson',
  noNode: 'A call that nothing matches starts no Node',
  sessions: 'Sessions are saved, with calls and errors',
  ownText: "Only what was typed is filed as the user's",
  raising: 'A candidate is raised as the turn ends',
  settling: 'The agent can settle it, from inside a sandbox too',
  notices: 'The user is shown notices',
  shared: "What was taught here stops a teammate's other agent",
  learn: '`learn` reads past sessions',
  off: 'A session under `CLAWLIKE_DISABLE` stays out of the memory',
  headless: "A headless run's output is untouched",
  teammate: 'A teammate without clawlike is not blocked',
  crash: 'A crash of clawlike denies nothing',
  doctor: '`doctor` checks the wiring and trust',
};
