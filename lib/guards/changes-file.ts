import { dirname } from 'node:path';
import { realPath } from '../base/files.ts';
import { matchesWildcard } from '../lessons/patterns.ts';
import type { ToolUse } from '../sessions/tool-use.ts';
import { absolutePath } from './globs.ts';
import type { Call } from './match.ts';
import { programName } from './wrappers.ts';

/** Programs that leave the files that they name as they are, each with the arguments that make an exception. */
const READERS: Record<string, RegExp | undefined> = {
  ...Object.fromEntries(
    'cat bat head tail less more nl grep egrep rg ls tree wc stat file du diff cmp cut echo printf test [ cd pushd mkdir clawlike'
      .split(' ')
      .map((name) => [name, undefined]),
  ),
  sed: /^(?:-[a-zA-Z]*i|--in-place)/,
  awk: /^inplace$/,
  find: /^-(?:delete|exec|execdir)$/,
  git: /^(?:rm|mv|checkout|restore|clean|stash)$/,
};

/** Whether a call may write or remove a file, by its name, a wildcard, its folder or the folder above that. */
export function changesFile(use: ToolUse, { shell }: Call, cwd: string, file: string): boolean {
  const targets = [file, dirname(file), dirname(dirname(file))];
  const names = (word: string, folder: string = '.'): boolean => {
    const path = word === '' || /[\0\n]/.test(word) ? '' : realPath(absolutePath(word, absolutePath(folder, cwd)));
    const depth = path.split('/').length;
    return targets.some((target) => target.split('/').length === depth && matchesWildcard(path, target));
  };
  if (use.kind === 'edit') return use.paths.some((path) => names(path));

  const runners = new Set([...shell.runners].flatMap(([inner, runner]) => (inner.length > 0 ? [runner] : [])));
  return shell.operands.some(([word, folder]) => {
    if (!names(word, folder)) return false;
    const takers = shell.commands.filter((words) => words.includes(word, 1));
    // A word that is no command's argument is the target of a redirection.
    return takers.length === 0 || takers.some((words) => (!runners.has(words) || words[0] === 'find') && writes(words, word));
  });
}

function writes([first = '', ...args]: string[], operand: string): boolean {
  const program = programName(first);
  if (program === 'cp') return args.at(-1) === operand;
  return !Object.hasOwn(READERS, program) || args.some((word) => READERS[program]?.test(word));
}
