import { spawnSync } from 'node:child_process';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';

const MEGABYTE = 1024 * 1024;

/** A made-up word for each number, so that lessons share no rare term. */
export const word = (n) =>
  `${['zor', 'quil', 'vex', 'brom', 'kel'][n % 5]}${n.toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[digit])}ix`;

/** A tenth are always loaded. Of the rest, a third are only recalled, and the others are guards of eight kinds. */
export function writeLessons(box, amount) {
  for (let n = 0; n < amount; n++) {
    const [program, name] = [['git', 'npm', 'make', 'docker'][(n >> 2) % 4], word(n)];
    const entry = (guard) => `guards:\n  - {${guard}, action: deny}`;
    const guard = [
      entry(`run: ${program} ${name}`),
      `paths: ["src/${name}/**"]`,
      '',
      `commands: ["${program} ${name}"]\naction: deny`,
      entry(`write: "**/*.ts", adds: "${name}("`),
      '',
      entry(`run: make ${name}, changed: "*.go", needs: make check-${name}`),
      entry(`read: "secrets/${name}/"`),
      '',
      entry(`run: ${program} ${name}, branch: main`),
      entry(`finish: true, changed: "api/${name}.rb", with: "api/${name}.yml"`),
      '',
    ][n % 12];
    const fields = [
      `format: ${guard.startsWith('guards') && n % 10 !== 9 ? 2 : 1}`,
      `keywords: [${word(n)}, ${word(n % 97)}]`,
      n % 10 === 9 ? 'target: AGENTS.md' : guard,
    ].filter(Boolean);
    box.write(
      `.clawlike/lessons/lesson-${n}.md`,
      `---\n${fields.join('\n')}\n---\nRun the ${word(n)} check before changing the ${word(n % 97)} service.\n`,
    );
  }
  box.git(['add', '-A']);
  box.git(['commit', '-qm', 'Add lessons']);
}

/** As in real ones, nearly all of the bytes are tool output. */
export function growTranscript(transcript, megabytes) {
  const output = 'src/module.ts:12: const value = compute(input);\n'.repeat(500);
  do
    transcript
      .user('Look into the next module')
      .tool('Bash', { command: 'grep -rn compute src' }, { output })
      .assistant('It is fine.');
  while (statSync(transcript.path).size < megabytes * MEGABYTE);
  return transcript;
}

export function timeCommands(box, commands, input, env) {
  const file = join(box.dir, 'payload.json');
  box.write(file, input);
  // bash does the starting and the timing, since forking this large process would cost more than a hook does.
  const script = 'start=$EPOCHREALTIME; for command; do sh -c "$command" <"$0" & done; wait; echo; echo "$start $EPOCHREALTIME"';
  const { stdout } = spawnSync('bash', ['-c', script, file, ...commands], {
    cwd: box.repo,
    env: { ...box.env, ...env },
    encoding: 'utf8',
  });
  const lines = stdout.trimEnd().split('\n');
  const [start, end] = lines.pop().split(' ').map(Number);
  return { ms: (end - start) * 1000, output: lines.join('\n').trim() };
}

/** `instead` gives other commands than the package's. */
export function hookRunner(box, instead = undefined) {
  const { hooks } = JSON.parse(readFileSync(join(box.package, 'hooks/hooks.json'), 'utf8'));
  return (event, transcript, fields = {}, env = {}) => {
    const payload = {
      session_id: transcript.session,
      transcript_path: transcript.path,
      cwd: box.repo,
      hook_event_name: event,
      ...fields,
    };
    const commands = instead ?? hooks[event].flatMap((group) => group.hooks.map(({ command }) => command));
    return timeCommands(box, commands, JSON.stringify(payload), {
      CLAUDE_PLUGIN_ROOT: box.package,
      CLAUDE_PROJECT_DIR: box.repo,
      ...env,
    });
  };
}

function workersOf(box) {
  const { stdout } = spawnSync('ps', ['axww', '-o', 'command='], { encoding: 'utf8', maxBuffer: 1 << 28 });
  return stdout.split('\n').filter((line) => line.includes(`${box.package}/dist/`));
}

export async function untilIdle(box) {
  for (let tries = 0; workersOf(box).length > 0; tries++) {
    if (tries > 6000) throw new Error('a process is still running after the queue has emptied');
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
}
