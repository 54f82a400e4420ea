import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { Sandbox } from '../support/sandbox.ts';
import { seededRandom } from '../support/seeded-random.cjs';
import { report } from './measure.ts';

// Usage: npx tsx test/bench/git-size.ts [--share]
// What one long session adds to .git, through the real Stop hook, in a repository that already holds many.

const SESSIONS = 2_000;
const TURNS = 200;
const LIMIT_MB = 5;

const random = seededRandom('git-size');
const letter = (): string => String.fromCharCode(97 + Math.floor(random() * 26));
const WORDS = Array.from({ length: 3_000 }, () => Array.from({ length: 3 + Math.floor(random() * 7) }, letter).join(''));
const prose = (words: number): string =>
  Array.from({ length: words }, () => WORDS[Math.floor(random() ** 2 * WORDS.length)]).join(' ');

function recordSessions(sandbox: Sandbox): void {
  const commits = Array.from({ length: SESSIONS }, (_, number) => {
    const id = createHash('md5').update(String(number)).digest('hex');
    const text = `---\nformat: 1\nsession: ${id}\n---\n## User — 2026-01-01T00:00:00Z\n${prose(100)}\n`;
    const header = 'commit refs/clawlike/sessions\ncommitter clawlike <clawlike@localhost> 1767225600 +0000\ndata 5\nSave\n';
    return `${header}M 100644 inline sessions/${id.slice(0, 2)}/${id}.md\ndata ${Buffer.byteLength(text)}\n${text}\n`;
  });
  execFileSync('git', ['fast-import', '--quiet'], { cwd: sandbox.repo, env: sandbox.env, input: commits.join('') });
}

async function measure(sandbox: Sandbox): Promise<void> {
  await sandbox.init(...process.argv.slice(2));
  sandbox.git(['config', 'gc.auto', '0']);
  recordSessions(sandbox);
  const { restored } = await sandbox.json(['sync']);
  // A worker may delete a file while du is looking, which makes it complain and still print the total.
  const diskMb = async (): Promise<number> => Number.parseInt((await sandbox.run('du', ['-sk', '.git'])).stdout, 10) / 1024;
  const [before, head] = [await diskMb(), sandbox.git(['rev-parse', 'HEAD'])];

  const transcript = sandbox.transcript();
  let peak = before;
  for (let turn = 0; turn < TURNS; turn++) {
    transcript
      .user(prose(40))
      .tool('Bash', { command: prose(8) })
      .assistant(prose(200));
    await sandbox.hook('Stop', transcript);
    peak = Math.max(peak, await diskMb());
  }
  await sandbox.json(['sync']);

  const commits = Number(sandbox.git(['rev-list', '--count', 'refs/clawlike/sessions'])) - SESSIONS;
  const kilobytes = Math.round(sandbox.read(`.clawlike/sessions/${transcript.session}.md`).length / 1024);
  console.log(`${restored.length} sessions, then ${TURNS} turns: ${commits} commits of a file that grows to ${kilobytes} KB`);
  report('Turns without a commit', TURNS - commits, 0, '');
  report('Added to .git, by disk use', (await diskMb()) - before, LIMIT_MB, 'MB');
  report('The most at any turn', peak - before, LIMIT_MB, 'MB');
  report("Commits on the user's branch", Number(sandbox.git(['rev-list', '--count', `${head}..HEAD`])), 0, '');
}

const sandbox = new Sandbox();
measure(sandbox).finally(() => sandbox.close());
