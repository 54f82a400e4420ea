import { clip, oneLine, shellWord } from '../base/text.ts';
import { isGuard, type LessonContent } from '../lessons/lesson.ts';

/** A guard in words, such as: deny `npm install` unless `--dry-run`. Empty for a lesson that is no guard. */
export function describeTriggers(lesson: LessonContent): string {
  if (!isGuard(lesson)) return '';
  const list = (lead: string, items: string[]): string =>
    items.length > 0 ? `${lead}${items.map((item) => `\`${clip(oneLine(item), 80)}\``).join(', ')}` : '';
  const subjects = [list('', lesson.commands), list(lesson.tools.length > 0 ? '' : 'edits to ', lesson.paths)].filter(Boolean);
  const parts = [
    subjects.join(' and '),
    list(subjects.length > 0 ? 'with ' : '', lesson.tools),
    list('writing ', lesson.content),
    list('unless ', lesson.unless),
  ];
  const verb = { warn: 'warn on', ask: 'ask before', deny: 'deny' }[lesson.action];
  return [verb, ...parts.filter(Boolean)].join(' ');
}

/** How to give a lesson these triggers. Empty if there are none. */
export function guardHint(id: string, { commands, paths, action }: Pick<LessonContent, 'commands' | 'paths' | 'action'>): string {
  const flags = [
    ...commands.map((command) => `--command ${shellWord(command)}`),
    ...paths.map((glob) => `--path ${shellWord(glob)}`),
  ];
  return flags.length > 0 ? `To guard it: clawlike edit ${shellWord(id)} ${flags.join(' ')} --action ${action}` : '';
}
