import { usageError } from '../base/errors.ts';
import { isRecord } from '../base/json.ts';
import { clip, inWords } from '../base/text.ts';
import { type Fields, listField, textField } from '../markdown/frontmatter.ts';

// An entry of a lesson's `guards` list: one event, and conditions that must all hold. docs/cookbook.md says what each means.

export const ACTIONS = ['warn', 'ask', 'deny'] as const;
export type Action = (typeof ACTIONS)[number];

export const EVENTS = ['run', 'write', 'read', 'tool', 'finish'] as const;
export type GuardEvent = (typeof EVENTS)[number];

/** The keys that hold patterns, in the order in which they are written. */
export const GUARD_LISTS = [
  'run',
  'write',
  'read',
  'tool',
  'branch',
  'in',
  'changed',
  'adds',
  'message',
  'name',
  'needs',
  'with',
  'unread',
  'unless',
] as const;
export type GuardList = (typeof GUARD_LISTS)[number];

export const GLOB_LISTS: GuardList[] = ['write', 'read', 'in', 'changed', 'with', 'unread'];

export type Guard = Partial<Record<GuardList, string[]>> & {
  finish?: boolean;
  /** Only a file that does not exist yet or, if false, only one that does. */
  new?: boolean;
  /** A lesson gives its own to an entry that has none. */
  action?: Action;
  /** What this release cannot read. It survives a rewrite, and keeps the entry from firing, since half a guard is a wrong one. */
  unknown?: Fields;
};

/** Lines of shell, each in a new session, that the guards must stop or let pass. */
export interface Examples {
  stop: string[];
  pass: string[];
}

const CONDITIONS: Record<GuardEvent, string[]> = {
  run: ['branch', 'in', 'changed', 'adds', 'message', 'name', 'needs', 'with', 'unread', 'unless'],
  write: ['branch', 'in', 'adds', 'new', 'needs', 'unread', 'unless'],
  read: ['branch', 'in', 'needs', 'unread', 'unless'],
  tool: ['branch', 'adds', 'needs', 'unread', 'unless'],
  finish: ['branch', 'in', 'changed', 'needs', 'with', 'unread'],
};

/** The conditions that a call may meet at one time and not at another, or that have a way to be put right. */
export const CIRCUMSTANCES = ['branch', 'changed', 'needs', 'with', 'unread', 'message', 'name', 'new'] as const;

export const isOutright = (guard: Guard): boolean => !guard.finish && CIRCUMSTANCES.every((key) => guard[key] === undefined);

export const eventOf = (guard: Guard): GuardEvent | undefined => EVENTS.find((event) => guard[event]);

export const strongest = (actions: Action[]): Action => ACTIONS.findLast((action) => actions.includes(action)) ?? 'warn';

export function readGuards(value: unknown): Guard[] {
  const entries = Array.isArray(value) ? value : value === undefined || value === null || value === '' ? [] : [value];
  return entries.map((entry) => (isRecord(entry) ? readGuard(entry) : { unknown: { guard: entry } }));
}

function readGuard(fields: Fields): Guard {
  const [guard, unknown]: [Guard, Fields] = [{}, {}];
  for (const [key, value] of Object.entries(fields)) {
    const word = textField(value)?.toLowerCase() ?? '';
    const [list, action] = [GUARD_LISTS.find((known) => known === key), ACTIONS.find((known) => known === word)];
    const items = [value].flat();
    if (list && items.length > 0 && listField(value).length === items.length) guard[list] = listField(value);
    else if ((key === 'finish' || key === 'new') && /^(?:true|yes)$/.test(word)) guard[key] = true;
    else if (key === 'new' && /^(?:false|no)$/.test(word)) guard.new = false;
    else if (key === 'action' && action) guard.action = action;
    else unknown[key] = value;
  }
  return Object.keys(unknown).length > 0 ? { ...guard, unknown } : guard;
}

/** As it is written: a list of one is that one. */
export function guardFields(guard: Guard): Fields {
  const lists = GUARD_LISTS.map((key) => [key, guard[key]?.length === 1 ? guard[key][0] : guard[key]]);
  const fields = { finish: guard.finish, ...Object.fromEntries(lists), new: guard.new, action: guard.action, ...guard.unknown };
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
}

export function readExamples(value: unknown): Examples | undefined {
  const { stop, pass, ...others } = isRecord(value) ? value : {};
  const examples = { stop: listField(stop), pass: listField(pass) };
  return examples.stop.length + examples.pass.length > 0 && Object.keys(others).length === 0 ? examples : undefined;
}

/**
 * The entries after a command's flags. A condition goes to each entry whose event takes it. An event replaces the entries of other
 * events, unless it is emptied, which removes its own.
 */
export function withFlags(guards: Guard[], flags: Guard): Guard[] {
  const isEmpty = (value: unknown): boolean => Array.isArray(value) && value.length === 0;
  const given = EVENTS.filter((event) => flags[event] !== undefined && !isEmpty(flags[event]));
  const kept = guards.filter((guard) => !isEmpty(flags[eventOf(guard) ?? 'run']));
  const entries =
    given.length > 0 ? given.map((event) => ({ ...kept.find((guard) => guard[event]), [event]: flags[event] })) : kept;
  const changed = entries.map((guard): Guard => {
    const fitting = Object.entries(flags).filter(([key]) => CONDITIONS[eventOf(guard) ?? 'run'].includes(key));
    return Object.fromEntries(
      Object.entries({ ...guard, ...Object.fromEntries(fitting) }).filter(([, value]) => !isEmpty(value)),
    );
  });
  const stray = Object.entries(flags).find(([key, value]) => !isEmpty(value) && !changed.some((guard) => key in guard))?.[0];
  const events = EVENTS.filter((event) => event !== 'tool' && CONDITIONS[event].includes(stray ?? ''));
  if (stray)
    throw usageError(
      `--${FLAG_NAMES[stray] ?? stray} goes with ${inWords(
        events.map((event) => `--${event}`),
        'or',
      )}. Add one.`,
    );
  return changed;
}

/** The flags that are not named as their keys are. */
export const FLAG_NAMES: Record<string, string> = { name: 'branch-name', unread: 'read-first' };

/** Why an entry cannot be used, whatever its patterns. */
export function shapeProblem(guard: Guard): string | undefined {
  const [key, value] = Object.entries(guard.unknown ?? {})[0] ?? [];
  if (key === 'guard') return `"${clip(String(textField(value) ?? ''), 40)}" is not a map, such as {run: git push}`;
  if (key === 'action') return `its action must be one of ${ACTIONS.join(', ')}`;
  if (key === 'finish' || key === 'new') return `"${key}" takes true${key === 'new' ? ' or false' : ''}`;
  if (key && GUARD_LISTS.some((known) => known === key)) return `"${key}" takes a text or a list of texts; put each in quotes`;
  if (key) return `"${clip(key, 40)}" is not a key of a guard; see docs/cookbook.md, or update clawlike`;

  const [event, second] = EVENTS.filter((name) => guard[name]);
  if (!event) return `it needs one of ${EVENTS.join(', ')}`;
  if (second) return `it has both "${event}" and "${second}"; give each an entry`;
  const misplaced = [...GUARD_LISTS, 'new' as const].find(
    (name) => guard[name] !== undefined && name !== event && !CONDITIONS[event].includes(name),
  );
  if (misplaced) return `"${misplaced}" does not go with "${event}", which takes ${CONDITIONS[event].join(', ')}`;
  return undefined;
}
