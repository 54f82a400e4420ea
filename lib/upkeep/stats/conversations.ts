import { groupBy } from '../../base/group.ts';
import { type Feedback, type Fired, feedbackIn, firedIn } from '../../lessons/fired.ts';
import type { SessionEntry } from '../../sessions/catalog.ts';

/** A session together with its forks, which repeat its history. Times are 0 where no file says. */
export interface Conversation {
  origin: string;
  agent: string;
  files: number;
  teammates: boolean;
  started: number;
  ended: number;
  fired: (Fired & { time: number })[];
  feedback: Feedback[];
  injected: number;
}

export function mergeForks(catalog: SessionEntry[]): Conversation[] {
  return [...groupBy(catalog, ({ origin }) => origin)].map(([origin, entries]) => {
    const ended = Math.max(...entries.map((entry) => Date.parse(entry.ended) || 0));
    const fired = entries.flatMap(({ fields }) => firedIn(fields)).sort((a, b) => a.times - b.times);
    const feedback = entries.flatMap(({ fields }) => feedbackIn(fields));
    const tokens = entries.map(({ fields }) => Number(fields.injected)).filter(Number.isFinite);
    return {
      origin,
      agent: entries[0]?.agent ?? '',
      files: entries.length,
      teammates: entries.every(({ teammates }) => teammates),
      started: Math.min(...entries.map((entry) => Date.parse(entry.started) || ended)),
      ended,
      fired: lastOfEach(fired, ({ lesson, how, at }) => `${lesson} ${how} ${at}`).map((entry) => ({
        ...entry,
        time: Date.parse(entry.at) || ended,
      })),
      feedback: lastOfEach(feedback, ({ lesson, from }) => `${lesson} ${from}`),
      injected: Math.max(0, ...tokens),
    };
  });
}

const lastOfEach = <T>(items: T[], keyOf: (item: T) => string): T[] => [
  ...new Map(items.map((item) => [keyOf(item), item])).values(),
];
