import * as z from 'zod/mini';
import { GUARD_LISTS, type GuardList } from '../../lessons/guard.ts';
import { ACTIONS, KINDS, SCOPES, STATUSES } from '../../lessons/lesson.ts';
import { SPANS } from '../../recall/mutes.ts';
import { amount, flag, orNull, standing, text, texts } from './parts.ts';

const scope = z.enum(SCOPES);
const about = { id: text, text, status: z.enum(STATUSES), scope };
const some = z.optional(text);

const guard = z.object({
  ...(Object.fromEntries(GUARD_LISTS.map((key) => [key, z.optional(texts)])) as Record<
    GuardList,
    z.ZodMiniOptional<typeof texts>
  >),
  finish: z.optional(flag),
  new: z.optional(flag),
  action: z.optional(z.enum(ACTIONS)),
});

export const LessonJson = z.object({
  ...about,
  kind: z.enum(KINDS),
  target: orNull(text),
  keywords: texts,
  situations: texts,
  commands: texts,
  unless: texts,
  paths: texts,
  tools: texts,
  content: texts,
  errors: texts,
  cites: texts,
  supersedes: texts,
  action: z.enum(ACTIONS),
  guards: z.array(guard),
  examples: orNull(z.object({ stop: texts, pass: texts })),
  enforces: orNull(text),
  source: z.looseObject({ session: some, message: some, by: some, author: some, quote: some }),
  reason: some,
  created: some,
  reviewed: some,
  forgotten: some,
  was: z.optional(scope),
  memory: some,
  problems: texts,
  path: text,
});

const score = {
  helpful: amount,
  harmful: amount,
  score: amount,
  maturity: z.enum(['candidate', 'established', 'proven', 'deprecated']),
};
const scored = z.extend(LessonJson, { ...score, ...standing, stale: orNull(text) });

export const mute = z.object({ span: z.enum(SPANS), until: orNull(text), session: orNull(text) });

export const LessonsJson = z.array(z.extend(scored, { mutes: z.array(mute), timesMuted: amount }));
export const MuteJson = z.array(
  z.object({ id: text, text, changed: flag, muted: orNull(mute), usedUp: flag, timesMuted: amount }),
);
export const RatingJson = z.object({ id: text, ...score });
export const ReviewJson = z.array(
  z.extend(scored, {
    needs: z.optional(z.enum(['candidate', 'contradiction', 'duplicate', 'stale', 'narrowing'])),
    contradicts: texts,
    repeats: texts,
  }),
);

const backtest = {
  sessions: amount,
  calls: amount,
  fired: amount,
  failed: amount,
  stopped: amount,
  share: amount,
  tooBroad: flag,
  partial: flag,
  examples: z.array(
    z.object({ session: text, at: text, tool: text, subject: text, outcome: z.enum(['succeeded', 'failed', 'stopped']) }),
  ),
};

export const LessonBacktestJson = z.object({ id: text, ...backtest });

export const DecisionJson = z.extend(LessonJson, {
  changed: flag,
  inline: flag,
  superseded: texts,
  backtest: orNull(z.object(backtest)),
  commit: z.union([
    z.object({ state: z.literal('none') }),
    z.object({ state: z.literal('committed'), commit: text }),
    z.object({ state: z.literal('left'), reason: text, retried: flag }),
  ]),
  journal: orNull(text),
});

export const DecisionsJson = z.array(DecisionJson);

const place = { id: text, place: text, text };

export const EnforceJson = z.object({
  dryRun: flag,
  sessions: amount,
  guards: z.array(
    z.object({
      ...place,
      action: z.enum(ACTIONS),
      guards: z.array(guard),
      sentence: text,
      backtest: z.object(backtest),
      accepted: flag,
    }),
  ),
  outdated: z.array(z.object({ ...place, retired: flag })),
  words: z.array(z.object({ place: text, text, why: orNull(text) })),
  enforced: amount,
  passedOver: amount,
  files: z.array(z.object({ path: text, rules: amount, fault: orNull(text), note: orNull(text) })),
  model: z.object({ asked: amount, unasked: amount, why: orNull(text) }),
});

export const PublishJson = z.object({
  lessons: z.array(
    z.object({
      id: text,
      text,
      change: z.enum(['learn', 'edit', 'forget']),
      state: z.enum(['new', 'unchanged', 'conflict', 'yielded']),
      guard: orNull(text),
      quote: orNull(text),
    }),
  ),
  branch: orNull(text),
  base: orNull(text),
  commits: texts,
  pushed: flag,
  pullRequest: orNull(text),
  failures: texts,
});

export const CheckJson = z.array(
  z.object({ id: text, text, action: z.enum(ACTIONS), scope, trigger: text, details: texts, stale: orNull(text) }),
);
export const ChangesJson = z.array(
  z.object({
    id: text,
    text,
    action: z.enum(ACTIONS),
    level: z.enum(['error', 'warning', 'note']),
    path: orNull(text),
    line: orNull(amount),
    commit: orNull(text),
    details: texts,
  }),
);
export const RecallJson = z.array(
  z.object({ ...about, target: orNull(text), score: amount, because: texts, stale: orNull(text) }),
);
