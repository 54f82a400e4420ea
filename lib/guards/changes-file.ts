import { dirname } from 'node:path';
import { realPath } from '../base/files.ts';
import { matchesWildcard } from '../lessons/patterns.ts';
import type { Call } from './call.ts';
import { absolutePath } from './globs.ts';
import { foldersAt } from './shell/folder.ts';
import { programName } from './shell/wrappers.ts';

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

/**
 * Whether a call may write or remove a file, by its name, a wildcard, its folder or the folder above that.
 * A guard's `write` goes by the programs that are known to write. This errs the other way, and trusts only those known not to.
 */
export function changesFile({ kind, paths, shell, cwd }: Call, file: string): boolean {
  const targets = [file, dirname(file), dirname(dirname(file))];
  const names = (word: string, folder: string = '.'): boolean => {
    const path = word === '' || /[\0\n]/.test(word) ? '' : realPath(absolutePath(word, absolutePath(folder, cwd)));
    const depth = path.split('/').length;
    return targets.some((target) => target.split('/').length === depth && matchesWildcard(path, target));
  };
  if (kind === 'edit') return paths.some((path) => names(path));

  const runners = new Set(shell.steps.map(({ runner }) => runner));
  return shell.steps.some((step) => {
    const { words, redirects, place } = step;
    const operands = runners.has(step) && words[0] !== 'find' ? [] : words.slice(1).filter((word) => writes(words, word));
    return [...redirects.map(({ target }) => target), ...operands].some((word) =>
      foldersAt(place).some((folder) => names(word, folder)),
    );
  });
}

function writes([first = '', ...args]: string[], operand: string): boolean {
  const program = programName(first);
  if (program === 'cp') return args.at(-1) === operand;
  return !Object.hasOwn(READERS, program) || args.some((word) => READERS[program]?.test(word));
}
