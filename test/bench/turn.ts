import { join, resolve } from 'node:path';
import { PACKAGE, Sandbox } from '../support/sandbox.ts';
import { hookRunner, timeCommands, untilIdle, word, writeLessons } from './hook-rig.ts';
import { median, report } from './measure.ts';

// Usage: tsx test/bench/turn.ts CHECKOUT
// Times the hooks of a whole turn, with 1,000 lessons, here and in another checkout that has its dependencies. The two take turns.

const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 31);
const COMMANDS = ['git status --short', 'npm test -- --run src/cart.test.ts', 'grep -rn compute src | head -20', 'ls -la src'];

/** Eight commands, eight reads and four edits. */
function callsIn(box) {
  const file_path = join(box.repo, 'src/cart.ts');
  const edit = { file_path, old_string: 'const total = 0;', new_string: 'const total = items.reduce(add, 0);' };
  return COMMANDS.flatMap((command) => [
    ['Bash', { command, description: 'Look at the code' }],
    ['Read', { file_path }],
    ['Edit', edit],
    ['Read', { file_path, offset: 20 }],
    ['Bash', { command, description: 'Check it again' }],
  ]);
}

async function prepare(folder) {
  const box = new Sandbox();
  box.package = folder;
  await box.init();
  box.write('src/cart.ts', 'const total = 0;\n');
  writeLessons(box, 1000);
  await box.sync();
  const [hook, session] = [hookRunner(box), box.transcript()];
  const fire = (event, fields, expected) => {
    const { ms, output } = hook(event, session, fields, { CLAUDE_CODE_SESSION_ATTENDED: '1' });
    if (!expected.test(output)) throw new Error(`${event} in ${folder} printed ${JSON.stringify(output.slice(0, 300))}`);
    return ms;
  };
  fire('SessionStart', { source: 'startup' }, /check before/);
  let turns = 0;
  const turn = async () => {
    await untilIdle(box);
    const text = `Why does the ${word(100 + 10 * turns++)} check fail after my last change?`;
    const prompt = fire('UserPromptSubmit', { prompt: text }, /recalled-memory/);
    session.user(text);
    // The model takes longer to make its first call than the worker that a prompt starts does to end.
    await untilIdle(box);
    let calls = 0;
    for (const [tool_name, tool_input] of callsIn(box)) {
      calls += fire('PreToolUse', { permission_mode: 'default', tool_name, tool_input, tool_use_id: `toolu_${turns}` }, /^$/);
      session.tool(tool_name, tool_input);
    }
    session.assistant(`It passes now, at ${session.time}.`);
    const stop = fire('Stop', { last_assistant_message: session.lastReply }, /^$/);
    await untilIdle(box);
    return { prompt, calls, stop, all: prompt + calls + stop, node: timeCommands(box, ['node -e 0'], '', {}).ms };
  };
  return { box, turn, times: [] };
}

async function main() {
  if (!process.argv[2]) throw new Error('Name the other checkout.');
  const sides = [await prepare(PACKAGE), await prepare(resolve(process.argv[2]))];
  for (let round = -4; round < ROUNDS; round++) {
    for (const { turn, times } of sides) times[Math.max(0, round)] = await turn();
  }
  for (const { box, times } of sides) {
    const ms = (part) => `${median(times.map((one) => one[part])).toFixed(0)} ms`;
    const parts = `prompt ${ms('prompt')}, 20 calls ${ms('calls')}, Stop ${ms('stop')}; node -e 0 ${ms('node')}`;
    console.log(`${box.package}: ${ms('all')} (${parts})`);
    await box.close();
  }
  const [own, other] = sides.map(({ times }) => times);
  report('a whole turn, against the other', median(own.map(({ all }, round) => all / other[round].all)), 1, '×');
}

main();
