import { type Command, Option } from 'commander';
import type { Changes } from '../../curation/decide.ts';
import { ACTIONS, type Action, KINDS, type Kind, SCOPES, type Scope } from '../../lessons/lesson.ts';
import { lookUpLesson } from '../../memory/lessons/read.ts';
import type { Memory } from '../../memory/open.ts';
import { dryRunOption, jsonOption, type OutputOptions } from '../print.ts';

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

/** Only what was given. */
export function toChanges(memory: Memory, options: LessonOptions): Changes {
  const { text, target, action, kind, scope } = options;
  const changes: Changes = { text, target: target === 'none' ? '' : target, action, kind, scope };
  for (const [flag, field] of LIST_FLAGS) changes[field] = options[flag];
  changes.supersedes &&= changes.supersedes.flatMap((id) => (id.trim() === '' ? [] : lookUpLesson(memory, id).id));
  return Object.fromEntries(Object.entries(changes).filter(([, value]) => value !== undefined));
}
