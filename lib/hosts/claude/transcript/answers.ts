import { isRecord } from '../../../base/json.ts';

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
