import * as z from 'zod/mini';
import { EnforceJson, mute } from './lessons.ts';
import { amount, flag, orNull, text, texts } from './parts.ts';

const wiring = orNull(
  z.object({ state: z.enum(['done', 'already', 'no-claude', 'failed']), commands: texts, error: z.optional(text) }),
);

const agents = z.array(
  z.object({
    agent: text,
    state: z.enum(['done', 'already', 'planned', 'failed']),
    files: texts,
    steps: texts,
    error: z.optional(text),
  }),
);

export const InitJson = z.object({
  root: text,
  created: texts,
  vendored: flag,
  host: wiring,
  agents,
  history: z.object({ sessions: amount, modelCalls: amount }),
  toCommit: texts,
  /** What `--yes` does, or in a dry run would do. */
  steps: z.array(z.object({ name: text, does: text, stores: text, modelCalls: amount, command: text })),
  learned: orNull(z.object({ sessions: amount, candidates: amount, failures: texts })),
  rules: orNull(EnforceJson),
});

export const UninstallJson = z.object({
  root: text,
  host: wiring,
  agents,
  kept: texts,
  left: z.array(z.object({ path: text, holds: text, remove: z.optional(text) })),
});

export const SettingJson = z.object({ key: text, value: z.unknown(), origin: text, about: text });
export const SettingChangeJson = z.object({ key: text, value: z.unknown(), file: text });

const logged = z.array(z.object({ at: text, level: z.enum(['info', 'error']), area: text, message: text }));

const model = z.object({ provider: text, model: orNull(text), pausedUntil: orNull(text), pausedBecause: orNull(text) });

export const StatusJson = z.object({
  root: text,
  enabled: flag,
  needs: z.array(z.object({ name: text, problem: text, command: orNull(text) })),
  files: z.array(z.object({ name: text, path: text, contract: text, tokens: amount })),
  envelope: z.object({ tokens: amount, maxTokens: amount, parts: amount }),
  lessons: z.object({ active: amount, candidates: amount }),
  candidates: z.array(z.object({ id: text, text, target: z.optional(text) })),
  muted: z.array(z.extend(mute, { id: text, text })),
  sessions: amount,
  autoMemory: z.object({ on: flag, folder: text, files: amount, newNotes: amount }),
  model,
  otherModels: z.array(model),
  budget: z.object({ used: amount, limit: amount }),
  queue: z.object({ jobs: amount, workerRunning: flag }),
  git: orNull(
    z.object({
      branch: orNull(text),
      obstacle: orNull(text),
      sessions: text,
      lessons: text,
      sessionsOnRef: amount,
      owedCommits: amount,
      uncommitted: texts,
      unpublished: amount,
      inReview: amount,
      conflicts: amount,
    }),
  ),
  sharing: orNull(
    z.object({
      remote: orNull(text),
      branch: orNull(text),
      lastPush: orNull(text),
      unpushed: flag,
      teammatesSessions: amount,
      trouble: texts,
    }),
  ),
  team: orNull(
    z.object({
      reading: z.enum(['background', 'on-fetch', 'off']),
      remote: orNull(text),
      sessions: amount,
      lastFetch: orNull(text),
      paused: orNull(text),
    }),
  ),
  activity: logged,
  errors: logged,
  warnings: texts,
});

export const DoctorJson = z.object({
  ok: flag,
  checks: z.array(
    z.object({
      name: text,
      state: z.enum(['ok', 'skipped', 'warning', 'fault']),
      detail: text,
      findings: z.array(z.object({ level: z.enum(['warning', 'fault']), problem: text, remedy: text, fix: orNull(text) })),
    }),
  ),
  fixes: z.array(z.object({ does: text, state: z.enum(['done', 'planned', 'failed']), error: z.optional(text) })),
});
