import { unique } from '../../../base/text.ts';
import type { Guard } from '../../../lessons/guard.ts';
import { actsOf, commandsOf, isThing, thingsOf, valuesOf, withoutFinish } from '../clauses.ts';
import { NOT_DOCS } from '../idioms.ts';
import { escapeRegex, importPattern, KEYWORD, textPattern, usePatterns } from '../things.ts';
import type { Token } from '../tokens.ts';

/** What a sentence forbids, and where. */
export interface Ban {
  object: Token;
  /** The tags of the words before it, and the commands of any acts among them. */
  verbs: string[];
  files: string[];
  spared: string[];
  branches: string[];
  /** The commands whose text it is about, as in "in commit messages". */
  within: string[];
  /** "With `--force`", and "without `--dry-run`". */
  options: string[];
  missing: string[];
}

const some = (list: string[]): string[] | undefined => (list.length > 0 ? list : undefined);

export function guardsOfBan(ban: Ban): Guard[] {
  const { object, verbs } = ban;
  if (verbs.includes('imports')) return ofImport(ban);
  const isRun = verbs.includes('run');
  const isScript = commandsOf(object, isRun || verbs.includes('use')).length > 0 && isThing(object, 'path');
  if (isThing(object, 'command', 'act', 'option') || (isRun && isThing(object, 'name')) || isScript) return ofCommand(ban);
  return isThing(object, 'path', 'kind-of-file') ? ofFiles(ban) : isThing(object, 'text', 'name') ? ofText(ban) : [];
}

function ofCommand({ object, verbs, files, spared, branches, within, options, missing }: Ban): Guard[] {
  const acts = verbs.filter((verb) => /^(?:git|gh) /.test(verb));
  const flags = valuesOf([object], 'option').flatMap((option) =>
    [...acts, ...within].length > 0 ? [...acts, ...within].map((act) => `${act} ${option}`) : option,
  );
  // A short option means something else to each program.
  const commands = [
    // In `git add *` the star is the shell's, and stands for no other argument.
    ...commandsOf(object, true).map((command) => (command.endsWith(' *') ? exactly(command) : command)),
    ...withoutFinish(actsOf([object])),
    ...flags.filter((flag) => !/^-\w$/.test(flag)),
  ];
  const isFolders = [...files, ...spared].every((glob) => !/[*!]|\.\w+$/.test(glob));
  // "Don't add `sudo` to scripts" and "never remove `--frozen`" are not about running it.
  const isWritten =
    verbs.some((verb) => /^(?:edit|update|remove|read)$/.test(verb) || (verb === 'add' && flags.length === 0)) &&
    !object.inBrackets &&
    verbs.length === 1 &&
    !isThing(object, 'act');
  // `a && b` forbids neither of the two.
  const isChain = valuesOf([object], 'command').some((command) => command.includes('&&'));
  if (!isFolders || isChain || isWritten || (within.length > 0 && flags.length === 0) || commands.length === 0) return [];
  const run = commands.flatMap((command) => (options.length > 0 ? options.map((option) => `${command} ${option}`) : command));
  // "Never commit anything in `dist/`" is about what a commit takes, and not where it is made.
  if (isThing(object, 'act') && run.join() === 'git commit' && files.length > 0)
    return [{ run, changed: [...files, ...spared.map((glob) => `!${glob}`)], branch: some(branches), unless: some(missing) }];
  const folders = [...files, ...spared.map((folder) => `!${folder}`)];
  return [
    { run: verbs.includes('whole') ? run.map(exactly) : run, branch: some(branches), in: some(folders), unless: some(missing) },
  ];
}

/** With nothing after it, so that a narrower run goes through. */
export const exactly = (command: string): string => `/^${escapeRegex(command)}$/`;

function ofFiles({ object, verbs, files: places, spared, branches, within }: Ban): Guard[] {
  const globs = valuesOf([object], 'path', 'kind-of-file');
  // "Files in `gen/` are generated, so never edit them" names one folder twice.
  const files = places.filter((place) => !globs.includes(place));
  const does = (verb: string): boolean => verbs.includes(verb);
  const shared: Guard = { branch: some(branches), unless: some(spared) };
  // "Don't change code" and "no tests" are said of a task. Only on a branch, or of a kind of file that is never typed, do they last.
  if (
    isThing(object, 'kind-of-file') &&
    !globs.includes('*.lock') &&
    !(does('create') && globs.length === 1) &&
    branches.length === 0
  )
    return [];
  if (does('git commit') || (does('add') && within.includes('git commit')))
    return files.length > 0
      ? []
      : [{ run: ['git commit'], changed: [...globs, ...spared.map((glob) => `!${glob}`)], branch: shared.branch }];
  if (within.length > 0 || (files.length > 0 && !files.every((glob) => glob.endsWith('/')))) return [];
  const write = files.length > 0 ? files.flatMap((folder) => globs.map((glob) => `${folder}**/${glob}`)) : globs;
  const isNew = does('create') || (does('add') && globs.every((glob) => /\/$|\*/.test(glob)));
  const writes = does('edit') || does('update') || isNew;
  return [
    ...(writes
      ? [{ write, new: does('edit') || does('update') ? (does('existing') ? false : undefined) : true, ...shared }]
      : []),
    ...(does('read') ? [{ read: write, ...shared }] : []),
    ...(does('remove') && !writes && globs.every((glob) => !/[*{]/.test(glob))
      ? [{ run: globs.flatMap((glob) => [`rm ${glob}`, ...(glob.endsWith('/') ? [`rm ${glob}*`] : [])]) }]
      : []),
  ];
}

function ofText({ object, verbs, files, spared, branches, within }: Ban): Guard[] {
  // "Never modify `process.env`" and "don't remove `await`" do not forbid the text.
  if (verbs.some((verb) => /^(?:edit|update|remove)$/.test(verb)) && !verbs.includes('use')) return [];
  const things = thingsOf([object], 'text', 'name');
  const patternsOf = (value: string): string[] =>
    /^[a-z][a-z\d-]*$/.test(value) && !verbs.includes('add') && within.length === 0 ? usePatterns(value) : [textPattern(value)];
  const adds = things.flatMap(({ values, files: own }) => (own ? values : values.flatMap(patternsOf)));
  if (
    things.some(
      ({ values, files: own }) =>
        !own &&
        values.some(
          (value) =>
            KEYWORD.test(value) || (value.length < 3 && !/^[a-z]{2}$/.test(value)) || /\b(?:foo|bar|xyz)\b|<\w+ \w+>/.test(value),
        ),
    )
  )
    return [];
  if (within.length > 0 || adds.every((pattern) => /co-authored-by/i.test(pattern)))
    return [{ run: some(within) ?? ['git commit'], adds }];
  const usual = things.every(({ files: own }) => own?.length)
    ? things.flatMap(({ files: own = [] }) => own)
    : adds.includes('—')
      ? ['**']
      : NOT_DOCS;
  const write = files.length > 0 && files.join() !== NOT_DOCS.join() ? files : unique(usual);
  return [{ write, adds, branch: some(branches), unless: some(spared) }];
}

function ofImport({ object, files, spared }: Ban): Guard[] {
  const names = valuesOf([object], 'path', 'name', 'text', 'command').map((name) => name.replace(/^(?:\.?\/|src\/)|\/\**$/g, ''));
  // A folder's own files import each other, so a ban on importing it must say for whom.
  if (
    names.length === 0 ||
    names.some((name) => /[\s*]/.test(name)) ||
    (isThing(object, 'path') && files.length + spared.length === 0)
  )
    return [];
  return [{ write: some(files) ?? NOT_DOCS, adds: names.map(importPattern), unless: some(spared) }];
}
