import { join } from 'node:path';
import { addRemote, cloneAs } from '../support/git.ts';
import { Sandbox } from '../support/sandbox.ts';
import { growTranscript, hookRunner, timeCommands, untilIdle, word, writeLessons } from './hook-rig.ts';
import { median, report } from './measure.ts';

// Usage: tsx test/bench/hooks.ts [LESSONS...]
// Times each event's whole hook commands, started through `sh -c` and all at once as the host does, against `node -e 0`.
// BENCH_PEER is the command of another tool's PreToolUse hook, to time beside the guards. It must deny `git reset --hard`.

const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 21);
const ONLY = new RegExp(process.env.BENCH_ONLY ?? '');

/** Each round is paired with a `node -e 0`, or for a label that ends in "bash" with a `bash -c :`. The last one also records the memory of every Node process. */
async function measure(box, label, limit, run, expected, prepare = () => {}) {
  if (!ONLY.test(label)) return;
  const [ratios, times] = [[], []];
  for (let round = -4; round < ROUNDS; round++) {
    await untilIdle(box);
    prepare();
    const floor = timeCommands(box, [label.endsWith('bash') ? 'bash -c :' : 'node -e 0'], '', {}).ms;
    const { ms, output } = run({});
    if (!expected.test(output)) throw new Error(`${label} printed ${JSON.stringify(output.slice(0, 300))}`);
    if (round < 0) continue;
    ratios.push(ms / floor);
    times.push(ms);
  }
  const log = join(box.dir, 'memory.log');
  box.write(log, '');
  run({ NODE_OPTIONS: `--require "${join(box.dir, 'memory.cjs')}"` });
  await untilIdle(box);
  const peak = Math.max(
    0,
    ...box
      .read(log)
      .split('\n')
      .filter((line) => !line.includes('worker'))
      .map((line) => Number.parseInt(line, 10) / 1024 || 0),
  );
  const beside = `× ${median(times).toFixed(1).padStart(6)} ms ${peak.toFixed(0).padStart(3)} MB`;
  if (limit) report(label, median(ratios), limit, beside);
  else console.log(`${label.padEnd(56)}${median(ratios).toFixed(2).padStart(8)} ${beside}`);
  if (peak > 100) report('  its memory', peak, 100, 'MB');
}

/** Each switch and each fetch changes the lessons in force, and ten decisions wait in the journal. */
async function afterGit(box, hooks) {
  const mate = cloneAs(box, 'Mate', addRemote(box));
  await box.ok(['config', 'set', 'git.lessons', 'side']);
  for (let n = 0; n < 10; n++) await box.ok(['remember', `Mind the ${word(5000 + n)} queue.`]);
  let changes = 0;
  const addLesson = (cwd) => {
    box.write(
      join(cwd, `.clawlike/lessons/more-${changes}.md`),
      `---\nkind: fact\n---\nThe ${word(6000 + changes++)} job is slow.\n`,
    );
    box.git(['add', '-A'], cwd);
    box.git(['commit', '-qm', 'Add a lesson'], cwd);
  };
  box.git(['switch', '-qc', 'topic']);
  addLesson(box.repo);
  const moves = {
    switch: () => box.git(['switch', '-q', '-']),
    fetch: () => {
      addLesson(mate);
      box.git(['push', '-q'], mate);
      box.git(['fetch', '-q']);
    },
  };
  for (const [move, prepare] of Object.entries(moves)) {
    for (const [name, [run, expected]] of Object.entries(hooks))
      await measure(box, `first ${name} after a ${move}`, 4, run, expected, prepare);
  }
  await measure(box, 'a later tool call, no match', 0.25, ...hooks['tool call']);
}

async function checkDiff(box) {
  const lines = Array.from({ length: 40 }, (_, line) => `export const value${line} = compute(${line});\n`).join('');
  box.git(['switch', '-qc', 'large']);
  for (let n = 0; n < 1000; n++) box.write(`src/part${n % 30}/file${n}.ts`, `${lines}${n % 100 === 0 ? `${word(4)}(1);\n` : ''}`);
  box.git(['add', '-A']);
  box.git(['commit', '-qm', 'Add files']);
  const check = (env) => timeCommands(box, [`"${box.package}/bin/clawlike" check --diff main...HEAD`], '', env);
  await measure(box, 'check --diff of 1,000 files', 15, check, /file900\.ts:41/);
  box.git(['switch', '-q', 'main']);
}

async function benchmark(amount) {
  const box = new Sandbox();
  const hook = hookRunner(box);box.env.CLAWLIKE_NODE='/tmp/w/pnode';
  const [usual, tenfold] = [amount <= 1000, amount > 1000];
  const record = `process.on('exit', () => require('fs').appendFileSync(${JSON.stringify(join(box.dir, 'memory.log'))}, process.resourceUsage().maxRSS + ' ' + process.argv.slice(1, 3).map((word) => word.split('/').pop()) + '\\n'))`;
  box.write(join(box.dir, 'memory.cjs'), record);
  const session = box.transcript().user('Hello').assistant('Hello.');
  const bash = (command) => (env) => hook('PreToolUse', session, { tool_name: 'Bash', tool_input: { command } }, env);
  console.log(`\n${amount} lessons, as multiples of node -e 0`);
  await measure(box, 'bash -c :', 0, () => timeCommands(box, ['bash -c :'], '', {}), /^$/);
  if (usual) {
    await measure(box, 'never ran init: a tool call', 0.2, bash('ls'), /^$/);
    await measure(box, 'never ran init: Stop', 0.2, (env) => hook('Stop', session, {}, env), /^$/);
    await measure(box, '14 times sh -c :, at once', 0, () => timeCommands(box, Array(14).fill(':'), '', {}), /^$/);
    await measure(box, 'never ran init: SessionStart, all slots', 0, (env) => hook('SessionStart', session, {}, env), /^$/);
  }

  await box.init();
  writeLessons(box, amount);
  await box.clawlike(['sync']);
  const start = (env) => hook('SessionStart', session, { source: 'startup' }, env);
  await measure(box, 'SessionStart, all slots', usual ? 2.4 : 4, start, /check before/);
  let prompts = 0;
  const prompt = (env) =>
    hook(
      'UserPromptSubmit',
      session,
      { prompt: `Why does the ${word(100 + 10 * prompts++)} check fail after my last change?` },
      env,
    );
  await measure(box, 'prompt, with a lesson recalled', tenfold ? 3 : 1.8, prompt, /recalled-memory/);
  await measure(box, 'tool call, no match', tenfold ? 0.5 : 0.25, bash('git status --short && npm test'), /^$/);
  const edit = (env) =>
    hook(
      'PreToolUse',
      session,
      { tool_name: 'Edit', tool_input: { file_path: join(box.repo, 'src/a.ts'), new_string: 'x' } },
      env,
    );
  await measure(box, 'tool call, no match, an edit', tenfold ? 0.5 : 0.25, edit, /^$/);
  await measure(box, 'tool call, no match, against bash', usual && 1.5, bash('git status --short && npm test'), /^$/);
  await measure(box, 'tool call, no match, an edit, against bash', usual && 1.5, edit, /^$/);
  await measure(box, 'tool call, denied', tenfold ? 2.5 : 1.8, bash(`cd web && docker ${word(12)}`), /"deny"/);
  if (usual && process.env.BENCH_PEER) {
    const peer = hookRunner(box, [process.env.BENCH_PEER]);
    const call = (command) => (env) => peer('PreToolUse', session, { tool_name: 'Bash', tool_input: { command } }, env);
    await measure(box, 'the peer: tool call, no match', 0, call('git status --short && npm test'), /^$/);
    await measure(box, 'the peer: tool call, denied', 0, call('cd web && git reset --hard'), /"deny"/);
  }
  for (const megabytes of usual ? [0.1, 50] : []) {
    const label = `tool call, denied by history, ${megabytes} MB transcript`;
    if (!ONLY.test(label)) continue;
    const long = growTranscript(
      box
        .transcript()
        .user('Go')
        .tool('Write', { file_path: join(box.repo, 'a.go'), content: '' }),
      megabytes,
    );
    const call = (env) => hook('PreToolUse', long, { tool_name: 'Bash', tool_input: { command: `make ${word(6)}` } }, env);
    await measure(box, label, 3, call, /"deny"/, () => long.tool('Bash', { command: 'ls' }));
  }
  if (usual && ONLY.test('check --diff')) await checkDiff(box);

  if (usual)
    await afterGit(box, {
      'tool call': [bash('git status --short'), /^$/],
      prompt: [prompt, /^/],
      SessionStart: [start, /check before/],
    });

  for (const megabytes of usual ? [0.1, 50] : [500]) {
    if (!['Stop, attended', 'Stop, saved and committed inline'].some((label) => ONLY.test(label))) break;
    const long = growTranscript(box.transcript(), megabytes);
    const stop = (attended) => (env) => {
      long.user('And the next one').assistant(`It is fine too, at ${long.time}.`);
      return hook('Stop', long, { last_assistant_message: long.lastReply }, { ...env, CLAUDE_CODE_SESSION_ATTENDED: attended });
    };
    await measure(box, `Stop, attended, ${megabytes} MB transcript`, usual && 1.6, stop('1'), /^$/);
    await measure(box, `Stop, saved and committed inline, ${megabytes} MB transcript`, usual ? 5 : 6, stop('0'), /^$/);
  }
  if (process.env.BENCH_KEEP) console.log(box.dir);
  else await box.close();
}

async function main() {
  for (const amount of process.argv.length > 2 ? process.argv.slice(2) : [1000, 10_000]) await benchmark(Number(amount));
}

main();
