import { recordOf, recordsOf, stringOf } from '../../../base/json.ts';

/** The answers to AskUserQuestion that were typed rather than picked from the agent's own options. */
export function typedAnswers(result: unknown): string[] {
  const { questions, answers, annotations } = recordOf(result);
  if (!Array.isArray(questions)) return [];
  const labels = recordsOf(questions).flatMap(({ options }) => recordsOf(options).map(({ label }) => stringOf(label)));
  const isPicked = (answer: string): boolean => /^[\s,"]*$/.test(labels.reduce((rest, label) => rest.replace(label, ''), answer));
  const notes = Object.values(recordOf(annotations)).map((note) => recordOf(note).notes);
  return [...Object.values(recordOf(answers)), ...notes].map(stringOf).filter((answer) => !isPicked(answer));
}
