import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { timestamp } from '../../lib/base/text.ts';
import { memory } from './sandbox.ts';
import { Screen } from './screen.ts';

export const [PERSONAL, TEAM] = ['.git/clawlike/lessons', '.clawlike/lessons'];

export function writeLesson(sandbox, folder, id, text, fields = {}) {
  const lines = Object.entries(fields).map(([name, value]) => `${name}: ${JSON.stringify(value)}\n`);
  sandbox.write(`${folder}/${id}.md`, `---\nformat: 1\n${lines.join('')}---\n${text}\n`);
}

export function commitAll(sandbox) {
  sandbox.git(['add', '-A']);
  sandbox.git(['commit', '-q', '-m', 'Add lessons']);
}

/** An initialised memory, and a way to open shells in it. The shells end before it is removed. */
export async function workplace(t) {
  const screens: Screen[] = [];
  t.after(() => {
    for (const screen of screens) screen.close();
  });
  const sandbox = await memory(t);
  const shell = (options?) => {
    screens.push(new Screen(sandbox, options));
    return screens.at(-1);
  };
  const review = async (env = {}) => {
    const screen = shell({ env });
    screen.run('before=$(stty -g); clawlike review; echo "exit $? $([ "$before" = "$(stty -g)" ] && echo restored)"');
    await screen.shows('q quit');
    return screen;
  };
  return { sandbox, shell, review };
}

/** A raised candidate that would replace a lesson, two lessons that contradict each other, a stale one and a sound one. */
export async function fill(sandbox) {
  const transcript = sandbox
    .transcript()
    .user('Add the date library')
    .tool('Bash', { command: 'npm install date-fns' }, { error: 'npm error ERESOLVE' })
    .tool('Bash', { command: 'git status' })
    .assistant('That failed.');
  await sandbox.hook('Stop', transcript);
  await sandbox.sync();
  writeLesson(sandbox, PERSONAL, 'use-pnpm', "Use pnpm, never npm: the lockfile is pnpm's.", {
    status: 'candidate',
    target: 'AGENTS.md',
    commands: ['npm install'],
    action: 'deny',
    supersedes: ['use-npm'],
    source: { session: transcript.session, by: 'user', author: 'Dev', quote: 'we use pnpm here, never npm' },
    created: timestamp(),
  });
  writeLesson(sandbox, TEAM, 'use-npm', 'Install packages with npm. # written by hand');
  writeLesson(sandbox, TEAM, 'indent-spaces', 'Indent with spaces.');
  writeLesson(sandbox, TEAM, 'indent-tabs', 'Indent with tabs.');
  writeLesson(sandbox, TEAM, 'seed', 'Seed the database with scripts/seed.sh.', { kind: 'recipe', cites: ['scripts/seed.sh'] });
  writeLesson(sandbox, TEAM, 'migrations', 'Every migration needs a rollback.', { keywords: ['migration'] });
  const line = `- ${timestamp()} | Use pnpm, never npm. | target: AGENTS.md | reason: stated | id: use-pnpm`;
  sandbox.write('.clawlike/context/MEMORY.md', `${sandbox.read('.clawlike/context/MEMORY.md')}${line}\n`);
  commitAll(sandbox);
}

/** Every lesson and context file with its bytes, and what git holds. */
export function everything(sandbox) {
  const folders = [PERSONAL, TEAM, '.clawlike/context'].map((folder) => join(sandbox.repo, folder));
  const paths = folders.flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)));
  return {
    files: Object.fromEntries(paths.map((path) => [path, readFileSync(path, 'latin1')])),
    tree: sandbox.git(['rev-parse', 'HEAD^{tree}']),
    status: sandbox.git(['status', '--porcelain']),
  };
}

export async function lessonOf(sandbox, id) {
  return (await sandbox.json(['lessons', '--all'])).find((lesson) => lesson.id === id);
}

/** Presses keys and waits for what they bring. */
export function stepper(screen) {
  return (keys, wanted) => {
    screen.press(...keys.split(' '));
    return screen.shows(wanted);
  };
}
