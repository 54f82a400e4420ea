import * as z from 'zod/mini';
import { KINDS, SCOPES } from '../../lessons/lesson.ts';
import { amount, flag, orNull, text, texts } from './parts.ts';

export const ImportedSourceJson = z.object({
  path: text,
  format: orNull(text),
  fault: orNull(text),
  file: orNull(z.object({ path: text, outcome: z.enum(['new', 'updated', 'same', 'kept']), tokens: amount })),
  lessons: z.array(
    z.object({
      outcome: z.enum(['candidate', 'known', 'refused', 'deferred']),
      id: orNull(text),
      text,
      kind: z.enum(KINDS),
      target: orNull(text),
      paths: texts,
      commands: texts,
      content: texts,
      action: text,
      reason: orNull(text),
    }),
  ),
  notes: texts,
});

const restored = z.object({
  type: z.enum(['lesson', 'context', 'imported', 'session']),
  name: text,
  scope: z.optional(z.enum(SCOPES)),
  stops: z.optional(flag),
  path: text,
  outcome: z.enum(['new', 'same', 'kept']),
  reason: z.optional(text),
});

/** Of rule files, or of a backup. */
export const ImportJson = z.union([
  z.object({ imported: flag, sources: z.array(ImportedSourceJson) }),
  z.object({ imported: flag, files: z.array(restored), ratings: amount }),
]);

export const ExportJson = z.array(
  z.object({
    path: text,
    shared: flag,
    lessons: texts,
    withheld: texts,
    loadedTwice: texts,
    changes: z.array(z.object({ path: text, change: z.enum(['create', 'update', 'remove']), lines: texts })),
  }),
);
