import { pastTotal } from '../base/group.ts';
import { count } from '../base/text.ts';
import { MEGABYTE } from '../base/units.ts';

// Limits on all of a project's lessons together, so that a repository cannot make a hook time out, which lets a call through.
// The costliest go first. The user's own lessons do not count, and are never left out.

export const MAX_FILE_BYTES = MEGABYTE;
export const MAX_TOTAL_BYTES = 16 * MEGABYTE;
const MAX_FILES = 20_000;
const MAX_PATTERNS = 100_000;
const MAX_STEPS = 200_000;

interface Sized {
  path: string;
  size: number;
}

interface Costed {
  path: string;
  patterns: number;
  steps: number;
}

/** What is left out, by path. The costliest has the reason, for all of them. */
export type LeftOut = Map<string, string[]>;

/** The caches are JSON, in which a control character takes six times the room. */
export const isBinary = (text: string): boolean => text.length > 4_000 && JSON.stringify(text).length > 2 * text.length;

export function pastFileLimits(files: Sized[]): LeftOut {
  // One that is too large by itself is refused by name, and is never read.
  const readable = files.filter(({ size }) => size <= MAX_FILE_BYTES);
  const tooMany = readable.length > MAX_FILES ? readable.toSorted((a, b) => a.size - b.size).slice(MAX_FILES) : [];
  const tooLarge = pastTotal(readable, ({ size }) => size, MAX_TOTAL_BYTES);
  return tooMany.length > tooLarge.length
    ? leftOut(tooMany, count(MAX_FILES, 'file'))
    : leftOut(tooLarge, `${MAX_TOTAL_BYTES / MEGABYTE} MB`);
}

export function pastPatternLimits(lessons: Costed[]): LeftOut {
  return new Map([
    ...leftOut(
      pastTotal(lessons, ({ patterns }) => patterns, MAX_PATTERNS),
      count(MAX_PATTERNS, 'pattern'),
    ),
    ...leftOut(
      pastTotal(lessons, ({ steps }) => steps, MAX_STEPS),
      `${count(MAX_STEPS, 'step')} of regular expressions`,
    ),
  ]);
}

function leftOut(lessons: { path: string }[], limit: string): LeftOut {
  const others = lessons.length > 1 ? `, nor ${count(lessons.length - 1, 'other lesson')}` : '';
  const problem = `it is not used${others}, as the project's lessons are over ${limit} together; "clawlike lessons --status disabled" lists them, to shorten or delete`;
  return new Map(lessons.map(({ path }, index) => [path, index === lessons.length - 1 ? [problem] : []]));
}
