import { countGitRuns } from '../support/git.ts';
import { Sandbox } from '../support/sandbox.ts';
import { median, report } from './measure.ts';

// Usage: npx tsx test/bench/backlog.ts
// `sync` with a backlog of sessions, and `status` with many cited files that have not been checked, each against a small case.

const MANY = 500;
const ROUNDS = 3;

async function timed(prepare: (box: Sandbox) => void, command: string): Promise<{ ms: number; runs: number; commits: number }> {
  const box = await new Sandbox().init();
  try {
    prepare(box);
    const start = performance.now();
    const { count } = await countGitRuns(box, () => box.ok([command]));
    return {
      ms: performance.now() - start,
      runs: count,
      commits: Number(box.git(['rev-list', '--count', '--glob=refs/clawlike/s*'])),
    };
  } finally {
    await box.close();
  }
}

const backlog = (size: number) => (box: Sandbox) => {
  for (let n = 0; n < size; n++) {
    const turn = `## User — 2026-01-01T00:00:00Z\n${`Look at tide ${n}. `.repeat(200)}\n`;
    box.write(`.clawlike/sessions/${n}-tide.md`, `---\nformat: 1\nsession: ${n}-tide\n---\n${turn}`);
  }
};

const citations = (size: number) => (box: Sandbox) => {
  for (const word of ['first', 'second']) {
    for (let n = 0; n < size; n++) {
      box.write(`src/${n}.ts`, `${word} ${n}\n`.repeat(50));
      box.write(`.clawlike/lessons/about-${n}.md`, `---\ncites: src/${n}.ts\n---\nModule ${n} is odd.\n`);
    }
    box.git(['add', '-A']);
    box.git(['commit', '-qm', word]);
  }
};

async function measure(): Promise<void> {
  for (const [command, prepare, what] of [
    ['sync', backlog, 'sessions'],
    ['status', citations, 'cited files'],
  ] as const) {
    const rounds = [];
    for (let round = 0; round < ROUNDS; round++)
      rounds.push([await timed(prepare(1), command), await timed(prepare(MANY), command)]);
    const [[one, many]] = rounds;
    const ms = Math.round(median(rounds.map(([, { ms }]) => ms)));
    console.log(`${command} with ${MANY} ${what}: ${ms} ms, ${many.runs} git processes (${one.runs} with one)`);
    report(`${command}, against the same with one`, median(rounds.map(([small, large]) => large.ms / small.ms)), 5, '×');
    if (command === 'sync') report('Commits for the backlog', many.commits, 1, '');
  }
}

measure();
