// Usage: tsx test/bench/search.ts [SESSIONS...]
//
// Times whole processes, launcher included, over generated sessions (500 and 5,000 by default). Each run is paired with
// a run of `node -e 0` just before it, and the median of those ratios is reported, so a busy machine shifts both.

import { spawnSync } from 'node:child_process';
import { appendFileSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { PACKAGE, Sandbox } from '../support/sandbox.ts';
import { generateSession, WORDS } from './search-corpus.ts';

const ROUNDS = 11;
const CLAWLIKE = join(PACKAGE, 'bin/clawlike');
const QUESTION = 'What did we decide about retries last month?';
const SEARCHES = {
  question: [QUESTION],
  'common words': ['test file error fix build config'],
  'rare words': [`${WORDS[5_000]} ${WORDS[20_000]}`],
  'quoted phrase': ['"of the test" timeout'],
  filtered: ['database migration', '--author', 'Dev 2', '--since', '90d'],
  'no match': ['zzyzx'],
};
/** Each beside the grep that prints the same lines. */
const GREPS = [
  ['-F', 'the cache'],
  ['-E', 'the (cache|index) [a-z]+'],
  ['-iE', 'retr(y|ies).*timeout'],
  ['-E', '[0-9]{4}-[a-z]+|zzyzx'],
];

const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1];
const megabytes = (bytes: number): string => `${Math.round(bytes / 2 ** 20)} MB`;

function sizeOf(folder: string): number {
  return readdirSync(folder, { recursive: true }).reduce((sum, name) => sum + statSync(join(folder, name)).size, 0);
}

/** Wall and processor time in milliseconds. The shell's `time` counts children too. */
function timed(box: Sandbox, command: string[], env = {}): { wall: number; cpu: number } {
  const script = 'TIMEFORMAT="%R %U %S"; time "$@"';
  const options = { cwd: box.repo, env: { ...box.env, ...env }, encoding: 'utf8', maxBuffer: 1 << 30 };
  const { status, stderr } = spawnSync('bash', ['-c', script, 'bash', ...command], options);
  if (status > 1 || (status === 1 && !command.join().includes('zzyzx'))) throw new Error(`${command.join(' ')}: ${stderr}`);
  const [wall, user, system] = stderr.trim().split('\n').at(-1).split(' ').map(Number);
  return { wall: 1000 * wall, cpu: 1000 * (user + system) };
}

/** Measured in a run of its own, since the probe costs time. */
function withPeakMemory(box: Sandbox, command: string[]): { wall: number; cpu: number; memory: string } {
  const [probe, result] = [join(box.dir, 'probe.cjs'), join(box.dir, 'memory')];
  // Linux carries `maxRSS` over from the parent process, which is large here.
  const peak = `/VmHWM:\\s*(\\d+)/.exec(fs.existsSync(status) ? fs.readFileSync(status) : '')?.[1] ?? process.resourceUsage().maxRSS`;
  box.write(
    probe,
    `const fs = require('fs'), status = '/proc/self/status';
    process.on('exit', () => fs.writeFileSync(${JSON.stringify(result)}, String(${peak})));`,
  );
  const times = timed(box, command, { NODE_OPTIONS: `--require "${probe}"` });
  return { ...times, memory: megabytes(1024 * Number(readFileSync(result, 'utf8'))) };
}

function report(box: Sandbox, name: string, command: string[], before = () => {}): void {
  const runs = Array.from({ length: ROUNDS }, () => {
    before();
    return { node: timed(box, ['node', '-e', '0']), own: timed(box, command) };
  });
  const ratio = (kind: 'wall' | 'cpu') => median(runs.map(({ node, own }) => own[kind] / node[kind])).toFixed(1);
  const wall = Math.round(median(runs.map(({ own }) => own.wall)));
  const memory = command[0] === CLAWLIKE ? withPeakMemory(box, command).memory : '';
  console.log(`  ${name.padEnd(24)}${`${wall} ms`.padEnd(10)}${ratio('wall')}x wall  ${ratio('cpu')}x cpu  ${memory}`);
}

function besideGrep(box: Sandbox, args: string[], folder: string): void {
  const runs = Array.from({ length: 5 }, () => [
    timed(box, [CLAWLIKE, 'search', ...args]).wall,
    timed(box, ['grep', '-rn', ...args, folder]).wall,
  ]);
  const [own, grep] = [0, 1].map((side) => median(runs.map((run) => run[side])));
  console.log(`  ${args.join(' ').padEnd(30)}${own} ms, grep -r ${grep} ms: ${median(runs.map(([a, b]) => a / b)).toFixed(1)}x`);
}

async function measure(sessions: number): Promise<void> {
  const box = await new Sandbox().init('--sessions', 'off');
  try {
    const folder = join(box.repo, '.clawlike/sessions');
    for (let number = 0; number < sessions; number++) {
      const { id, text } = generateSession(number, Date.now());
      box.write(join(folder, `${id}.md`), text);
    }
    const build = withPeakMemory(box, [CLAWLIKE, 'search', QUESTION]);
    console.log(`${sessions} sessions, ${megabytes(sizeOf(folder))}; index ${megabytes(sizeOf(join(box.home, '.cache')))}`);
    console.log(`  full build: ${Math.round(build.wall)} ms wall, ${Math.round(build.cpu)} ms cpu, ${build.memory}`);
    report(box, 'clawlike search --help', [CLAWLIKE, 'search', '--help']);
    for (const [name, args] of Object.entries(SEARCHES)) report(box, name, [CLAWLIKE, 'search', ...args]);
    for (const args of GREPS) besideGrep(box, args, folder);
    const addTurn = () => appendFileSync(join(folder, `${generateSession(0, Date.now()).id}.md`), '\n## User\nAnd retries?\n');
    report(box, 'question, one changed', [CLAWLIKE, 'search', QUESTION], addTurn);
  } finally {
    await box.close();
  }
}

async function main(): Promise<void> {
  for (const sessions of process.argv.length > 2 ? process.argv.slice(2).map(Number) : [500, 5_000]) await measure(sessions);
}

main();
