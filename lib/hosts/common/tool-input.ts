import { isRecord, recordOf, stringOf } from '../../base/json.ts';
import type { ToolUse } from '../../sessions/tool-use.ts';
import { kindOfTool, useOfSubject } from '../../sessions/tool-use.ts';

const SUBJECT_KEYS = ['command', 'file_path', 'notebook_path', 'pattern', 'path', 'url', 'query', 'skill', 'description'];

/** What a tool call acts on: its command, path or query. */
export function subjectOf(input: unknown): string {
  return SUBJECT_KEYS.map((key) => stringOf(recordOf(input)[key])).find(Boolean) ?? '';
}

const PATH_KEY = /(?:path|file|filename|dir|directory|source|destination)s?$/i;
const WRITTEN_KEY = /^(?:content|new_string|new_source)$/;

/** For a tool that is named, and whose input is spelled, as in Claude Code. Those names are the ones that lessons use. */
export function useOfInput(name: string, input: unknown): ToolUse {
  const [kind, texts] = [kindOfTool(name), stringsIn(input)];
  const under = (key: RegExp): string[] => texts.filter(([field]) => key.test(field)).map(([, text]) => text);
  if (kind === 'shell') return useOfSubject(name, under(/^command$/)[0] ?? '');
  if (kind === 'edit') {
    const replaced = name === 'Write' ? { whole: true } : { before: under(/^old_string$/).join('\n') };
    return { kind, name, paths: under(/_path$/), content: under(WRITTEN_KEY).join('\n'), ...replaced };
  }
  const globs = under(name === 'Glob' ? /^pattern$/ : /^glob$/).map((glob) =>
    glob.startsWith('/') ? glob : [...under(/^path$/), glob].join('/'),
  );
  return { kind, name, paths: [...under(PATH_KEY), ...globs], content: under(/^/).join('\n') };
}

/** A host's own input, with some of its keys spelled as in Claude Code. */
export function respell(input: unknown, keys: Record<string, string> = {}): Record<string, unknown> {
  const entries = Object.entries(recordOf(input));
  return Object.fromEntries(entries.map(([key, value]) => [Object.hasOwn(keys, key) ? keys[key] : key, value]));
}

/** Every string in a value, with the key that it stands under. */
function stringsIn(input: unknown): [key: string, text: string][] {
  const entries: [string, unknown][] = [['', input]];
  for (const [key, value] of entries) {
    if (Array.isArray(value)) for (const item of value) entries.push([key, item]);
    else if (isRecord(value)) for (const entry of Object.entries(value)) entries.push(entry);
  }
  return entries.filter((entry): entry is [string, string] => typeof entry[1] === 'string');
}
