import { fingerprint } from '../base/text.ts';
import { lessonId } from '../lessons/lesson.ts';

// Words are compared whatever their case, but `git branch -d` and `git branch -D` are different commands.

/** A flag with one dash. A long one is a word, as in `--force`, and is compared as one. */
export const SHORT_FLAG = /(?<=^|[\s`'"‘“(/,[])-[A-Za-z][A-Za-z\d]*/g;

export const flagsOf = (text: string): string[] => text.match(SHORT_FLAG) ?? [];

/** The same flags in the same order, but for their case. */
function differInCase(one: string[], other: string[]): boolean {
  return one.join() !== other.join() && one.join().toLowerCase() === other.join().toLowerCase();
}

/** The id that the words give, unless a lesson has it whose flags are in another case. Then one that the flags give too. */
export function idAmong(text: string, lessons: { id: string; text: string }[]): string {
  const [id, flags] = [lessonId(text), flagsOf(text)];
  const own = `${id.replace(/[^-]+$/, '')}${fingerprint(`${id} ${flags.join()}`).slice(0, 6)}`;
  const isTaken = lessons.some((other) => other.id === own || (other.id === id && differInCase(flags, flagsOf(other.text))));
  return isTaken ? own : id;
}
