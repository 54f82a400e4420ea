import { clip, oneLine } from '../base/text.ts';
import { KEY_LINE } from '../lessons/journal/format.ts';
import type { Lesson, LessonContent } from '../lessons/lesson.ts';

export type Verb = 'Propose' | 'Learn' | 'Edit' | 'Reject' | 'Forget';

export function commitMessage(verb: Verb, id: string, lesson: LessonContent, decidedBy?: string): string {
  const { session, author, quote } = lesson.source;
  const text = inert(lesson.text);
  const subject = clip(`${verb}: ${text}`, 72);
  const trailers = [
    ['Lesson', id],
    ['Session', session],
    ['Taught-by', author],
    ['Decided-by', decidedBy === author && verb === 'Learn' ? undefined : decidedBy],
    ...lesson.supersedes.map((old) => ['Supersedes', old]),
  ];
  const paragraphs = [
    subject,
    subject.endsWith(text) ? '' : `> ${clip(text, 1_000)}`,
    quote ? `In their words: "${clip(inert(quote), 600)}"` : '',
    trailers.flatMap(([name, value]) => (value ? `${name}: ${inert(value)}` : [])).join('\n'),
  ];
  return `${paragraphs.filter(Boolean).join('\n\n')}\n`;
}

/** For a change to the pending lines alone. Nobody has agreed to publish a quote, or anything of a personal lesson. */
export function pendingMessage(verb: 'Propose' | 'Reject' | 'Settle', lesson: Lesson, decidedBy?: string): string {
  if (verb === 'Settle' || lesson.kind === 'preference' || lesson.text === '') return 'Update the pending lessons\n';
  return commitMessage(verb, lesson.id, withoutQuote(lesson), decidedBy);
}

export const withoutQuote = <T extends LessonContent>(lesson: T): T => ({
  ...lesson,
  source: { ...lesson.source, quote: undefined },
});

/** On one line, a text cannot forge a trailer. Forges also act on "[skip ci]" and "fixes #1". */
export function inert(text: string): string {
  return oneLine(text)
    .replace(KEY_LINE, 'Decision $1')
    .replace(/\[((?:skip|no)[ -](?:ci|actions)|(?:ci|actions)[ -]skip)\]/gi, '($1)')
    .replace(/\b((?:clos|fix|resolv)\w{0,3}:? [\w./-]*#)(?=\d)/gi, '$1 ');
}
