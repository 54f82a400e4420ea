import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { count } from '../../lib/base/text.ts';
import { hostAccess } from '../../lib/hosts/registry.ts';
import { transcribe } from '../../lib/recording/transcribe.ts';
import { emptySession, encodeSession } from '../../lib/sessions/session-file.ts';
import { scratchFolder } from '../support/scratch.ts';
import { compare, cpuMs, peakMegabytes, report } from './measure.ts';

// Usage: npx tsx test/bench/transcribe.ts [FOLDER]
// Times transcription against a bare JSON.parse pass, on the transcripts in FOLDER or on generated ones.
// Without FOLDER it also measures memory, which needs 1 GB of temporary space.

const MEGABYTE = 1024 * 1024;
const WORDS = 'the build fails when a token expires so we retry lib/auth.ts and check `pnpm test` before each commit'.split(' ');

const prose = (length: number, seed: number): string =>
  Array.from({ length: length / 5 }, (_, n) => WORDS[(seed + n * n) % WORDS.length] + (n % 12 === 11 ? '.\n' : ' ')).join('');
const OUTPUTS = [200, 600, 1500, 9000].map((length) => prose(length, length));

/** One turn in the proportions of real ones: about 4% of the bytes are conversation, and tool output stands twice. */
function turn(number: number): string {
  const entries: object[] = [{ type: 'user', message: { role: 'user', content: prose(150, number) } }];
  const say = (block: object): number =>
    entries.push({ type: 'assistant', message: { content: [block], usage: { input_tokens: 9, output_tokens: 9 } } });
  for (let step = 0; step < 8; step++) {
    const [id, output] = [`toolu_${number}_${step}`, OUTPUTS[step % OUTPUTS.length]];
    if (step % 3 === 0) say({ type: 'text', text: prose(120, step) });
    say({ type: 'tool_use', id, name: 'Bash', input: { command: `pnpm test lib/part-${number}.ts --reporter dot` } });
    const content = [{ type: 'tool_result', tool_use_id: id, content: output, is_error: step === 5 && number % 3 === 0 }];
    entries.push({ type: 'user', message: { role: 'user', content }, toolUseResult: { stdout: output } });
  }
  say({ type: 'text', text: prose(900, number) });
  const timestamp = new Date(Date.UTC(2026, 0, 1) + number * 60_000);
  const common = { cwd: '/home/dev/app', sessionId: 'bench', version: '2.1.358', gitBranch: 'main', timestamp };
  return entries
    .map((entry) => `${JSON.stringify({ parentUuid: null, ...common, ...entry, uuid: crypto.randomUUID() })}\n`)
    .join('');
}

function generate(folder: string, files: number, megabytes: number): string {
  mkdirSync(folder);
  for (let file = 0; file < files; file++) {
    for (let [number, size] = [0, 0]; size < megabytes * MEGABYTE; number++) {
      const text = turn(number);
      appendFileSync(join(folder, `${file}.jsonl`), text);
      size += text.length;
    }
  }
  return folder;
}

function transcriptsIn(folder: string): string[] {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  return names.filter((name) => name.endsWith('.jsonl')).map((name) => join(folder, name));
}

function transcribeAll(paths: string[]): void {
  const { transcripts } = hostAccess();
  for (const transcript of paths) {
    const source = { transcripts, session: { host: 'claude', id: 'bench', transcript } as const, folders: ['/home/dev/app'] };
    encodeSession(transcribe(emptySession('bench'), undefined, source).session);
  }
}

function parseAll(paths: string[]): void {
  for (const path of paths) {
    for (const line of readFileSync(path, 'utf8').split('\n')) {
      try {
        if (line !== '') JSON.parse(line);
      } catch {
        // Real transcripts hold a few damaged lines.
      }
    }
  }
}

function time(folder: string): void {
  const paths = transcriptsIn(folder);
  const megabytes = paths.reduce((sum, path) => sum + statSync(path).size, 0) / MEGABYTE;
  const { parsing, transcribing } = compare(
    { parsing: () => parseAll(paths), transcribing: () => transcribeAll(paths) },
    9,
    cpuMs,
  );
  console.log(`${paths.length} files, ${megabytes.toFixed(1)} MB, at ${((1000 * megabytes) / transcribing).toFixed(0)} MB/s`);
  report('Transcribing, against a JSON.parse pass', transcribing / parsing, 3, 'times');
}

/** Measures a bundle, as users run one: tsx would add its own time and memory. */
function main(given: string | undefined): void {
  const scratch = scratchFolder();
  const bundle = join(scratch, 'bench.cjs');
  require('esbuild').buildSync({
    entryPoints: [__filename],
    outfile: bundle,
    bundle: true,
    platform: 'node',
    external: ['esbuild'],
    logLevel: 'error',
  });
  const history = given ?? generate(join(scratch, 'history'), 40, 1.5);
  try {
    execFileSync(process.execPath, [bundle, '--time', history], { stdio: 'inherit' });
  } catch {
    process.exitCode = 1;
  }
  if (given) return;
  for (const files of [100, 1]) {
    const large = generate(join(scratch, 'large'), files, 1024 / files);
    const [label, peak] = [`Memory for 1 GB in ${count(files, 'transcript')}`, peakMegabytes(bundle, ['--once', large])];
    report(label, peak, 300, 'MB');
    rmSync(large, { recursive: true });
  }
}

const [argument, folder] = process.argv.slice(2);
if (argument === '--time') time(folder);
else if (argument === '--once') transcribeAll(transcriptsIn(folder));
else main(argument);
