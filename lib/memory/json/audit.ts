import * as z from 'zod/mini';
import { SCOPES } from '../../lessons/lesson.ts';
import { amount, flag, orNull, standing, text, texts } from './parts.ts';

const known = orNull(text);

export const LogJson = z.array(
  z.object({
    at: text,
    event: z.enum(['proposed', 'accepted', 'rejected', 'edited', 'superseded', 'forgotten']),
    id: known,
    text,
    teacher: known,
    file: text,
    target: known,
    scope: z.enum(SCOPES),
    commit: known,
    session: known,
    agent: known,
    quote: known,
    added: texts,
    removed: texts,
    published: standing.published,
    from: standing.from,
  }),
);

export const WhyJson = z.array(
  z.union([
    z.object({
      type: z.enum(['lesson', 'line']),
      id: known,
      text,
      file: text,
      teacher: known,
      at: text,
      commit: known,
      quote: known,
      session: known,
      agent: known,
      sessionPath: known,
      turns: z.array(z.object({ role: z.enum(['user', 'assistant']), at: text, text })),
      events: LogJson,
      ...standing,
    }),
    z.object({
      type: z.literal('session'),
      session: text,
      path: text,
      started: text,
      agent: text,
      author: known,
      branch: known,
      summary: text,
      how: text,
    }),
  ]),
);

const tally = z.object({ sessions: amount, tried: amount, happened: amount });

export const StatsJson = z.object({
  since: known,
  sessions: z.object({ total: amount, teammates: amount, forksMerged: amount }),
  lessons: z.object({ learned: amount, active: amount, candidates: amount, rejected: amount }),
  guards: z.object({ fired: amount, obeyed: amount, overridden: amount, evaded: amount, unknown: amount }),
  agents: z.array(
    z.object({ agent: text, sessions: amount, learned: amount, fired: amount, obeyed: amount, overridden: amount }),
  ),
  recall: z.object({ prompts: amount, errors: amount }),
  feedback: z.object({ helpful: amount, harmful: amount, repeated: amount }),
  recurrence: z.array(z.object({ id: text, text, before: tally, after: tally, comparable: flag })),
  notReplayed: texts,
  neverFired: z.array(z.object({ id: text, text, sessions: amount })),
  injected: z.object({ tokens: amount, sessions: amount }),
  model: z.object({
    calls: amount,
    failed: amount,
    byPurpose: z.record(text, amount),
    inputTokens: amount,
    outputTokens: amount,
    costUsd: orNull(amount),
    callsWithCost: amount,
  }),
  weeks: z.array(
    z.object({
      week: text,
      sessions: amount,
      learned: amount,
      guardsFired: amount,
      recalled: amount,
      injected: amount,
      modelCalls: amount,
    }),
  ),
});
