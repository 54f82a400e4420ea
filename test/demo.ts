import assert from 'node:assert/strict';
import { join } from 'node:path';
import { addRemote, cloneAs, commitFile, gitStatus } from './support/git.ts';
import { contextOf, Sandbox } from './support/sandbox.ts';

// Tells a team's week with the real hooks, in scratch repositories. The agents' side of it is scripted, and no model is
// called: the rules are read by the built-in grammar.

const RULES = '- Never run `make deploy`.\n- Never use `console.log` in `src/`.\n- Keep functions small.\n';
const CORRECTION = 'we use pnpm here, never npm';
const LESSON = 'We use pnpm here, never npm.';

const box = new Sandbox();
const hook = (event, transcript, fields?) => box.hook(event, transcript, fields, { CLAUDE_CODE_SESSION_ATTENDED: '1' });
const heading = (text) => console.log(`\n${text}\n`);

function show(label, text) {
  for (const [index, line] of text.trimEnd().split('\n').entries())
    console.log(`  ${(index === 0 ? label : '').padEnd(13)}${line}`);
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

/** Shows a command, and returns what it prints. */
function runs(who, cwd, args, code = 0) {
  const typed = args.filter((word) => word !== '--no-wire').map((word) => (word.includes(' ') ? `"${word}"` : word));
  show(`${who} runs`, `clawlike ${typed.join(' ')}`);
  return code === 0 ? box.ok(args, { cwd }) : box.fails(code, args, { cwd });
}

/** Publishes, and does what a forge's merge button does. */
async function publish(who, cwd, remote) {
  const output = await runs(who, cwd, ['publish', '--push']);
  const [branch] = /clawlike-lessons\/[\w-]+/.exec(output);
  box.git(['update-ref', 'refs/heads/main', branch], remote);
  show('the team', `merges ${branch}`);
}

/** What Codex's hook says to a command in Mate's clone. */
async function codexTries(command, cwd) {
  show('Codex runs', command);
  const payload = { session_id: 'demo', cwd, hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input: { command } };
  const output = await box.ok(['hook', 'codex', 'tool-use'], { cwd, input: JSON.stringify(payload) });
  return output && JSON.parse(output).hookSpecificOutput.permissionDecisionReason;
}

async function adopt() {
  heading('1. Dev sets it up, and the rules of CLAUDE.md become checks');
  commitFile(box, 'CLAUDE.md', RULES);
  const remote = addRemote(box);
  box.transcript().user('Ship the fix').tool('Bash', { command: 'make deploy' }).assistant('It is live.');
  showProof('', await runs('Dev', box.repo, ['init', '--no-wire', '--yes']), 'Broken 1 time', /^2 rules can|^ \d\. |^ +deny/);
  showProof('', await runs('Dev', box.repo, ['enforce', '--yes']), 'enforces 2 rules', /^clawlike now/);
  box.git(['add', '-A']);
  box.git(['commit', '-qm', 'Set up memory']);
  box.git(['push', '-q']);
  return remote;
}

async function correct() {
  heading('2. On a feature branch, Dev corrects Claude Code once');
  box.git(['switch', '-qc', 'dates']);
  const transcript = box.transcript().user(CORRECTION).assistant('Understood.');
  show('Dev says', CORRECTION);
  const proposal = contextOf(await hook('Stop', transcript));
  showProof('Claude sees', proposal, `Lesson: ${LESSON}`, /^Lesson:/);
  const [, id] = /clawlike accept (\S+)/.exec(proposal);
  showProof('', await runs('Claude', box.repo, ['accept', id]), 'Learned', /^Learned/);
  assert.deepEqual([gitStatus(box), box.git(['diff', 'main'])], ['', ''], 'The branch was touched.');
  return id;
}

async function repeat() {
  heading('3. It holds on the next branch, and is in neither');
  box.git(['switch', '-qc', 'search', 'main']);
  show('Claude runs', 'cd web && npm install left-pad');
  const [denial] = await box.transcript().bash('cd web && npm install left-pad');
  showProof('denied', denial.hookSpecificOutput.permissionDecisionReason, LESSON, /^Stopped/);
}

async function share(remote, id) {
  heading("4. A pull request of lessons takes it to Mate's Codex");
  await publish('Dev', box.repo, remote);
  const mate = cloneAs(box, 'Mate', remote);
  box.git(['switch', '-qc', 'checkout-page'], mate);
  await box.ok(['init', '--agent', 'codex'], { cwd: mate });
  showProof('denied', await codexTries('npm view zod', mate), LESSON, /^Stopped/);
  showProof(
    'git log',
    box.git(['log', '-1', '--format=%an: %B', '--', `.clawlike/lessons/${id}.md`], mate),
    CORRECTION,
    /^Dev|^>|^Taught/,
  );
  return mate;
}

async function narrow(mate, id) {
  heading('5. That guard is too wide, so Mate narrows it');
  showProof('', await runs('Mate', mate, ['edit', id, '--unless', 'npm view']), 'npm view', /unless/);
  assert.equal(await codexTries('npm view zod', mate), '', 'The call was stopped again.');
  show('', '(no guard objects)');
}

async function checkInCi(mate) {
  heading('6. CI holds people to the same rules');
  box.write(join(mate, 'src/cart.js'), 'export const total = 1;\nconsole.log(total);\n');
  box.git(['add', 'src'], mate);
  box.git(['commit', '-qm', 'Add the cart'], mate);
  showProof('', await runs('CI', mate, ['check', '--diff', 'origin/main...HEAD'], 1), 'src/cart.js:2');
}

async function main() {
  try {
    const remote = await adopt();
    const id = await correct();
    await repeat();
    const mate = await share(remote, id);
    await narrow(mate, id);
    await checkInCi(mate);
    await box.workersDone();
    assert.deepEqual((await box.json(['status'])).errors, []);
    console.log();
  } finally {
    await box.close();
  }
}

main().catch((error) => {
  console.error(`\nThe demo failed. ${error.message}`);
  process.exitCode = 1;
});
