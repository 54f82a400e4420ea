import * as z from 'zod/mini';
import { LessonJson } from './lessons.ts';
import { amount, flag, orNull, text, texts } from './parts.ts';

export const LearnedProjectJson = z.object({
  root: text,
  sessions: z.array(z.object({ session: text, transcript: z.optional(text), prompts: amount })),
  left: amount,
  skipped: amount,
  modelCalls: amount,
  notes: amount,
  candidates: z.array(LessonJson),
  deferred: amount,
  failures: texts,
});

/** A list with `--all-projects`. */
export const LearnJson = z.union([LearnedProjectJson, z.array(LearnedProjectJson)]);

const counts = {
  uses: amount,
  typed: amount,
  toolCalls: amount,
  failedCalls: amount,
  rejectedCalls: amount,
  followUps: amount,
  corrections: amount,
};
const verdict = z.object({
  outcome: text,
  adherence: text,
  frustration: text,
  quote: text,
  summary: text,
  helped: texts,
  failures: texts,
  missing: texts,
});

export const SkillJson = z.object({
  skill: z.object({
    name: text,
    scope: orNull(text),
    path: orNull(text),
    managed: flag,
    shownWhole: flag,
    others: z.array(z.object({ name: text, scope: text, path: text })),
  }),
  mode: text,
  searched: z.object({ sessions: amount, transcripts: amount }),
  counts: z.object({ sessions: amount, ...counts }),
  sessions: z.array(z.object({ session: text, at: text, ...counts, verdict: orNull(verdict) })),
  model: z.object({ name: orNull(text), calls: amount, cached: amount, planned: orNull(amount), failure: orNull(text) }),
  strengths: z.optional(texts),
  weaknesses: z.optional(texts),
  suggestions: z.optional(z.array(z.object({ change: text, why: text, impact: text, sessions: texts }))),
  gaps: z.optional(z.array(z.object({ situation: text, add: text, sessions: texts }))),
  improved: orNull(
    z.object({
      text,
      made: texts,
      refused: z.array(z.object({ why: text, because: text })),
      path: orNull(text),
      kept: flag,
      diff: text,
    }),
  ),
  applied: flag,
  backup: orNull(text),
});

export const KeywordsJson = z.object({
  lessons: z.array(z.object({ id: text, keywords: texts, situations: texts })),
  modelCalls: amount,
  left: amount,
  why: orNull(text),
});
