import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { PACKAGE } from './sandbox.ts';

/** The built package, in a folder where a test may damage it or give it away. */
export function copyPackage(folder) {
  for (const name of ['bin', 'context-templates', 'dist', 'hooks', 'package.json'])
    cpSync(join(PACKAGE, name), join(folder, name), { recursive: true, dereference: true });
  return folder;
}

export function filesUnder(folder) {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? filesUnder(join(folder, entry.name)) : join(folder, entry.name),
  );
}

/** Leaves a staged change, an unstaged one and a new file. The function returned describes them as they then are. */
export function startWork(box) {
  box.write('work.txt', 'committed\n');
  box.git(['add', 'work.txt']);
  box.git(['commit', '-qm', 'Work']);
  box.write('work.txt', 'staged\n');
  box.git(['add', 'work.txt']);
  box.write('work.txt', 'unstaged\n');
  box.write('new.txt', 'untracked\n');
  return () => ({
    status: box.git(['status', '--porcelain', '--', ':!.clawlike']),
    versions: [box.git(['show', 'HEAD:work.txt']), box.git(['show', ':work.txt']), box.read('work.txt'), box.read('new.txt')],
  });
}

export const committedSession = (box, { session }) =>
  box.git(['show', `refs/clawlike/sessions:sessions/${session.slice(0, 2)}/${session}.md`]);

export const guardFile = (command, text) => `---\ncommands: ${command}\naction: deny\n---\n${text}\n`;

/** What the guards decide about a shell command, if anything. */
export async function decisionOn(box, transcript, command) {
  const [output] = await box.hook('PreToolUse', transcript, { tool_name: 'Bash', tool_input: { command } });
  return output?.hookSpecificOutput.permissionDecision;
}
