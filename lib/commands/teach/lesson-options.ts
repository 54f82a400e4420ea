import { isAbsolute, relative, resolve } from 'node:path';
import { type Command, Option } from 'commander';
import { usageError } from '../../base/errors.ts';
import { isInside, stat } from '../../base/files.ts';
import type { Request } from '../../curation/apply-decision.ts';
import type { Changes } from '../../curation/decide.ts';
import { findLesson, loadAllLessons } from '../../lessons/find.ts';
import { ACTIONS, type Action, KINDS, type Kind, MAX_LESSON_LENGTH, SCOPES, type Scope } from '../../lessons/lesson.ts';
import { type Project, requireProject } from '../../project/project.ts';
import { loadSettings } from '../../project/settings.ts';
import { REDACTED, redact } from '../../redact/redact.ts';
import { dryRunOption, jsonOption, type OutputOptions, warn } from '../print.ts';

/** Each flag that can be repeated, the field that it fills, and its help. */
const LIST_FLAGS = [
  ['command', 'commands', 'pattern', 'guard a shell command, such as "git push --force"'],
  ['path', 'paths', 'glob', 'guard edits to these files'],
  ['unless', 'unless', 'pattern', 'do not fire when this matches too'],
  ['tool', 'tools', 'name', 'fire only for this tool'],
  ['content', 'content', 'text', 'fire only when this text is being written'],
  ['error', 'errors', 'text', 'show the lesson when a tool fails with this text'],
  ['keyword', 'keywords', 'word', 'a word that should recall the lesson'],
  ['cite', 'cites', 'file', 'a file that the lesson depends on'],
  ['supersedes', 'supersedes', 'id', 'a lesson that this one replaces'],
] as const;

export interface DecisionOptions extends OutputOptions {
  dryRun?: boolean;
  force?: boolean;
}

export type LessonOptions = DecisionOptions & { [Flag in (typeof LIST_FLAGS)[number][0]]?: string[] } & {
  text?: string;
  target?: string;
  action?: Action;
  kind?: Kind;
  scope?: Scope;
};

export function withLessonOptions(command: Command): Command {
  command
    .option('--target <file>', 'load it in every session, with this context file ("none" for no file)')
    .addOption(new Option('--kind <kind>', 'what sort of lesson it is').choices(KINDS))
    .addOption(new Option('--scope <scope>', 'who has it').choices(SCOPES))
    .addOption(new Option('--action <action>', 'what its guard does').choices(ACTIONS));
  const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];
  for (const [flag, , value, help] of LIST_FLAGS) command.option(`--${flag} <${value}>`, help, collect);
  return command
    .option('--force', 'take a guard even if it would stop a large share of ordinary work')
    .addOption(dryRunOption())
    .addOption(jsonOption())
    .addHelpText(
      'after',
      '\nThe flags from --command to --supersedes can be repeated. They replace the whole list; "" empties it.',
    );
}

export function toChanges(options: LessonOptions): Changes {
  const { text, target, action, kind, scope } = options;
  const changes: Changes = {
    text: text === undefined ? undefined : lessonText(text),
    target: target === 'none' ? '' : target,
    action,
    kind,
    scope,
  };
  for (const [flag, field] of LIST_FLAGS) changes[field] = options[flag]?.map((item) => redact(item).trim()).filter(Boolean);
  const resolved = { ...changes, ...resolveNames(requireProject(), changes) };
  return Object.fromEntries(Object.entries(resolved).filter(([, value]) => value !== undefined));
}

/** A lesson holds whole ids, and paths from the project's root, which mean the same in every clone. */
function resolveNames(project: Project, { paths, cites, supersedes }: Changes): Changes {
  const root = project.workFolder;
  const isHere = (cite: string): boolean =>
    isInside(root, resolve(cite)) && (isAbsolute(cite) || (stat(resolve(cite)) !== undefined && !stat(resolve(root, cite))));
  const lessons = supersedes ? loadAllLessons(project) : [];
  return {
    paths: paths?.map((glob) => (glob.startsWith(`${root}/`) ? glob.slice(root.length) : glob)),
    cites: cites?.map((cite) => (isHere(cite) ? relative(root, resolve(cite)) : cite)),
    supersedes: supersedes?.map((id) => findLesson(lessons, id).id),
  };
}

export function toRequest({ dryRun, force }: DecisionOptions): Request {
  const project = requireProject();
  return { project, settings: loadSettings(project), dryRun, force };
}

export function lessonText(typed: string): string {
  const text = redact(typed).trim();
  if (text === '') throw usageError('The lesson has no text. Give a sentence, such as "Use pnpm, never npm".');
  if (text.length > MAX_LESSON_LENGTH) {
    throw usageError(
      `A lesson holds at most ${MAX_LESSON_LENGTH} characters. Split it, or put it in a file in .clawlike/context/.`,
    );
  }
  if (text.includes(REDACTED) && !typed.includes(REDACTED)) warn(`a secret in the text was replaced by ${REDACTED}`);
  return text;
}
