import * as z from 'zod/mini';
import { failure } from '../../base/errors.ts';
import { isRecord, parseJson } from '../../base/json.ts';
import { SCOPES } from '../../lessons/lesson.ts';

export const BACKUP_FORMAT = 1;
export const BACKUP_TYPE = 'clawlike-backup';

/** One visible name in a folder, so that nothing in a backup can lead out of where it belongs. */
const fileName = z.string().check(
  z.regex(/^[^\p{Cc}\p{Cs}/\\.][^\p{Cc}\p{Cs}/\\]*$/u, 'is not a plain file name'),
  z.refine((name) => Buffer.byteLength(name) <= 240, 'is too long for a file name'),
);

export const BackedUpLesson = z.object({ id: fileName, scope: z.enum(SCOPES), markdown: z.string() });
export const BackedUpFile = z.object({ name: fileName.check(z.regex(/\.md$/i, 'does not end in .md')), markdown: z.string() });
export const BackedUpSession = z.object({
  id: z.string().check(z.regex(/^\w[\w.-]{0,150}$/, 'is not a session id')),
  markdown: z.string(),
});
export const BackedUpRating = z.object({
  lesson: z.string(),
  occasion: z.string(),
  verdict: z.enum(['helpful', 'harmful']),
  at: z.number(),
});

/** It has no place for a setting: a backup must not choose what is spent, sent or published. */
const Backup = z.object({
  lessons: z._default(z.array(BackedUpLesson), []),
  context: z._default(z.array(BackedUpFile), []),
  imported: z._default(z.array(BackedUpFile), []),
  ratings: z._default(z.array(BackedUpRating), []),
  sessions: z._default(z.array(BackedUpSession), []),
});
export type Backup = z.infer<typeof Backup>;

/** All of it is checked before any of it is used. */
export function parseBackup(text: string): Backup {
  const value = parseJson(text);
  if (value === undefined) {
    throw failure(
      text.slice(0, 200).includes(BACKUP_TYPE)
        ? 'the backup is cut short or damaged. Make it again with "clawlike export --json"'
        : 'it is neither markdown nor a backup. For a transcript, use "clawlike learn"',
    );
  }
  if (!isRecord(value) || value.type !== BACKUP_TYPE)
    throw failure(
      'it is JSON, but not a backup. "clawlike export --json" makes one, "clawlike learn" reads transcripts, and another tool\'s store must be exported as markdown',
    );
  if (Number(value.format) > BACKUP_FORMAT)
    throw failure(`it has format ${Number(value.format)}, and this clawlike reads ${BACKUP_FORMAT}. Update clawlike`);
  const result = Backup.safeParse(value);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  const fault = issue?.message === 'Invalid input' ? 'is missing or has the wrong form' : issue?.message;
  throw failure(`its ${issue?.path.join('.')} ${fault}. Fix or remove that entry`);
}
