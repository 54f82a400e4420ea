import { isRecord } from '../../base/json.ts';

export const EDIT_TOOLS = ['Edit', 'Write', 'MultiEdit', 'NotebookEdit'];

const SUBJECT_KEYS = ['command', 'file_path', 'notebook_path', 'pattern', 'path', 'url', 'query', 'skill', 'description'];

/** What a tool call acts on: its command, path or query. */
export function subjectOf(input: unknown): string {
  if (!isRecord(input)) return '';
  const subject = SUBJECT_KEYS.map((key) => input[key]).find((value) => typeof value === 'string' && value !== '');
  return typeof subject === 'string' ? subject : '';
}

/** The answers to AskUserQuestion that were typed rather than picked from the agent's own options. */
export function typedAnswers(result: unknown): string[] {
  if (!isRecord(result) || !isRecord(result.answers) || !Array.isArray(result.questions)) return [];
  const labels = result.questions
    .flatMap((question: unknown) => (isRecord(question) && Array.isArray(question.options) ? question.options : []))
    .flatMap((option: unknown) => (isRecord(option) && typeof option.label === 'string' ? [option.label] : []));
  const isPicked = (answer: string): boolean => /^[\s,"]*$/.test(labels.reduce((rest, label) => rest.replace(label, ''), answer));
  const notes = Object.values(isRecord(result.annotations) ? result.annotations : {}).map((note) =>
    isRecord(note) ? note.notes : '',
  );
  return [...Object.values(result.answers), ...notes].filter(
    (answer): answer is string => typeof answer === 'string' && !isPicked(answer),
  );
}

/** What guards look at in a tool call. */
export interface ToolUse {
  tool: string;
  command?: string;
  paths: string[];
  /** The text being written; for Bash the command, and for other tools all of their input. */
  content: string;
}

const BUILT_IN = [...EDIT_TOOLS, 'Bash', 'Read', 'Glob', 'Grep', 'WebFetch', 'WebSearch', 'Agent', 'Task', 'Skill'];
const PATH_KEY = /(?:path|file|filename|dir|directory|source|destination)s?$/i;
const WRITTEN_KEY = /^(?:content|new_string|new_source)$/;

/** A built-in tool's name in the case that the host uses. */
export function canonicalTool(name: string): string {
  return BUILT_IN.find((tool) => tool.toLowerCase() === name.toLowerCase()) ?? name;
}

export function useOfInput(tool: string, input: unknown): ToolUse {
  const texts = stringsIn(input);
  const under = (key: RegExp): string[] => texts.filter(([name]) => key.test(name)).map(([, text]) => text);
  if (tool === 'Bash') return useOfSubject(tool, under(/^command$/)[0] ?? '');
  if (EDIT_TOOLS.includes(tool)) return { tool, paths: under(/_path$/), content: under(WRITTEN_KEY).join('\n') };
  const globs = under(tool === 'Glob' ? /^pattern$/ : /^glob$/).map((glob) =>
    glob.startsWith('/') ? glob : [...under(/^path$/), glob].join('/'),
  );
  return { tool, paths: [...under(PATH_KEY), ...globs], content: under(/^/).join('\n') };
}

/** A call as a session file records it. The text that an edit wrote is not kept there. */
export function useOfSubject(tool: string, subject: string): ToolUse {
  if (tool === 'Bash') return { tool, command: subject, paths: [], content: subject };
  return { tool, paths: tool === 'Grep' ? [] : [subject], content: EDIT_TOOLS.includes(tool) ? '' : subject };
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
