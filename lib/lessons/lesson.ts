import { isRecord } from '../base/json.ts';
import { clip, fingerprint, oneLine } from '../base/text.ts';
import { fold } from '../base/tokens.ts';
import { type Fields, listField, parseDocument, renderDocument, type TypedFields, textField } from '../markdown/frontmatter.ts';
import { conflictProblem } from '../markdown/prose.ts';
import { splitList, unquote } from '../markdown/typed-value.ts';
import { ACTIONS, type Action, type Examples, type Guard, guardFields, readExamples, readGuards, strongest } from './guard.ts';

export { ACTIONS, type Action };

/** The newest. A lesson is written in the oldest format that holds it, which is 1 unless it has `guards`. */
export const LESSON_FORMAT = 2;
export const MAX_LESSON_LENGTH = 4_000;

export const KINDS = ['rule', 'pitfall', 'decision', 'fact', 'preference', 'recipe'] as const;
export const STATUSES = ['active', 'candidate', 'disabled', 'rejected', 'archived'] as const;
/** The first wins a tie. */
export const SCOPES = ['personal', 'team', 'global'] as const;
export const TRIGGER_LISTS = ['commands', 'unless', 'paths', 'tools', 'content', 'errors'] as const;
export const LISTS = ['keywords', 'situations', ...TRIGGER_LISTS, 'cites', 'supersedes'] as const;

export type Kind = (typeof KINDS)[number];
export type Status = (typeof STATUSES)[number];
export type Scope = (typeof SCOPES)[number];

export type LessonSource = {
  session?: string;
  host?: string;
  message?: string;
  by?: string;
  author?: string;
  quote?: string;
  /** The sessions in which it was asked for, where it was never stated as a rule. */
  occasions?: string[];
};

/** What a lesson says, wherever it is kept. */
export type LessonContent = Record<(typeof LISTS)[number], string[]> & {
  text: string;
  kind: Kind;
  status: Status;
  /** That of the released trigger lists, or without those the strongest among `guards`. */
  action: Action;
  guards: Guard[];
  examples?: Examples;
  /** The line of the file that it cites first, which holds its rule. The agent has that from there, so the lesson only adds guards. */
  enforces?: string;
  target?: string;
  reason?: string;
  source: LessonSource;
  created?: string;
  /** When it was found, if that was long after its words were said. `created` is then the time of those. */
  learned?: string;
  /** When a person last confirmed it after it was marked as possibly stale. */
  reviewed?: string;
  /** When it was forgotten, which tells its record from that of a rejected candidate. */
  forgotten?: string;
  /** The scope that it had before it was forgotten, replaced or imported, and gets when it is accepted. */
  was?: Scope;
  /** In a repository with several memories, the folder from the top of the one that it goes to when it is accepted. */
  memory?: string;
  format: number;
  /** Fields that this release does not know. They survive a rewrite. */
  unknown: Fields;
};

export type Lesson = LessonContent & {
  id: string;
  scope: Scope;
  path: string;
  problems: string[];
  /** Its blob id, if it is in force from the journal or the default branch. Then the file at `path` is missing or outdated. */
  blob?: string;
  /** If it is inherited, its memory's folder from this one's, such as `..`. Its paths start there. */
  base?: string;
  /** It comes from the index, which holds only guards that are sound. */
  isChecked?: boolean;
  /** From the index: the calls at which it is recalled. */
  moments?: Guard[];
};

const KNOWN_FIELDS = new Set<string>([
  'format',
  'kind',
  'status',
  'target',
  'action',
  'reason',
  'source',
  'created',
  'learned',
  'reviewed',
  'forgotten',
  'was',
  'memory',
  'guards',
  'enforces',
  ...LISTS,
]);

const TEXT_FIELDS: TypedFields = {
  ...Object.fromEntries([...LISTS, 'kind', 'status', 'action', 'target'].map((name) => [name, 'patterns'])),
  reason: 'prose',
  enforces: 'prose',
  guards: 'tree',
};

export function newLesson(content: Partial<LessonContent> & { text: string }): LessonContent {
  return withChanges<LessonContent>(
    {
      keywords: [],
      situations: [],
      commands: [],
      unless: [],
      paths: [],
      tools: [],
      content: [],
      errors: [],
      cites: [],
      supersedes: [],
      text: '',
      kind: 'rule',
      status: 'active',
      action: 'warn',
      guards: [],
      source: {},
      format: 1,
      unknown: {},
    },
    content,
  );
}

/** Like a spread, except that `undefined` changes nothing, and that a new `action` is also that of every guard. */
export function withChanges<T extends LessonContent>(lesson: T, changes: Partial<LessonContent>): T {
  const changed: T = { ...lesson };
  for (const [key, value] of Object.entries(changes)) if (value !== undefined) (changed as Fields)[key] = value;
  if (changed.guards.length === 0) return changed;
  const forAll = changes.guards ? undefined : changes.action;
  const guards = changed.guards.map((guard) => ({ ...guard, action: forAll ?? guard.action ?? changed.action }));
  return {
    ...changed,
    guards,
    action: hasTriggerLists(changed) ? changed.action : strongest(guards.map(({ action }) => action)),
  };
}

/** Reads as much as can be read. Each field that cannot be is named in `problems`. */
export function parseLesson(markdown: string): LessonContent & { problems: string[] } {
  // In format 1, `examples` is some other tool's field.
  const hasGuards = /^[ \t]*["']?guards\b/im.test(markdown);
  const { fields, body, problem } = parseDocument(markdown, hasGuards ? { ...TEXT_FIELDS, examples: 'tree' } : TEXT_FIELDS);
  const guards = readGuards(fields.guards);
  const examples = guards.length > 0 ? readExamples(fields.examples) : undefined;
  const problems = [conflictProblem(markdown), problem].filter((one) => one !== undefined);
  const choice = <T extends string>(name: string, values: readonly T[], absent: T, wrong: T): T => {
    const typed = wordField(fields[name])?.normalize('NFKC').toLowerCase();
    const value = values.find((known) => known === typed);
    if (typed !== undefined && !value)
      problems.push(`"${name}: ${clip(typed, 40)}" is read as ${wrong}; use ${values.join(', ')}`);
    return value ?? (typed === undefined ? absent : wrong);
  };
  const text = body.trim();
  if (text === '') problems.push('it has no text under its front matter, and is not used');
  if (text.length > MAX_LESSON_LENGTH) problems.push(`only its first ${MAX_LESSON_LENGTH} characters reach the model; split it`);
  const action = choice('action', ACTIONS, 'warn', 'warn');
  const source = isRecord(fields.source) ? fields.source : {};
  const lesson = newLesson({
    text,
    kind: choice('kind', KINDS, 'rule', 'rule'),
    status: text === '' ? 'disabled' : choice('status', STATUSES, 'active', 'disabled'),
    action,
    guards,
    examples,
    enforces: textField(fields.enforces),
    target: wordField(fields.target),
    reason: textField(listField(fields.reason).join('; ')),
    source: {
      ...source,
      ...Object.fromEntries(['session', 'message', 'by', 'author', 'quote'].map((key) => [key, textField(source[key])])),
    },
    created: textField(fields.created),
    learned: textField(fields.learned),
    reviewed: textField(fields.reviewed),
    forgotten: textField(fields.forgotten),
    was: SCOPES.find((scope) => scope === fields.was),
    memory: textField(fields.memory),
    format: Number(fields.format) || 1,
    unknown: Object.fromEntries(
      Object.entries(fields).filter(([key, value]) =>
        key === 'examples' ? !examples : !KNOWN_FIELDS.has(key) || (key === 'source' && value && !isRecord(value)),
      ),
    ),
  });
  for (const name of LISTS) if (fields[name] !== undefined) lesson[name] = readList(name, fields[name]);
  return Object.assign(lesson, { problems, action: hasTriggerLists(lesson) ? action : lesson.action });
}

/** A field that takes one word. What follows a `#` there is a remark, and several words are kept so as to be refused. */
function wordField(value: unknown): string | undefined {
  return textField(
    listField(value)
      .join(', ')
      .replace(/ #.*|\.$/s, ''),
  );
}

/** Outside brackets, commas part the items too, except where they may well belong to the text. */
function readList(name: (typeof LISTS)[number], value: unknown): string[] {
  if (typeof value !== 'string') return listField(value);
  const isLiteral = name === 'content' || name === 'errors';
  const isCommand = name === 'commands' || name === 'unless';
  return listField(
    value.split('\n').flatMap((line) => {
      const isWhole = isLiteral || /^\/.*\/[a-z]*$/.test(line) || (isCommand && /,\S/.test(line));
      return isWhole ? line : splitList(line).map(unquote);
    }),
  );
}

export function renderLesson(lesson: LessonContent): string {
  const { kind, status, target, action, reason, source, created } = lesson;
  const list = (name: (typeof LISTS)[number]): Fields => (lesson[name].length > 0 ? { [name]: lesson[name] } : {});
  const hasGuards = lesson.guards.length > 0;
  const examples = Object.entries((hasGuards && lesson.examples) || {}).filter(([, lines]) => lines.length > 0);
  const fields: Fields = {
    format: hasGuards ? LESSON_FORMAT : 1,
    kind,
    status,
    target,
    ...Object.assign({}, ...(['keywords', 'situations', ...TRIGGER_LISTS] as const).map(list)),
    action: action === 'warn' || (hasGuards && !hasTriggerLists(lesson)) ? undefined : action,
    guards: hasGuards ? lesson.guards.map(guardFields) : undefined,
    examples: examples.length > 0 ? Object.fromEntries(examples) : undefined,
    enforces: lesson.enforces,
    ...list('cites'),
    ...list('supersedes'),
    reason,
    source: Object.values(source).some(Boolean) ? source : undefined,
    created,
    learned: lesson.learned,
    reviewed: lesson.reviewed,
    forgotten: status === 'rejected' ? lesson.forgotten : undefined,
    was: status === 'active' ? undefined : lesson.was,
    memory: status === 'active' || status === 'disabled' ? undefined : lesson.memory,
    ...lesson.unknown,
  };
  return renderDocument(fields, `${lesson.text.trim()}\n`, hasGuards ? ['guards', 'examples'] : []);
}

/** Whether two files hold the same lesson, whoever taught it and however they are spaced. */
export function sayTheSame(one: string | undefined, other: string | undefined): boolean {
  const gist = (markdown: string): string => {
    const lesson = parseLesson(markdown);
    return renderLesson({
      ...lesson,
      text: oneLine(lesson.text),
      source: {},
      reason: undefined,
      created: undefined,
      learned: undefined,
    });
  };
  return one !== undefined && other !== undefined && gist(one) === gist(other);
}

/** A slug and a short hash. The same words give the same id in every clone. */
export function lessonId(text: string): string {
  const folded = fold(oneLine(text)).replace(/[.!]$/, '');
  const slug = (folded.replace(/['’]/g, '').match(/[a-z\d]+/g) ?? ['lesson']).slice(0, 5).join('-');
  return `${slug.slice(0, 36).replace(/-$/, '')}-${fingerprint(folded).slice(0, 6)}`;
}

/** In milliseconds, or 0 where the lesson does not say. */
export const createdAt = ({ created }: LessonContent): number => Date.parse(created ?? '') || 0;

/** When the memory came to hold it, which for a lesson from history is later than `createdAt`. */
export const learnedAt = (lesson: LessonContent): number => Date.parse(lesson.learned ?? '') || createdAt(lesson);

export const oldestFirst = (lessons: Lesson[]): Lesson[] => lessons.toSorted((a, b) => createdAt(a) - createdAt(b));

/** Where a lesson goes when it is accepted with no scope named. */
export const usualScope = ({ kind, was }: Pick<LessonContent, 'kind' | 'was'>): Scope =>
  was ?? (kind === 'preference' ? 'personal' : 'team');

export const isGuard = (lesson: LessonContent): boolean => lesson.guards.length > 0 || hasTriggerLists(lesson);

/** Without its lines or its heading. */
export const pathOfCite = (cite: string): string => cite.replace(/(?::\d+(?:-\d+)?|#.*)$/, '');

/** The files that a lesson's guards are about. */
export function guardedGlobs({ paths, guards }: LessonContent): string[] {
  return [...paths, ...guards.flatMap(({ write, read, changed }) => write ?? read ?? changed ?? [])];
}

export function hasTriggerLists(lesson: LessonContent): boolean {
  return lesson.commands.length + lesson.paths.length + lesson.tools.length + lesson.content.length > 0;
}

/** The lesson on one line, as it is shown to a model or in a list. */
export function lessonLine(lesson: Pick<LessonContent, 'text'>, length: number = MAX_LESSON_LENGTH): string {
  return clip(oneLine(lesson.text), length);
}
