import { unique } from '../../base/text.ts';
import type { Lesson } from '../../lessons/lesson.ts';
import { contradicts, type Meaning, meaningOf } from '../../lessons/meaning.ts';
import { areRivals, isKnownTool } from '../../lessons/rivals.ts';

// 10,000 lessons make 50 million pairs, so only likely ones are judged. One of two lessons that contradict is for a term
// that the other opposes, and most of their terms are shared, so they share one of their rarest few (a prefix filter).

/** The least overlap that `contradicts` asks of all terms, and of the terms around a tool. */
const [SAME_WORDS, SAME_SUBJECT] = [0.75, 0.6];
/** Enough to decide on. More appear as these are settled. */
const MOST = 20;

interface Read {
  lesson: Lesson;
  meaning: Meaning;
  terms: string[];
}

/** For each active lesson that has any, by id, the active lessons that it contradicts. */
export function findContradictions(lessons: Lesson[]): Map<string, Lesson[]> {
  const all = lessons
    .filter(({ status }) => status === 'active')
    .map((lesson): Read => {
      const meaning = meaningOf(lesson.text);
      return { lesson, meaning, terms: unique([...meaning.for, ...meaning.against]) };
    });
  const uses = new Map<string, number>();
  for (const { terms } of all) for (const term of terms) uses.set(term, (uses.get(term) ?? 0) + 1);
  const tools = [...uses.keys()].filter(isKnownTool);
  const rarest = (terms: string[], overlap: number): string[] =>
    terms
      .toSorted((a, b) => (uses.get(a) ?? 0) - (uses.get(b) ?? 0) || (a < b ? -1 : 1))
      .slice(0, terms.length - Math.ceil(overlap * terms.length) + 1);
  const keysOf = ({ terms }: Read, stances: string[], [general, particular]: [string[], string[]]): string[] => {
    const subject = terms.filter((term) => !isKnownTool(term));
    const around = subject.length === 0 ? general : [...rarest(subject, SAME_SUBJECT), ...particular];
    const words = rarest(terms, SAME_WORDS);
    return stances.flatMap((term) => (isKnownTool(term) ? [...words, ...around] : words).map((word) => `${term} ${word}`));
  };

  // A lesson that names a tool and nothing else meets all that name it (*), and is met by all (-).
  const supporters = new Map<string, Read[]>();
  for (const one of all) {
    for (const key of keysOf(one, [...one.meaning.for], [['*', '-'], ['*']])) {
      if (!supporters.has(key)) supporters.set(key, []);
      supporters.get(key)?.push(one);
    }
  }
  const found = new Map<string, Lesson[]>();
  const note = ({ id }: Lesson, other: Lesson): unknown =>
    found.set(id, unique([...(found.get(id) ?? []), other]).slice(0, MOST));
  for (const one of all) {
    const chosen = [...one.meaning.for].filter(isKnownTool);
    const opposed = [...one.meaning.against, ...tools.filter((tool) => chosen.some((own) => areRivals(own, tool)))];
    for (const other of new Set(keysOf(one, opposed, [['*'], ['-']]).flatMap((key) => supporters.get(key) ?? []))) {
      const isListed = found.get(one.lesson.id)?.length === MOST && found.has(other.lesson.id);
      if (other === one || isListed || !contradicts(one.meaning, other.meaning)) continue;
      note(one.lesson, other.lesson);
      note(other.lesson, one.lesson);
    }
  }
  return found;
}
