import { isAbsolute, relative, resolve } from 'node:path';
import { usageError } from '../../base/errors.ts';
import { isInside, stat } from '../../base/files.ts';
import { mapStrings } from '../../base/json.ts';
import type { Changes } from '../../curation/decide.ts';
import { LISTS, MAX_LESSON_LENGTH } from '../../lessons/lesson.ts';
import type { Project } from '../../project/project.ts';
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
  const lists = Object.fromEntries(LISTS.map((name) => [name, typed[name]?.map(clean).filter(Boolean)]));
  const redacted: Changes = {
    ...typed,
    ...lists,
    guards: mapStrings(typed.guards, (item) => clean(fromRoot(project, item))),
    examples: mapStrings(typed.examples, clean),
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

const clean = (item: string): string => redact(item).trim();

const fromRoot = ({ workFolder }: Project, glob: string): string =>
  glob.startsWith(`${workFolder}/`) ? glob.slice(workFolder.length) : glob;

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
    paths: paths?.map((glob) => fromRoot(project, glob)),
    cites: cites?.map((cite) => (isHere(cite) ? relative(root, resolve(cwd, cite)) : cite)),
  };
}
