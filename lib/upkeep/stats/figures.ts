import { groupBy } from '../../base/group.ts';
import { compareText, timestamp, unique } from '../../base/text.ts';
import { hasTriggers } from '../../guards/history/backtest.ts';
import type { PastCall } from '../../guards/history/replay.ts';
import type { Fired } from '../../lessons/fired.ts';
import { type Lesson, learnedAt, lessonLine } from '../../lessons/lesson.ts';
import type { CallRecord } from '../../model/usage.ts';
import { isAmong, taughtIn } from '../../sessions/agent.ts';
import type { Conversation } from './conversations.ts';
import { canReplay, type Recurrence, recurrences } from './recurrence.ts';
import { weekOf, weeksBetween } from './weeks.ts';

export interface Records {
  conversations: Conversation[];
  lessons: Lesson[];
  calls: PastCall[];
  usage: CallRecord[];
  /** The other records are of these agents alone. Lessons taught elsewhere hold in them too, so `lessons` has all. */
  agents?: readonly string[];
}

export interface Week {
  week: string;
  sessions: number;
  learned: number;
  guardsFired: number;
  recalled: number;
  injected: number;
  modelCalls: number;
}

export interface Stats {
  since: string | null;
  sessions: { total: number; teammates: number; forksMerged: number };
  lessons: { learned: number; active: number; candidates: number; rejected: number };
  /** `fired` counts calls. The outcomes count a guard once in each session. */
  guards: { fired: number; obeyed: number; overridden: number; evaded: number; unknown: number };
  /** The busiest first. `learned` counts the lessons that were taught in each. */
  agents: { agent: string; sessions: number; learned: number; fired: number; obeyed: number; overridden: number }[];
  recall: { prompts: number; errors: number };
  feedback: { helpful: number; harmful: number; repeated: number };
  recurrence: Recurrence[];
  notReplayed: string[];
  /** With the number of sessions in which each could have fired. */
  neverFired: { id: string; text: string; sessions: number }[];
  injected: { tokens: number; sessions: number };
  model: {
    calls: number;
    failed: number;
    byPurpose: Record<string, number>;
    inputTokens: number;
    outputTokens: number;
    /** Only what providers reported, and for how many calls they did. */
    costUsd: number | null;
    callsWithCost: number;
  };
  weeks: Week[];
}

const MOST_WEEKS = 520;

const sum = <T>(items: T[], amount: (item: T) => number | undefined): number =>
  items.reduce((total, item) => total + (amount(item) ?? 0), 0);
const timesOf = (fired: Fired[]): number => sum(fired, ({ times }) => times);
const isGuarding = ({ how }: Fired): boolean => how !== 'recall' && how !== 'error';

/** `since` is 0 for all time, which also takes in what has no date. */
export function computeStats(records: Records, since: number, now: number): Stats {
  const conversations = records.conversations
    .filter(({ ended }) => ended >= since)
    .map((one) => ({ ...one, fired: one.fired.filter(({ time }) => time >= since) }));
  const usage = records.usage.filter(({ at }) => Date.parse(at) >= since);
  const withStatus = (wanted: Lesson['status']): Lesson[] => records.lessons.filter(({ status }) => status === wanted);
  const active = withStatus('active');
  const isTheirs = ({ source }: Lesson): boolean => isAmong(taughtIn(source), records.agents);
  const learned = active.filter((lesson) => isTheirs(lesson) && learnedAt(lesson) >= since);
  const fired = conversations.flatMap((one) => one.fired);
  const feedback = conversations.flatMap((one) => one.feedback);
  const judged = feedback.filter(({ from }) => from !== 'repeat');
  return {
    since: since > 0 ? timestamp(since) : null,
    sessions: {
      total: conversations.length,
      teammates: conversations.filter(({ teammates }) => teammates).length,
      forksMerged: sum(conversations, ({ files }) => files - 1),
    },
    lessons: {
      learned: learned.length,
      active: active.length,
      candidates: withStatus('candidate').filter(isTheirs).length,
      rejected: withStatus('rejected').filter(isTheirs).length,
    },
    guards: guardFigures(conversations),
    agents: byAgent(conversations, learned),
    recall: {
      prompts: timesOf(fired.filter(({ how }) => how === 'recall')),
      errors: timesOf(fired.filter(({ how }) => how === 'error')),
    },
    feedback: {
      helpful: judged.filter(({ verdict }) => verdict === 'helpful').length,
      harmful: judged.filter(({ verdict }) => verdict === 'harmful').length,
      repeated: feedback.length - judged.length,
    },
    recurrence: recurrences(active.filter(canReplay), records.calls, records.conversations, since),
    notReplayed: active.filter((lesson) => hasTriggers(lesson) && !canReplay(lesson)).map(({ id }) => id),
    neverFired: neverFired(active, conversations),
    injected: {
      tokens: sum(conversations, ({ injected }) => injected),
      sessions: conversations.filter(({ injected }) => injected > 0).length,
    },
    model: modelFigures(usage),
    weeks: byWeek(conversations, learned, usage, since, now),
  };
}

function guardFigures(conversations: Conversation[]): Stats['guards'] {
  const figures = { fired: 0, obeyed: 0, overridden: 0, evaded: 0, unknown: 0 };
  for (const { fired } of conversations) {
    for (const entries of groupBy(fired.filter(isGuarding), ({ lesson }) => lesson).values()) {
      const outcomes = entries.map(({ outcome }) => outcome);
      figures.fired += timesOf(entries);
      figures[(['evaded', 'overridden', 'obeyed'] as const).find((outcome) => outcomes.includes(outcome)) ?? 'unknown']++;
    }
  }
  return figures;
}

function byAgent(conversations: Conversation[], learned: Lesson[]): Stats['agents'] {
  const teachers = learned.flatMap(({ source }) => taughtIn(source) ?? []);
  return unique([...conversations.map(({ agent }) => agent), ...teachers])
    .map((agent) => {
      const own = conversations.filter((one) => one.agent === agent);
      const { fired, obeyed, overridden } = guardFigures(own);
      return { agent, sessions: own.length, learned: teachers.filter((one) => one === agent).length, fired, obeyed, overridden };
    })
    .sort((a, b) => b.sessions - a.sessions || compareText(a.agent, b.agent));
}

/** A lesson with a target and no trigger is always loaded, and has no moment at which to fire. */
function neverFired(active: Lesson[], conversations: Conversation[]): Stats['neverFired'] {
  const used = new Set(conversations.flatMap(({ fired }) => fired.map(({ lesson }) => lesson)));
  // No hook ran in a session that `learn` took from the history.
  const watched = conversations.filter(({ injected, fired }) => injected > 0 || fired.length > 0);
  return active
    .filter((lesson) => !used.has(lesson.id) && (!lesson.target || hasTriggers(lesson)))
    .map((lesson) => {
      const learned = learnedAt(lesson);
      return {
        id: lesson.id,
        text: lessonLine(lesson, 200),
        sessions: sum(watched, ({ started }) => Number(started >= learned)),
      };
    })
    .sort((a, b) => b.sessions - a.sessions);
}

function modelFigures(usage: CallRecord[]): Stats['model'] {
  const priced = usage.filter(({ costUsd }) => costUsd !== undefined);
  return {
    calls: usage.length,
    failed: usage.filter(({ ok }) => !ok).length,
    byPurpose: Object.fromEntries(
      [...groupBy(usage, ({ purpose }) => purpose)].map(([purpose, calls]) => [purpose, calls.length]),
    ),
    inputTokens: sum(usage, ({ inputTokens }) => inputTokens),
    outputTokens: sum(usage, ({ outputTokens }) => outputTokens),
    costUsd: priced.length > 0 ? Number(sum(priced, ({ costUsd }) => costUsd).toFixed(6)) : null,
    callsWithCost: priced.length,
  };
}

function byWeek(conversations: Conversation[], learned: Lesson[], usage: CallRecord[], since: number, now: number): Week[] {
  type Entry = [time: number, column: Exclude<keyof Week, 'week'>, amount: number];
  const entries = [
    ...conversations.flatMap(({ ended, injected, fired }): Entry[] => [
      [ended, 'sessions', 1],
      [ended, 'injected', injected],
      ...fired.map((entry): Entry => [entry.time, isGuarding(entry) ? 'guardsFired' : 'recalled', entry.times]),
    ]),
    ...learned.map((lesson): Entry => [learnedAt(lesson), 'learned', 1]),
    ...usage.map(({ at }): Entry => [Date.parse(at), 'modelCalls', 1]),
  ].filter(([time]) => time > 0);
  if (entries.length === 0) return [];
  const first = since || entries.reduce((least, [time]) => Math.min(least, time), now);
  const empty = { sessions: 0, learned: 0, guardsFired: 0, recalled: 0, injected: 0, modelCalls: 0 };
  const weeks = new Map(weeksBetween(first, now, MOST_WEEKS).map((week): [string, Week] => [week, { week, ...empty }]));
  for (const [time, column, amount] of entries) {
    // A teammate's clock may run ahead.
    const week = weeks.get(weekOf(Math.min(time, now)));
    if (week) week[column] += amount;
  }
  return [...weeks.values()];
}
