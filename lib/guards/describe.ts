import { clip, count, oneLine, shellWord } from '../base/text.ts';
import { isGuard, type LessonContent } from '../lessons/lesson.ts';
import type { Backtest } from './backtest.ts';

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

export function describeBacktest({ sessions, calls, fired, failed, stopped, share, partial }: Backtest): string {
  if (calls === 0) return 'there are no past tool calls to try it on';
  const among = `${count(calls, 'past call')} in ${count(sessions, 'session')}`;
  const facts = [
    fired === 0 ? `it would have fired on none of ${among}` : `it would have fired on ${fired} of ${among}`,
    fired > 0 && `${failed} of those failed${stopped > 0 ? `, and ${stopped} had been stopped` : ''}`,
    share > 0 && `it catches ${Math.ceil(share * 100)}% of such calls that worked`,
    partial && 'written text is not kept in sessions, so edits were not tried',
  ];
  return facts.filter(Boolean).join('; ');
}
