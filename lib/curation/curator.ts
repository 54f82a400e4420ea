import { clip, oneLine, unique } from '../base/text.ts';
import { fold } from '../base/tokens.ts';
import { type ContextFile, findTarget, isFileName } from '../context/files.ts';
import { type Kind, type Lesson, type LessonContent, type LessonSource, TRIGGER_LISTS } from '../lessons/lesson.ts';
import { keepingLines } from '../markdown/prose.ts';
import { redact } from '../redact/redact.ts';
import { idAmong } from './flags.ts';
import { failedGate } from './gates.ts';
import { contradicts, DUPLICATE, type Meaning, meaningOf, opposes, repeats, similarity } from './meaning.ts';
import { conflictReason, contradictsLine, linesOfContext, readLine, repeatsLine, type WrittenLine } from './written-lines.ts';

/** The lesson that a proposal repeats. */
export type Original = LessonContent & { id: string };

export type Verdict = { lesson: LessonContent } & (
  | { outcome: 'candidate'; id: string }
  | { outcome: 'known'; as: string; original?: Original; line?: WrittenLine }
  | { outcome: 'refused'; reason: string; forLackOfRoom?: true }
);

export interface Knowledge {
  lessons: Lesson[];
  files: ContextFile[];
  /** The lines of instruction files, and of the host's own memory. */
  written?: WrittenLine[];
  /** The similarity from which two texts count as one. */
  threshold?: number;
  /** When a session ended, as an ISO time. History is not read in order, and an old statement must not replace a later one. */
  endOf?: (session: string) => string | undefined;
}

type Known = Original & { meaning: Meaning };

export const MAX_WAITING = 50;
/** For each of a candidate's lists. */
export const MAX_PATTERNS = 12;
export const MAX_PATTERN_LENGTH = 200;
const QUOTA_PER_KIND = 5;
/** A rewording of something that was turned down stays out too. */
const LIKE_REJECTED = 0.7;
/** What two wordings of one statement have in common, at the least. */
export const ONE_STATEMENT = 0.25;

export const DEFAULT_TARGET: Record<Kind, string | undefined> = {
  rule: 'AGENTS.md',
  preference: 'USER.md',
  recipe: 'TOOLS.md',
  pitfall: 'MEMORY.md',
  decision: 'MEMORY.md',
  fact: 'MEMORY.md',
};

/** The one curator. Judges each proposal against the memory, and against the proposals before it. */
export function curate(
  proposals: LessonContent[],
  { lessons, files, written = [], endOf, threshold = DUPLICATE }: Knowledge,
): Verdict[] {
  if (proposals.length === 0) return [];
  const known: Known[] = lessons.map((lesson) => ({ ...lesson, meaning: meaningOf(lesson.text) }));
  const earlier = known.length;
  const lines = [...linesOfContext(files), ...written].map(readLine);

  return proposals.map((proposal): Verdict => {
    const refuse = (reason: string): Verdict => ({ outcome: 'refused', lesson: proposal, reason });
    if (proposal.target !== undefined && !isFileName(proposal.target)) return refuse('its target is not a context file');
    const lesson = tidy(proposal, files);
    const gate = failedGate(lesson);
    if (gate) return refuse(gate);

    const [id, meaning] = [idAmong(lesson.text, known), meaningOf(lesson.text)];
    // One statement read twice, by the model and by built-in extraction, can come out in other words.
    const isSame = (other: Known, index: number, least: number): boolean =>
      other.id === id ||
      repeats(meaning, other.meaning, threshold) ||
      (!opposes(meaning, other.meaning) &&
        similarity(meaning, other.meaning) >= (index < earlier && sameStatement(lesson, other) ? ONE_STATEMENT : least));
    // What was replaced or has expired can be said anew, but does not come back because its session is read again.
    const stands = ({ status, source }: Known): boolean =>
      status === 'archived' ? isSameMessage(source, lesson.source) : status !== 'rejected';
    const twin = known.find((other, index) => stands(other) && isSame(other, index, threshold));
    if (twin) return { outcome: 'known', lesson, as: twin.id, original: twin };
    const rejected = known.find((other, index) => other.status === 'rejected' && isSame(other, index, LIKE_REJECTED));
    if (rejected) return refuse(`it was rejected before, as ${rejected.id}`);
    const line = lines.find((other) => repeatsLine(meaning, other, threshold) && !contradictsLine(lesson, meaning, other));
    if (line) return { outcome: 'known', lesson, as: `a line of ${line.name}`, line };

    const waiting = known.filter(({ status }) => status === 'candidate');
    if (waiting.length >= MAX_WAITING) {
      const reason = `${MAX_WAITING} candidates are waiting; settle some with "clawlike review"`;
      return { outcome: 'refused', lesson: proposal, reason, forLackOfRoom: true };
    }
    const siblings = waiting.filter(
      ({ kind, source }) => kind === lesson.kind && source.session && source.session === lesson.source.session,
    );
    if (siblings.length >= QUOTA_PER_KIND)
      return refuse(`${QUOTA_PER_KIND} ${lesson.kind} candidates from its session are waiting`);

    const replaceable = known.filter(({ status }) => status === 'active' || status === 'candidate');
    const replaced = replaceable.filter((other) => lesson.supersedes.includes(other.id) || contradicts(meaning, other.meaning));
    const end = ({ session }: LessonSource): number => Date.parse((session && endOf?.(session)) ?? '');
    const later = replaced.find(({ source }) => end(source) > end(lesson.source));
    if (later) return refuse(`a later session says otherwise, in ${later.id}`);
    const opposed = lines.find((other) => contradictsLine(lesson, meaning, other));
    const reason = opposed ? conflictReason(opposed) : lesson.reason;
    known.push({ ...lesson, id, status: 'candidate', meaning });
    return {
      outcome: 'candidate',
      id,
      lesson: { ...lesson, reason, status: 'candidate', supersedes: replaced.map((other) => other.id) },
    };
  });
}

/** The active lessons and candidates that `text` contradicts. */
export function contradictedBy(text: string, lessons: Lesson[]): Lesson[] {
  const meaning = meaningOf(text);
  return lessons.filter(
    (lesson) => (lesson.status === 'active' || lesson.status === 'candidate') && contradicts(meaning, meaningOf(lesson.text)),
  );
}

/** A message's id is known only while the cache is, and a fork carries it into another session. */
export function isSameMessage(one: LessonSource, other: LessonSource): boolean {
  if (one.message && other.message) return one.message === other.message;
  return one.session !== undefined && one.session === other.session && one.quote === other.quote;
}

function tidy(proposal: LessonContent, files: ContextFile[]): LessonContent {
  const list = (items: string[]): string[] =>
    unique(items.map(oneLine).filter((item) => item !== '' && item.length <= MAX_PATTERN_LENGTH && redact(item) === item)).slice(
      0,
      MAX_PATTERNS,
    );
  const names = files.map(({ name }) => name);
  const { target, kind, reason } = proposal;
  return {
    ...proposal,
    ...Object.fromEntries(
      (['keywords', 'situations', 'cites', ...TRIGGER_LISTS] as const).map((name) => [name, list(proposal[name])]),
    ),
    guards: proposal.guards.filter((guard) => !holdsSecret(guard)),
    examples: holdsSecret(proposal.examples) ? undefined : proposal.examples,
    text: keepingLines(proposal.text),
    target: target && (findTarget(names, target) ?? findTarget(names, DEFAULT_TARGET[kind] ?? '')),
    reason: reason && clip(oneLine(redact(reason)), 240),
  };
}

const holdsSecret = (lists: object = {}): boolean =>
  Object.values(lists)
    .flat()
    .some((item) => typeof item === 'string' && redact(item) !== item);

function sameStatement({ source }: LessonContent, other: Known): boolean {
  const [quote, otherQuote] = [fold(source.quote ?? ''), fold(other.source.quote ?? '')];
  return quote !== '' && otherQuote !== '' && (quote.includes(otherQuote) || otherQuote.includes(quote));
}
