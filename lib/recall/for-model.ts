import { clip, oneLine, shellWord, unique } from '../base/text.ts';
import type { GuardMatch } from '../guards/find-guards.ts';
import { STOPPED } from '../guards/history/replay.ts';
import type { Lesson } from '../lessons/lesson.ts';
import type { Staleness } from '../lessons/stale.ts';
import { inertText, withNote } from '../markdown/prose.ts';

/** How many lessons a tool call is given at a time. */
export const AT_A_TIME = 3;
const MAX_TEXT = 1_200;
const MAX_NAMED = 10;

export const lessonBullet = (lesson: Lesson, stale: Staleness, length?: number): string =>
  `- ${lessonSentence(lesson, stale, length)}`;

export function lessonSentence(lesson: Lesson, stale: Staleness, length: number = MAX_TEXT): string {
  const notes = [
    `lesson ${oneLine(lesson.id)}`,
    lesson.status === 'candidate' && 'unconfirmed',
    Object.hasOwn(stale, lesson.id) && `possibly stale: ${oneLine(stale[lesson.id] ?? '')}`,
    lesson.text.length > length && `cut short; the rest is in ${lesson.blob ? `git show ${lesson.blob}` : lesson.path}`,
  ];
  return inertText(withNote(clip(lesson.text, length), `(${notes.filter(Boolean).join('; ')})`));
}

export function recalledMemory(lead: string, lines: string[]): string {
  return `<recalled-memory>\n${lead}\n${lines.join('\n')}\n</recalled-memory>`;
}

/**
 * Hosts fold a denial to its first line, so that holds the lesson. `all` are the guards that deny the call, shown or not.
 * `folder` is that of their memory, if it is not the session's.
 */
export function denialReason(hits: GuardMatch[], stale: Staleness, all: GuardMatch[], folder?: string): string {
  const [first, ...others] = hits;
  if (!first) return STOPPED;
  const ids = all.slice(0, MAX_NAMED).map(({ lesson }) => shellWord(oneLine(lesson.id)));
  const clawlike = folder ? `cd ${shellWord(folder)} && clawlike` : 'clawlike';
  // The flag replaces the whole list.
  const exceptions = [...(first.entry?.unless ?? []), 'PATTERN']
    .map((pattern) => `--unless ${shellWord(oneLine(pattern))}`)
    .join(' ');
  const advice =
    first.details.length > 0
      ? 'Put that right, and then make the call again.'
      : 'Do what the lesson says instead, and do not retry it in another spelling.';
  return [
    `${STOPPED} ${withDetails(first, stale)}`,
    ...others.map((hit) => `- ${withDetails(hit, stale)}`),
    `This call matches ${triggersOf(hits)}. ${advice}`,
    'If the user wants this call all the same, run one of these, which they are asked to confirm:',
    inertText(`- allow it once: ${clawlike} mute ${ids.join(' ')} --for once (a command can follow, after &&)`),
    inertText(`- narrow the guard: ${clawlike} edit ${ids[0]} ${clip(exceptions, MAX_TEXT)}`),
    inertText(`- make it ask: ${clawlike} edit ${ids[0]} --action ask`),
  ].join('\n');
}

const withDetails = ({ lesson, details }: GuardMatch, stale: Staleness): string =>
  [lessonSentence(lesson, stale), ...details.map((detail) => inertText(clip(detail, MAX_TEXT)))].join(' ');

export function unfinishedText(hits: GuardMatch[], stale: Staleness): string {
  return [
    "Before you finish, the project's memory asks for this:",
    ...hits.map((hit) => `- ${withDetails(hit, stale)}`),
    'If it does not apply to this change, say why in a line.',
  ].join('\n');
}

export function askReason(hits: GuardMatch[], stale: Staleness): string {
  return [
    `Project memory asks before ${triggersOf(hits)}:`,
    ...hits.map((hit) => `- ${withDetails(hit, stale)}`),
    'Unless this is an exception, decline and do what the lesson says instead.',
  ].join('\n');
}

export function warningText(hits: GuardMatch[], stale: Staleness): string {
  const lead = `This call matches ${triggersOf(hits)}. Check what it did against the project's memory:`;
  return recalledMemory(
    lead,
    hits.map((hit) => `- ${withDetails(hit, stale)}`),
  );
}

export function knownErrorText(hits: GuardMatch[], stale: Staleness): string {
  return recalledMemory(
    'This failure has been seen here before:',
    hits.map(({ lesson }) => lessonBullet(lesson, stale)),
  );
}

function triggersOf(hits: GuardMatch[]): string {
  return inertText(unique(hits.map(({ trigger }) => `\`${clip(oneLine(trigger), 100)}\``)).join(' and '));
}
