import { type Command, Option } from 'commander';
import type { Changes } from '../../curation/decide.ts';
import { FLAG_NAMES, type GuardList } from '../../lessons/guard.ts';
import { ACTIONS, type Action, KINDS, type Kind, SCOPES, type Scope } from '../../lessons/lesson.ts';
import type { GuardRequest } from '../../memory/lessons/plan-guards.ts';
import { lookUpLesson } from '../../memory/lessons/read.ts';
import type { Memory } from '../../memory/open.ts';
import { collect } from '../parse-option.ts';
import { dryRunOption, jsonOption, type OutputOptions } from '../print.ts';

/** Each flag that can be repeated, the field that it fills, and its help. */
const LIST_FLAGS = [
  ['command', 'commands', 'pattern', 'guard a program that has these words among its arguments'],
  ['path', 'paths', 'glob', 'guard edits to these files'],
  ['unless', 'unless', 'pattern', 'do not fire when this matches too'],
  ['tool', 'tools', 'name', 'fire only for this tool'],
  ['content', 'content', 'text', 'fire only when this text is being written'],
  ['error', 'errors', 'text', 'show the lesson when a tool fails with this text'],
  ['keyword', 'keywords', 'word', 'a word that should recall the lesson'],
  ['situation', 'situations', 'words', 'when it matters, such as "writing a migration"'],
  ['cite', 'cites', 'file', 'a file that the lesson depends on'],
  ['supersedes', 'supersedes', 'id', 'a lesson that this one replaces'],
] as const;

/** Each flag of a guard that can be repeated, by its key, with its help. */
const GUARD_FLAGS: [key: GuardList, value: string, help: string][] = [
  ['run', 'command', 'guard a command in any spelling, such as "git push --force"'],
  ['write', 'glob', 'guard changes to these files, by an edit or through the shell'],
  ['read', 'glob', 'guard reading these files'],
  ['branch', 'name', 'only on this branch'],
  ['in', 'folder', 'only in this folder'],
  ['changed', 'glob', 'only if such files have changed'],
  ['adds', 'text', 'only if this text is added'],
  ['needs', 'command', 'until this command has succeeded'],
  ['with', 'glob', 'until this file has changed too'],
  ['unread', 'file', 'until this file has been read'],
  ['message', 'form', "unless the commit's message has this form"],
  ['name', 'form', "unless the new branch's name has this form"],
];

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
  guard?: boolean;
  finish?: boolean;
  new?: boolean;
};

export function withLessonOptions(command: Command): Command {
  command
    .option('--target <file>', 'load it in every session, with this context file ("none" for no file)')
    .addOption(new Option('--kind <kind>', 'what sort of lesson it is').choices(KINDS))
    .addOption(new Option('--scope <scope>', 'who has it').choices(SCOPES))
    .addOption(new Option('--action <action>', 'what its guard does').choices(ACTIONS));
  command.optionsGroup('Guards:').option('--guard', 'make its guard from its words');
  for (const [key, value, help] of GUARD_FLAGS) {
    if (key === 'branch') command.option('--finish', 'guard the end of a turn');
    command.option(`--${FLAG_NAMES[key] ?? key} <${value}>`, help, collect);
  }
  command.option('--new', 'only if the file is being created').optionsGroup('More:');
  for (const [flag, , value, help] of LIST_FLAGS) command.option(`--${flag} <${value}>`, help, collect);
  return command
    .option('--force', 'take a guard even if it would stop a large share of ordinary work')
    .addOption(dryRunOption())
    .addOption(jsonOption())
    .addHelpText(
      'after',
      '\nA flag that takes a pattern, file or word can be repeated. It replaces the whole list; "" empties it.',
    );
}

export function toGuardRequest(options: LessonOptions): GuardRequest {
  const given = options as Record<string, unknown>;
  const lists = GUARD_FLAGS.flatMap(([key]) => {
    const typed = given[new Option(`--${FLAG_NAMES[key] ?? key}`).attributeName()] as string[] | undefined;
    return typed ? [[key, typed.filter((item) => item.trim() !== '')]] : [];
  });
  return {
    guard: options.guard,
    guardFlags: { ...(options.finish && { finish: true }), ...Object.fromEntries(lists), ...(options.new && { new: true }) },
  };
}

/** Only what was given. */
export function toChanges(memory: Memory, options: LessonOptions): Changes {
  const { text, target, action, kind, scope } = options;
  const changes: Changes = { text, target: target === 'none' ? '' : target, action, kind, scope };
  for (const [flag, field] of LIST_FLAGS) changes[field] = options[flag];
  changes.supersedes &&= changes.supersedes.flatMap((id) => (id.trim() === '' ? [] : lookUpLesson(memory, id).id));
  return Object.fromEntries(Object.entries(changes).filter(([, value]) => value !== undefined));
}
