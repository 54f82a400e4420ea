import { clip, count, inWords, oneLine, shellWord } from '../base/text.ts';
import { type Action, FLAG_NAMES, type Guard, shapeProblem } from '../lessons/guard.ts';
import { hasTriggerLists, type LessonContent } from '../lessons/lesson.ts';
import { regexOf } from '../lessons/patterns.ts';
import { DOCS, TESTS } from './compile/idioms.ts';
import type { Backtest } from './history/backtest.ts';
import type { Overlap } from './overlaps.ts';

const VERBS: Record<Action, string> = { warn: 'warn on', ask: 'ask before', deny: 'deny' };

/** A lesson's guards as one sentence, such as: deny `npm install` unless `--dry-run`. Empty for a lesson that has none. */
export function describeTriggers(lesson: LessonContent): string {
  const entries = lesson.guards.map((guard) => describeGuard(guard, guard.action ?? lesson.action));
  return [...(hasTriggerLists(lesson) ? [describeLists(lesson)] : []), ...entries].join('; ');
}

function describeGuard(guard: Guard, action: Action): string {
  if (shapeProblem(guard)) return 'a guard that cannot be read does nothing';
  const any = (patterns: string[] = [], word: string = 'or'): string => inWords(namesOf(patterns), word);
  const part = (patterns: string[] | undefined, before: string, after: string = '', word: string = 'or'): string =>
    patterns ? `${before}${any(patterns, word)}${after}` : '';
  const selection = (globs: string[] = [], all: string = 'any file'): string => {
    const [wanted, spared] = [
      globs.filter((glob) => !/^!|^\*\*$/.test(glob)),
      globs.flatMap((glob) => /^!(.+)/s.exec(glob)?.[1] ?? []),
    ];
    return `${any(wanted) || all}${spared.length > 0 ? ` but ${any(spared, 'and')}` : ''}`;
  };
  const files = `${guard.new === false ? 'an existing ' : ''}${selection(guard.write)}`.replace(
    'an existing any file',
    'an existing file',
  );
  const writing = guard.adds
    ? `adding ${any(guard.adds)} to ${guard.new ? 'a new ' : ''}${files}`
    : `${guard.new ? 'creating' : 'writing'} ${files}`;
  const event = guard.finish
    ? 'send a turn back'
    : `${VERBS[action]} ${guard.write ? writing : guard.read ? `reading ${selection(guard.read)}` : part(guard.tool, 'the tool ') || (guard.name ? 'a new branch' : any(guard.run))}`;
  const lifts = [
    part(guard.needs, '', guard.needs?.length === 1 ? ' has passed' : ' have passed', 'and'),
    part(guard.unread, '', guard.unread?.length === 1 ? ' has been read' : ' have been read', 'and'),
    part(guard.with, '', guard.with?.length === 1 ? ' has changed too' : ' have changed too', 'and'),
  ].filter(Boolean);
  const parts = [
    event,
    guard.write ? '' : part(guard.adds, 'whose text has '),
    part(guard.message, 'with a message other than '),
    part(guard.name, 'that is not named like '),
    guard.branch && `on ${selection(guard.branch, 'any branch')}`,
    guard.in && `in ${selection(guard.in, 'any folder')}`,
    (guard.changed || guard.finish) && `when ${selection(guard.changed)} has changed${lifts.length > 0 ? ',' : ''}`,
    part(guard.unless, guard.run ? 'unless it has ' : 'except for '),
    lifts.length > 0 && `until ${lifts.join(' or ')}`,
  ];
  return parts.filter(Boolean).join(' ');
}

function namesOf(patterns: string[]): string[] {
  const sets = Object.entries({ tests: TESTS, docs: DOCS }).filter(([, globs]) => globs.every((glob) => patterns.includes(glob)));
  return [
    ...patterns.filter((pattern) => !sets.some(([, globs]) => globs.includes(pattern))).map(shown),
    ...sets.map(([name]) => name),
  ];
}

/** A regular expression that only marks where its words end is shown as those words, and one that starts with a label as that. */
function shown(pattern: string): string {
  const label = /^\/\(\?P<(\w+)>\)/.exec(pattern)?.[1];
  if (label) return label.replaceAll('_', ' ');
  const isWhole = /^\/\^.*\$\/$/.test(pattern);
  const source = regexOf(pattern)?.source.replace(isWhole ? /^\^|\$$/g : /^\\b|\\b$/g, '');
  const plain = source !== undefined && /^(?:\\\W|[^\\^$.*+?()[\]{}|])+$/.test(source) ? source.replace(/\\(.)/g, '$1') : pattern;
  return `${isWhole && plain !== pattern ? 'exactly ' : ''}\`${clip(oneLine(plain), 80)}\``;
}

function describeLists(lesson: LessonContent): string {
  const list = (lead: string, items: string[]): string =>
    items.length > 0 ? `${lead}${items.map((item) => `\`${clip(oneLine(item), 80)}\``).join(', ')}` : '';
  const subjects = [list('', lesson.commands), list(lesson.tools.length > 0 ? '' : 'edits to ', lesson.paths)].filter(Boolean);
  const parts = [
    subjects.join(' and '),
    list(subjects.length > 0 ? 'with ' : '', lesson.tools),
    list('writing ', lesson.content),
    list('unless ', lesson.unless),
  ];
  return [VERBS[lesson.action], ...parts.filter(Boolean)].join(' ');
}

/** How to give a lesson these guards: as flags where those can say it, and otherwise from its words. Empty if there are none. */
export function guardHint(id: string, lesson: LessonContent): string {
  const [only, other] = lesson.guards;
  const flags = Object.entries(only ?? {}).flatMap(([key, value]) =>
    value === true ? `--${key}` : [value].flat().map((item) => `--${FLAG_NAMES[key] ?? key} ${shellWord(String(item))}`),
  );
  const isSayable = !other && !only?.tool && only?.new !== false;
  return only ? `To guard it: clawlike edit ${shellWord(id)} ${isSayable ? flags.join(' ') : '--guard'}` : '';
}

export const narrowingHint = (id: string): string =>
  `It may be too wide. Narrow it with "clawlike edit ${shellWord(id)} --unless PATTERN", or make it ask with --action ask.`;

export function describeOverlap({ kind, lesson, other, example = '' }: Overlap): string {
  return kind === 'conflict'
    ? `${other.id} denies ${shown(example)}, which ${lesson.id} allows`
    : `${lesson.id} guards the same as ${other.id}`;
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

export const whyTooBroad = (result: Backtest): string =>
  result.fired > 0 ? describeBacktest(result) : 'it matches most everyday calls';
