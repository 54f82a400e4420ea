import * as z from 'zod/mini';
import { amount, flag, orNull, text, texts } from './parts.ts';

export const SyncJson = z.object({
  jobs: amount,
  failures: texts,
  deferred: amount,
  restored: texts,
  committed: texts,
  waiting: orNull(text),
  pushed: flag,
  received: amount,
  notFetched: orNull(text),
});

const old = { session: text, ended: text, bytes: amount };

export const CleanJson = z.object({
  cleaned: flag,
  before: text,
  removed: z.array(z.object({ ...old, inGit: flag })),
  kept: z.array(z.object({ ...old, reason: z.enum(['cited', 'running', 'tracked', 'symlink', 'only-copy']) })),
  leftovers: z.array(z.object({ path: text, bytes: amount })),
});

export const PurgeJson = z.union([
  z.object({ session: text, purged: z.literal(false) }),
  z.object({
    session: text,
    purged: z.literal(true),
    onBranch: flag,
    uncommitted: z.optional(text),
    refs: texts,
    shared: flag,
    objectsLeft: amount,
    lessons: texts,
    remote: z.enum(['replaced', 'waiting', 'untouched']),
  }),
]);

export const RedactJson = z.object({
  redacted: flag,
  sessions: z.array(z.object({ session: text, files: texts, versions: amount, lines: texts })),
  lessons: texts,
  skipped: texts,
  refs: z.optional(texts),
  tracked: z.optional(texts),
  objectsLeft: z.optional(amount),
  remote: z.optional(z.enum(['replaced', 'waiting', 'untouched'])),
});
