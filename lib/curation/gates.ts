import type { LessonContent } from '../lessons/lesson.ts';
import { REDACTED, redact } from '../redact/redact.ts';
import { meaningOf } from './meaning.ts';

export const MAX_CANDIDATE_LENGTH = 600;

const PLATITUDES = new Set(
  `good best better clean care careful proper properli correct correctli right well nice great qualiti practic code write thing
  stuff work think tri help import appropri need follow keep mind attent pay mistak bug error handl check doubl again like way
  fix much more less thorough thoroughli readabl maintain simpl`.split(/\s+/),
);

const GATES: [reason: string, fails: (text: string) => boolean][] = [
  ['it holds a secret', (text) => text.includes(REDACTED) || redact(text) !== text],
  [`it is over ${MAX_CANDIDATE_LENGTH} characters`, (text) => text.length > MAX_CANDIDATE_LENGTH],
  [
    'it names a path on one machine',
    (text) =>
      /(?:^|[\s"'`(=])(?:\/(?:Users|home|root|tmp|private|var|mnt|Volumes|workspaces?|opt|srv|etc|nix|Library|Applications|usr(?!\/bin\/env))\/[\w.]|[A-Z]:\\\w)/.test(
        text,
      ),
  ],
  [
    'it names a commit or another one-off id',
    (text) => /(?<![\w#-])(?!ed25519)(?=[a-f]*\d)(?=\d*[a-f])[\da-f]{7,40}(?!\w)/.test(text),
  ],
  [
    'it is about one moment',
    (text) =>
      /\b(?:for now|right now|for today|this time|just this once|(?:in|for|on) this (?:session|task|conversation|chat|PR|branch|case)|(?:on|at) line \d+|(?:PR|issue) #?\d+|\w+\.(?:[cm]?[jt]sx?|py|go|rs|rb|java|c|cpp|cs|php):\d+)\b/i.test(
        text,
      ),
  ],
  ['it is too vague to act on', isVague],
];

/** Why a proposal is not worth a person's attention, if it is not. */
export function failedGate(lesson: LessonContent): string | undefined {
  return GATES.find(([, fails]) => fails(lesson.text))?.[0];
}

function isVague(text: string): boolean {
  // Code is specific, even where it is spelled like a stop word, as `any` is.
  if (/`[^`]+`/.test(text)) return false;
  const meaning = meaningOf(text);
  return [...meaning.for, ...meaning.against].every((term) => PLATITUDES.has(term));
}
