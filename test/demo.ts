import assert from 'node:assert/strict';
import { contextOf, Sandbox } from './support/sandbox.ts';

// Tells the product's story with its real hooks, in a scratch repository. Claude Code's side of it is scripted,
// and no model is called: the rule is found by the built-in extraction.

const CORRECTION = 'we use pnpm here, never npm';
const LESSON = 'We use pnpm here, never npm.';
const AT_THE_KEYBOARD = { CLAUDE_CODE_SESSION_ATTENDED: '1' };

const sandbox = new Sandbox();
const hook = (event, transcript, fields?) => sandbox.hook(event, transcript, fields, AT_THE_KEYBOARD);

function heading(text) {
  console.log(`\n${text}\n`);
}

function show(label, text) {
  const lines = text.trim().replaceAll(sandbox.home, '~').split('\n');
  for (const [index, line] of lines.entries()) console.log(`  ${(index === 0 ? label : '').padEnd(12)}${line}`.trimEnd());
}

/** Shows the lines of `text` that match, and fails if the story's `proof` is not among them. */
function showProof(label, text, proof, lines = /./) {
  const shown = text
    .split('\n')
    .filter((line) => lines.test(line))
    .join('\n');
  assert.ok(shown.includes(proof), `Expected "${proof}" in:\n${text}`);
  show(label, shown);
}

async function clawlike(...args) {
  const { code, stdout, stderr } = await sandbox.clawlike(args);
  assert.equal(code, 0, `clawlike ${args.join(' ')}: ${stderr}`);
  return stdout;
}

async function setUp() {
  heading('1. Set up memory in a repository');
  show('you run', 'clawlike init');
  showProof('', await clawlike('init', '--no-wire'), '.clawlike/lessons/', /Memory is|^ {2}\.clawlike/);
  sandbox.git(['add', '-A']);
  sandbox.git(['commit', '-q', '-m', 'Add memory']);
}

async function correctTheAgent() {
  heading('2. Correct the agent once');
  const transcript = sandbox.transcript();
  assert.ok(!contextOf(await hook('SessionStart', transcript)).includes(LESSON), 'The rule was known before it was taught.');
  transcript.user(CORRECTION).assistant('Understood.');
  show('you', CORRECTION);
  show('agent', 'Understood.');

  const proposal = contextOf(await hook('Stop', transcript));
  showProof('agent sees', proposal, `Lesson: ${LESSON}`, /^Lesson:/);
  const [command, id] = /clawlike accept (\S+)/.exec(proposal);
  show('agent runs', command);
  const output = await clawlike('accept', id);
  showProof('', output, 'clawlike forget');

  transcript.tool('Bash', { command }, { output }).assistant('I will remember that.');
  await hook('Stop', transcript, { stop_hook_active: true });
  await hook('SessionEnd', transcript, { reason: 'prompt_input_exit' });
  await clawlike('sync');
  return transcript.session;
}

function lookAtGit(session) {
  heading('3. Git shows who taught what');
  showProof('your branch', sandbox.git(['log', '-1', '--name-only', '--format=%h %B']), `Learn: ${LESSON}`);
  const saved = `refs/clawlike/sessions:sessions/${session.slice(0, 2)}/${session}.md`;
  console.log();
  show('side ref', saved);
  const file = sandbox.git(['show', saved]);
  assert.equal(sandbox.read(`.clawlike/sessions/${session}.md`).trimEnd(), file);
  showProof('', file.slice(file.indexOf('## Summary')), `\n${CORRECTION}\n`);
  assert.equal(sandbox.git(['status', '--porcelain']), '', 'The work tree was left dirty.');
}

async function startAgain() {
  heading('4. The next session starts knowing the rule');
  const transcript = sandbox.transcript();
  const layer = /<layer name="AGENTS.*?<\/layer>/s.exec(contextOf(await hook('SessionStart', transcript)))?.[0] ?? '';
  showProof('agent sees', layer.replace(/ contract="[^"]*"/, ' contract="…"'), `- ${LESSON}`);
  return transcript;
}

async function repeatTheMistake(transcript) {
  heading('5. The mistake is stopped before it is repeated');
  const attempt = (command) => hook('PreToolUse', transcript, { tool_name: 'Bash', tool_input: { command } });
  show('agent runs', 'cd web && npm install left-pad');
  const [denial] = await attempt('cd web && npm install left-pad');
  assert.equal(denial?.hookSpecificOutput.permissionDecision, 'deny', 'npm was not denied.');
  showProof('denied', denial.hookSpecificOutput.permissionDecisionReason, LESSON);
  assert.deepEqual(await attempt('pnpm add left-pad'), [], 'pnpm was not let through.');
  show('agent runs', 'pnpm add left-pad    (no guard objects)');
}

async function meetKnownTrouble(transcript) {
  heading('6. Other lessons stay out of the context until they matter');
  const [migrations, database] = ['Never edit a merged migration: add a new one.', 'Start the test database with make db-up.'];
  await clawlike('remember', migrations, '--target', 'none', '--keyword', 'migration', '--keyword', 'column');
  await clawlike('remember', database, '--target', 'none', '--error', 'ECONNREFUSED 127.0.0.1:5432');

  const prompt = 'Rename the email column in the users migration';
  show('you', prompt);
  showProof('agent sees', contextOf(await hook('UserPromptSubmit', transcript, { prompt })), migrations, /^[^<]/);

  const error = 'Error: connect ECONNREFUSED 127.0.0.1:5432';
  show('agent runs', `pnpm test\n${error}`);
  const failure = { tool_name: 'Bash', tool_input: { command: 'pnpm test' }, error };
  showProof('agent sees', contextOf(await hook('PostToolUseFailure', transcript, failure)), database, /^[^<]/);
}

async function main() {
  try {
    await setUp();
    lookAtGit(await correctTheAgent());
    const transcript = await startAgain();
    await repeatTheMistake(transcript);
    await meetKnownTrouble(transcript);
    assert.deepEqual((await sandbox.json(['status'])).errors, []);
    console.log();
  } finally {
    await sandbox.close();
  }
}

main().catch((error) => {
  console.error(`\nThe demo failed. ${error.message}`);
  process.exitCode = 1;
});
