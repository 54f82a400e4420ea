import { recordsOf } from '../../base/json.ts';
import { clip } from '../../base/text.ts';
import { MAX_PATTERN_LENGTH, MAX_PATTERNS } from '../../curation/curator.ts';
import type { LessonContent } from '../../lessons/lesson.ts';
import { globProblem, patternProblem } from '../../lessons/patterns.ts';
import { type Fields, listField, textField } from '../../markdown/frontmatter.ts';
import { unquote } from '../../markdown/typed-value.ts';
import { REDACTED, redact } from '../../redact/redact.ts';
import { SHELL_TOOL } from '../../sessions/tool-use.ts';
import { globsFor } from './regex-globs.ts';
import { modeOf } from './rule-tools.ts';

// A hookify rule is one message, with an event and conditions that must all hold.

export type Triggers = Partial<
  Pick<LessonContent, 'commands' | 'paths' | 'tools' | 'content' | 'unless' | 'keywords' | 'action'>
>;

interface Condition {
  field: string;
  operator: string;
  pattern: string;
}

/** What a lone `pattern` is looked for in. */
const USUAL_FIELD: Record<string, string> = {
  bash: 'command',
  file: 'new_text',
  all: 'any',
  prompt: 'prompt',
  stop: 'transcript',
};
const SYNONYMS: Record<string, string> = { content: 'new_text', new_string: 'new_text', user_prompt: 'prompt' };
/** A guard's command has lost its quotes, variables and redirections, and its neighbours in a list. */
const SHELL_SYNTAX = /[;&<>"'`]|\\\$|[A-Z_]=/;
const FILE_ENDING = /\\\.[\w|()?:[\]]+\$$/;

/** The rule's triggers, or else why it has none. They are carried over whole or not at all, as half a guard is a wrong one. */
export function readHookify(fields: Fields): Triggers | string {
  const event = modeOf(fields.event);
  if (!Object.hasOwn(USUAL_FIELD, event)) return `"event: ${clip(textField(fields.event) ?? '', 40)}" is not one of hookify's`;
  const conditions = readConditions(fields, event);
  if (conditions.length === 0 || conditions.some(({ pattern }) => pattern === '')) return 'it has no pattern';
  if (conditions.some(({ pattern }) => pattern.includes(REDACTED))) return 'its pattern looks like a secret';
  if (event === 'prompt') return keywordsOf(conditions);
  if (event === 'stop') return 'no guard can look at the whole conversation';
  const triggers = triggersOf(conditions);
  if (typeof triggers === 'string') return triggers;
  return problemOf(triggers) ?? { ...triggers, action: modeOf(fields.action) === 'block' ? 'deny' : 'warn' };
}

function readConditions(fields: Fields, event: string): Condition[] {
  const listed = [...recordsOf(fields.conditions), ...listField(fields.conditions).map(readCondition)].map((one) => {
    const field = textField(one.field)?.toLowerCase() ?? '';
    return {
      field: SYNONYMS[field] ?? field,
      operator: modeOf(one.operator) || 'regexmatch',
      pattern: textField(one.pattern) ?? '',
    };
  });
  // A pattern such as `[Tt]` reads as a list.
  const pattern = Array.isArray(fields.pattern) ? `[${fields.pattern.join(',')}]` : textField(fields.pattern);
  if (listed.length > 0 || pattern === undefined) return listed;
  const field = event === 'file' && FILE_ENDING.test(pattern) ? 'file_path' : (USUAL_FIELD[event] ?? '');
  return [{ field, operator: 'regexmatch', pattern }];
}

/** hookify's manual advises against quotes, so a pattern is often no valid YAML. An item comes as one line, as it was typed. */
function readCondition(item: string): Fields {
  const isFlow = /^\{.*\}$/.test(item);
  const parts = (isFlow ? item.slice(1, -1) : item).split(/(?:^|\s)(field|operator|pattern):\s/i);
  const values = parts.map((part) => unquote((isFlow ? part.replace(/,\s*$/, '') : part).trim()));
  return Object.fromEntries(parts.flatMap((key, index) => (index % 2 === 1 ? [[key.toLowerCase(), values[index + 1]]] : [])));
}

function triggersOf(conditions: Condition[]): Triggers | string {
  const odd = conditions.find((one) => !['command', 'file_path', 'new_text', 'any'].includes(one.field) || !regexFor(one));
  if (odd) return `no guard has a condition like its "${clip(odd.field, 30)}" with "${clip(odd.operator, 30)}"`;
  const isException = ({ operator }: Condition): boolean => operator === 'notcontains';
  const wanted = (field: string): string[] =>
    conditions.flatMap((one) => (one.field === field && !isException(one) && regexFor(one)) || []);
  const unless = conditions.filter(isException).map((one) => asPattern(regexFor(one) ?? ''));
  const [commands, files, texts, any] = [wanted('command'), wanted('file_path'), wanted('new_text'), wanted('any')];
  const [[command], [file]] = [commands, files];
  if (any.length > 0) return { tools: [SHELL_TOOL, 'Edit', 'Write', 'MultiEdit'], content: any.map(asPattern) };
  if (commands.length > 2 || files.length > 1 || texts.length > 1 || (command && files.length + texts.length > 0))
    return 'a guard cannot ask for all of its conditions at once';
  if (command && !SHELL_SYNTAX.test(command))
    return { commands: [asPattern(command)], content: commands.slice(1).map(asPattern), unless };
  if (commands.length > 1) return 'a guard cannot ask for all of its conditions at once';
  if (command) return { tools: [SHELL_TOOL], content: [asPattern(command)], unless };
  if (!file && texts.length === 0) return 'it has nothing but exceptions';
  const paths = file === undefined ? [] : globsFor(file);
  return paths ? { paths, content: texts.map(asPattern), unless } : `no glob says what "${clip(file ?? '', 60)}" does`;
}

function regexFor({ operator, pattern }: Condition): string | undefined {
  const literal = pattern.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');
  const forms: Record<string, string> = {
    regexmatch: pattern.replaceAll('\\Z', '$'),
    contains: literal,
    // The manual's own example parts several texts so.
    notcontains: literal.replaceAll('\\|', '|'),
    equals: `^${literal}$`,
    startswith: `^${literal}`,
    endswith: `${literal}$`,
  };
  return Object.hasOwn(forms, operator) ? forms[operator] : undefined;
}

const asPattern = (regex: string): string => (regex.startsWith('(?i)') ? `/${regex.slice('(?i)'.length)}/i` : `/${regex}/`);

/** A prompt cannot be stopped, but its words can recall the lesson. */
function keywordsOf(conditions: Condition[]): Triggers | string {
  const phrases = conditions
    .filter(({ operator }) => operator !== 'notcontains')
    .flatMap(
      ({ pattern }) =>
        pattern.replace(/\\s[*+]?|\\.|\(\?\w*:?|\[[^\]]*\]|\{[\d,]*\}/g, ' ').match(/\p{L}[\p{L}\d -]+[\p{L}\d]/gu) ?? [],
    );
  return phrases.length > 0 ? { keywords: phrases } : 'its pattern holds no word to recall it by';
}

/** The curator leaves out a pattern that is past its limits, and the rest would then guard something else. */
function problemOf({ commands = [], content = [], unless = [], paths = [] }: Triggers): string | undefined {
  const patterns = [...commands, ...content, ...unless];
  if (
    paths.length > MAX_PATTERNS ||
    unless.length > MAX_PATTERNS ||
    [...patterns, ...paths].some(({ length }) => length > MAX_PATTERN_LENGTH)
  )
    return `a candidate takes ${MAX_PATTERNS} patterns of ${MAX_PATTERN_LENGTH} characters`;
  if (patterns.some((pattern) => redact(pattern) !== pattern)) return 'its pattern looks like a secret';
  return [...patterns.map(patternProblem), ...paths.map(globProblem)].find(Boolean);
}
