import * as z from 'zod';
import { count } from '../base/text.ts';
import { KINDS, SCOPES, STATUSES } from '../lessons/lesson.ts';
import { checkCall } from '../memory/guards.ts';
import { CheckJson, LessonsJson, RecallJson } from '../memory/json/lessons.ts';
import { checkJson, recallJson } from '../memory/json/results.ts';
import { chooseLessons, describeMute, listLessons, recallLessons } from '../memory/lessons/read.ts';
import { SHELL_TOOL } from '../sessions/tool-use.ts';
import { shortenedToFit } from './fit.ts';
import { defineTool, type Note, notes, notesOf, redacted, words } from './tool.ts';

const MAX_INPUT = 200_000;

export const recall = defineTool({
  name: 'recall',
  title: 'Recall lessons for a task',
  description:
    'Get the few lessons of this project that bear on a task, best first. A candidate is a guess that nobody has confirmed.',
  writes: false,
  input: z.strictObject({ text: words("The task or the user's request, with the files and tools that it names.", MAX_INPUT) }),
  output: z.object({ results: RecallJson, notes }),
  async run(memory, { text }) {
    const found = RecallJson.parse(recallJson(await recallLessons(memory, text)));
    return listOf(found, found.length === 0 && 'No lesson bears on it. The lessons tool lists them all.');
  },
});

export const check = defineTool({
  name: 'check',
  title: 'Try a call against the guards',
  description:
    "See what this project's guards say about a shell command or an edit, before you make it. Nothing is run. On deny, do what the lesson says instead. On ask, ask the user first. No results means that no guard objects.",
  writes: false,
  input: z.strictObject({
    command: words('A line of shell or, with tool, the path that it acts on.', MAX_INPUT).min(1),
    tool: words('For a file: Edit, Write or Read.').default(SHELL_TOOL),
    content: words('The text that would be written.', MAX_INPUT).optional(),
  }),
  output: z.object({ results: CheckJson, notes }),
  async run(memory, { command, tool, content }) {
    const matches = await checkCall(memory, { tool, subject: command, content });
    const mutes = matches.map(({ lesson, muted }) => muted && `${lesson.id} matches, and is muted ${describeMute(muted)}.`);
    return listOf(CheckJson.parse(checkJson(matches)), ...mutes);
  },
});

export const lessons = defineTool({
  name: 'lessons',
  title: 'List lessons and candidates',
  description:
    "List the candidates that wait for a decision, and then this project's active lessons, with their guards and sources.",
  writes: false,
  input: z.strictObject({
    status: z.enum(STATUSES).optional().describe('Only this status. Without it, candidate and active.'),
    scope: z.enum(SCOPES).optional(),
    kind: z.enum(KINDS).optional(),
    stale: z.boolean().optional().describe('Only those that cite a file which has gone or changed.'),
    limit: z.int().min(1).max(50).default(20),
    offset: z.int().min(0).default(0).describe('How many to skip.'),
  }),
  output: z.object({ results: LessonsJson, total: z.number(), notes }),
  async run(memory, { limit, offset, ...choice }) {
    const all = chooseLessons(await listLessons(memory), choice);
    const results = shortenedToFit(LessonsJson.parse(all.slice(offset, offset + limit)).map(redacted));
    const next = offset + results.length;
    const more = next < all.length && `${count(all.length - next, 'more lesson')}: call lessons again with offset ${next}.`;
    return { results, total: all.length, notes: notesOf(more) };
  },
});

function listOf<T>(all: T[], ...said: Note[]): { results: T[]; notes: string[] } {
  const results = shortenedToFit(all.map(redacted));
  const left = all.length - results.length;
  return { results, notes: notesOf(left > 0 && `${count(left, 'more lesson')} did not fit.`, ...said) };
}
