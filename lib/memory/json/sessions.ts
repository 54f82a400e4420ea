import * as z from 'zod/mini';
import { amount, orNull, text, texts } from './parts.ts';

const some = z.optional(text);
const ifSo = z.optional(z.literal(true));

export const SearchJson = z.array(
  z.object({
    session: text,
    path: text,
    line: amount,
    score: amount,
    excerpt: text,
    highlights: z.array(z.tuple([amount, amount])),
    role: text,
    turn: z.optional(amount),
    mark: z.optional(z.enum(['rewound', 'scripted', 'report', 'message'])),
    current: ifSo,
    date: text,
    agent: text,
    author: some,
    branch: some,
    summary: text,
  }),
);

export const LinesJson = z.array(
  z.object({
    session: text,
    path: text,
    line: amount,
    score: amount,
    excerpt: text,
    before: z.optional(texts),
    after: z.optional(texts),
  }),
);

export const ShowJson = z.object({
  session: text,
  path: text,
  started: some,
  agent: text,
  author: some,
  branch: some,
  files: texts,
  commits: texts,
  preamble: some,
  summary: text,
  turnCount: amount,
  turns: z.array(z.object({ turn: amount, role: z.enum(['user', 'assistant']), at: text, text, rewound: ifSo, scripted: ifSo })),
});

export const RecapJson = z.array(
  z.object({
    session: text,
    path: text,
    ended: text,
    branch: orNull(text),
    author: orNull(text),
    summary: text,
    threads: texts,
    scripted: ifSo,
  }),
);
