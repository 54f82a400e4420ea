import { clip, oneLine, shellWord, unique } from '../base/text.ts';
import type { GuardMatch } from '../guards/find-guards.ts';
import { STOPPED } from '../guards/replay.ts';
import type { Lesson } from '../lessons/lesson.ts';
import type { Staleness } from '../lessons/stale.ts';
import { inertText } from '../markdown/prose.ts';

/** How many lessons a tool call is given at a time. */
export const AT_A_TIME = 3;
const MAX_TEXT = 1_200;

export function lessonBullet(lesson: Lesson, stale: Staleness, length: number = MAX_TEXT): string {
  const notes = [
    `lesson ${oneLine(lesson.id)}`,
    lesson.status === 'candidate' && 'unconfirmed',
    Object.hasOwn(stale, lesson.id) && `possibly stale: ${oneLine(stale[lesson.id] ?? '')}`,
    lesson.text.length > length && `cut short; the rest is in ${lesson.path}`,
  ];
  return inertText(`- ${clip(lesson.text, length)} (${notes.filter(Boolean).join('; ')})`);
}

export function recalledMemory(lead: string, lines: string[]): string {
  return `<recalled-memory>\n${lead}\n${lines.join('\n')}\n</recalled-memory>`;
}

export function denialReason(hits: GuardMatch[], stale: Staleness): string {
  return [
    `${STOPPED} This call matches ${triggersOf(hits)}:`,
    ...hits.map(({ lesson }) => lessonBullet(lesson, stale)),
    'Instead, do what the lesson says, and do not retry this call in another spelling.',
    `If the lesson does not fit here, ask the user, who can switch it off with: clawlike edit ${shellWord(hits[0]?.lesson.id ?? '')} --status disabled`,
  ].join('\n');
}

export function askReason(hits: GuardMatch[], stale: Staleness): string {
  return [
    `Project memory asks before ${triggersOf(hits)}:`,
    ...hits.map(({ lesson }) => lessonBullet(lesson, stale)),
    'Unless this is an exception, decline and do what the lesson says instead.',
  ].join('\n');
}

export function warningText(hits: GuardMatch[], stale: Staleness): string {
  const lead = `This call matches ${triggersOf(hits)}. Check what it did against the project's memory:`;
  return recalledMemory(
    lead,
    hits.map(({ lesson }) => lessonBullet(lesson, stale)),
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
