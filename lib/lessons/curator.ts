import { redact } from '../base/redact.ts';
import { clip, oneLine, unique } from '../base/text.ts';
import { fold } from '../base/tokens.ts';
import { type ContextFile, findTarget, isFileName, visibleLines } from '../context/files.ts';
import { failedGate } from './gates.ts';
import { type Kind, type Lesson, type LessonContent, lessonId, TRIGGER_LISTS } from './lesson.ts';
import { contradicts, DUPLICATE, type Meaning, meaningOf, repeats, similarity } from './meaning.ts';

export type Verdict = { lesson: LessonContent } & (
  | { outcome: 'candidate'; id: string }
  | { outcome: 'known'; as: string; original?: Pick<Lesson, 'id' | 'source'> }
  | { outcome: 'refused'; reason: string }
);

export interface Memory {
  lessons: Lesson[];
  files: ContextFile[];
}

type Known = Pick<Lesson, 'id' | 'status' | 'kind' | 'source'> & { meaning: Meaning };

export const MAX_WAITING = 50;
const QUOTA_PER_KIND = 5;
/** A rewording of something that was turned down stays out too. */
const LIKE_REJECTED = 0.7;

export const DEFAULT_TARGET: Record<Kind, string | undefined> = {
  rule: 'AGENTS.md',
  preference: 'USER.md',
  recipe: 'TOOLS.md',
  pitfall: 'MEMORY.md',
  decision: 'MEMORY.md',
  fact: 'MEMORY.md',
};

/** The one curator. Judges each proposal against the memory, and against the proposals before it. */
export function curate(proposals: LessonContent[], { lessons, files }: Memory): Verdict[] {
  if (proposals.length === 0) return [];
  const known: Known[] = lessons.map((lesson) => ({ ...lesson, meaning: meaningOf(lesson.text) }));
  const earlier = known.length;
  const lines = files.flatMap((file) => visibleLines(file).map((line) => ({ name: file.name, meaning: meaningOf(line) })));

  return proposals.map((proposal): Verdict => {
    const refuse = (reason: string): Verdict => ({ outcome: 'refused', lesson: proposal, reason });
    if (proposal.target !== undefined && !isFileName(proposal.target)) return refuse('its target is not a context file');
    const lesson = tidy(proposal, files);
    const gate = failedGate(lesson);
    if (gate) return refuse(gate);

    const [id, meaning] = [lessonId(lesson.text), meaningOf(lesson.text)];
    // One statement read twice, by the model and by built-in extraction, can come out in other words.
    const isSame = (other: Known, index: number, threshold: number): boolean =>
      other.id === id ||
      repeats(meaning, other.meaning) ||
      (!contradicts(meaning, other.meaning) &&
        similarity(meaning, other.meaning) >= (index < earlier && sameStatement(lesson, other) ? 0.25 : threshold));
    const twin = known.find(
      (other, index) => other.status !== 'rejected' && other.status !== 'archived' && isSame(other, index, DUPLICATE),
    );
    if (twin) return { outcome: 'known', lesson, as: twin.id, original: twin };
    const rejected = known.find((other, index) => other.status === 'rejected' && isSame(other, index, LIKE_REJECTED));
    if (rejected) return refuse(`it was rejected before, as ${rejected.id}`);
    const line = lines.find((other) => repeats(meaning, other.meaning));
    if (line) return { outcome: 'known', lesson, as: `a line of ${line.name}` };

    const waiting = known.filter(({ status }) => status === 'candidate');
    if (waiting.length >= MAX_WAITING)
      return refuse(`${MAX_WAITING} candidates are waiting; settle some with "clawlike lessons"`);
    const siblings = waiting.filter(
      ({ kind, source }) => kind === lesson.kind && source.session && source.session === lesson.source.session,
    );
    if (siblings.length >= QUOTA_PER_KIND)
      return refuse(`${QUOTA_PER_KIND} ${lesson.kind} candidates from its session are waiting`);

    const replaceable = known.filter(({ status }) => status === 'active' || status === 'candidate');
    const replaced = replaceable.filter((other) => lesson.supersedes.includes(other.id) || contradicts(meaning, other.meaning));
    known.push({ ...lesson, id, status: 'candidate', meaning });
    return {
      outcome: 'candidate',
      id,
      lesson: { ...lesson, status: 'candidate', supersedes: replaced.map((other) => other.id) },
    };
  });
}

/** The active lessons that `text` contradicts. */
export function contradictedBy(text: string, lessons: Lesson[]): Lesson[] {
  const meaning = meaningOf(text);
  return lessons.filter((lesson) => lesson.status === 'active' && contradicts(meaning, meaningOf(lesson.text)));
}

function tidy(proposal: LessonContent, files: ContextFile[]): LessonContent {
  const list = (items: string[]): string[] =>
    unique(items.map(oneLine).filter((item) => item !== '' && item.length <= 200 && redact(item) === item)).slice(0, 12);
  const names = files.map(({ name }) => name);
  const { target, kind, reason } = proposal;
  return {
    ...proposal,
    ...Object.fromEntries((['keywords', 'cites', ...TRIGGER_LISTS] as const).map((name) => [name, list(proposal[name])])),
    text: oneLine(proposal.text),
    target: target && (findTarget(names, target) ?? findTarget(names, DEFAULT_TARGET[kind] ?? '')),
    reason: reason && clip(oneLine(redact(reason)), 240),
  };
}

function sameStatement({ source }: LessonContent, other: Known): boolean {
  const [quote, otherQuote] = [fold(source.quote ?? ''), fold(other.source.quote ?? '')];
  return quote !== '' && otherQuote !== '' && (quote.includes(otherQuote) || otherQuote.includes(quote));
}
