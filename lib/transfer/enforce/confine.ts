import { join } from 'node:path';
import { stat } from '../../base/files.ts';
import { type Compiled, proveGuards } from '../../guards/compile/compile.ts';
import { NOT_DOCS } from '../../guards/compile/idioms.ts';
import type { Guard } from '../../lessons/guard.ts';
import { withinFolder } from '../import/source.ts';
import type { Rule } from './rules.ts';

/** A rule in `web/AGENTS.md`, or in a file for `*.ts`, holds only there. Its examples were made for the top, so it gets others. */
export function confine(compiled: Compiled, { line, words }: Rule, top: string): Compiled {
  if (!line || line.paths.length === 0 || compiled.guards.length === 0) return compiled;
  const { folder, paths } = line;
  const isWholeFolder = folder !== '' && paths.join() === withinFolder([], folder).join();
  const isByKind = paths.every((glob) => /\.[\w{},]+$/.test(glob));
  // Such a file names paths from its own folder, and now and then from the top.
  const rooted = (globs: string[]): string[] =>
    globs.map((glob) => {
      const [first = ''] = glob.replace(/^!?\/?/, '').split('/');
      if (stat(join(top, first)) && !stat(join(top, folder, first)) && first !== '') return glob;
      const [inside = glob] = withinFolder([glob.replace(/^(!?)([^/]+\/)$/, '$1**/$2')], folder);
      return inside.replace(/\*\*\/\*\*$/, '**');
    });
  const selected = (globs: string[]): string[] => {
    const isNamed = globs.some(
      (glob) => !glob.startsWith('!') && glob !== '**' && words.includes(glob.replace(/^\/|\*+\/?/g, '')),
    );
    return isWholeFolder || isNamed
      ? rooted(globs)
      : [...paths, ...globs.filter((glob) => glob.startsWith('!') && !(isByKind && NOT_DOCS.includes(glob)))];
  };

  const guards = compiled.guards.map((guard): Guard => {
    const { write, read, changed, unread, unless } = guard;
    const files = { with: guard.with && rooted(guard.with), unread: unread && rooted(unread), in: guard.in && rooted(guard.in) };
    if (write || read)
      return {
        ...guard,
        ...files,
        write: write && selected(write),
        read: read && selected(read),
        unless: unless && rooted(unless),
      };
    // A commit or a push is run from anywhere, and is about the files that it takes.
    const isAboutChanges =
      guard.finish || changed || !isWholeFolder || guard.run?.every((command) => /^(?:git|gh)\b|^-/.test(command));
    return isAboutChanges
      ? { ...guard, ...files, changed: changed ? selected(changed) : paths }
      : { ...guard, ...files, in: files.in ?? [`${folder}/`] };
  });
  return proveGuards('', JSON.parse(JSON.stringify(guards)));
}
