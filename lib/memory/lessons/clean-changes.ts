import { isAbsolute, relative, resolve } from 'node:path';
import { usageError } from '../../base/errors.ts';
import { isInside, stat } from '../../base/files.ts';
import type { Changes } from '../../curation/decide.ts';
import { LISTS, MAX_LESSON_LENGTH } from '../../lessons/lesson.ts';
import { REDACTED, redact, redactMessage } from '../../redact/redact.ts';
import type { Memory } from '../open.ts';

export interface CleanChanges {
  changes: Changes;
  /** What the actor should know was done to their words. */
  warnings: string[];
}

/** Checks and redacts what a front end asks to be different, and spells its names as a lesson holds them. */
export function cleanChanges(memory: Memory, typed: Changes): CleanChanges {
  const { project } = memory;
  const { text, reason, source } = typed;
  const lists = Object.fromEntries(LISTS.map((name) => [name, typed[name]?.map((item) => redact(item).trim()).filter(Boolean)]));
  const redacted: Changes = {
    ...typed,
    ...lists,
    guards: typed.guards?.map((guard) => cleanLists(guard, project.workFolder)),
    examples: typed.examples && cleanLists(typed.examples),
    text: text === undefined ? undefined : lessonText(text),
    reason: reason && redact(reason),
    source: source && { ...source, quote: source.quote && redact(source.quote) },
  };
  const changes = Object.fromEntries(
    Object.entries({ ...redacted, ...resolvePaths(memory, redacted) }).filter(([, value]) => value !== undefined),
  );
  const lostSecret = redacted.text?.includes(REDACTED) && !text?.includes(REDACTED);
  return { changes, warnings: lostSecret ? [`a secret in the text was replaced by ${REDACTED}`] : [] };
}

/** With `root`, a path in the project loses that part. */
function cleanLists<T extends object>(fields: T, root?: string): T {
  const clean = (item: string): string => redact(root && item.startsWith(`${root}/`) ? item.slice(root.length) : item).trim();
  return Object.fromEntries(
    Object.entries(fields).map(([key, value]) => [key, Array.isArray(value) ? value.map(clean) : value]),
  ) as T;
}

function lessonText(typed: string): string {
  const text = redactMessage(typed).trim();
  if (text === '') throw usageError('The lesson has no text. Give a sentence, such as "Use pnpm, never npm".');
  if (text.length > MAX_LESSON_LENGTH) {
    throw usageError(
      `A lesson holds at most ${MAX_LESSON_LENGTH} characters. Split it, or put it in a file in .clawlike/context/.`,
    );
  }
  return text;
}

/** A lesson holds paths from the project's root, which mean the same in every clone. */
function resolvePaths({ project, cwd }: Memory, { paths, cites }: Changes): Changes {
  const root = project.workFolder;
  const isHere = (cite: string): boolean =>
    isInside(root, resolve(cwd, cite)) &&
    (isAbsolute(cite) || (stat(resolve(cwd, cite)) !== undefined && !stat(resolve(root, cite))));
  return {
    paths: paths?.map((glob) => (glob.startsWith(`${root}/`) ? glob.slice(root.length) : glob)),
    cites: cites?.map((cite) => (isHere(cite) ? relative(root, resolve(cwd, cite)) : cite)),
  };
}
