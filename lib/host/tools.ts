import { isRecord } from '../base/errors.ts';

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
