import { stat } from '../../base/files.ts';
import { compareText, unique } from '../../base/text.ts';
import { isGuard, type LessonContent } from '../../lessons/lesson.ts';
import type { Project } from '../../project/project.ts';
import { listSessionFiles, readSessions } from '../../sessions/store.ts';
import { SHELL_TOOL, useOfSubject } from '../../sessions/tool-use.ts';
import { type CallOutcome, firesOn, knowsErrorOf, lazyCall, type PastCall, pastCalls } from './replay.ts';

export interface Backtest {
  sessions: number;
  /** Past calls of any tool. */
  calls: number;
  fired: number;
  /** Of those that it fired on: the calls that failed, and those that a person or a guard stopped. */
  failed: number;
  stopped: number;
  /** The share of successful calls, among the tools that it fired on, that it would have caught. */
  share: number;
  tooBroad: boolean;
  /** Session files do not keep the text that was written, so a `content` trigger on edits cannot be replayed. */
  partial: boolean;
  examples: { session: string; at: string; tool: string; subject: string; outcome: CallOutcome }[];
}

export interface PastCalls {
  sessions: number;
  calls: PastCall[];
}

/** Enough for a fair figure without making `accept` slow. */
export const RECENT_SESSIONS = 100;

const BROAD_SHARE = 0.25;
const FEWEST_CALLS = 10;
const EXAMPLES = 5;

/** Stands in for a history that is too short to judge by. */
const EVERYDAY = {
  [SHELL_TOOL]: [
    'ls',
    'cd src',
    'cat README.md',
    'grep -rn main .',
    'git status',
    'git diff',
    'echo done',
    'mkdir -p out',
    'make test',
    'npm test',
  ],
  Edit: ['README.md', 'src/main.ts', 'lib/util.py', 'cmd/main.go', 'docs/guide.txt', 'config.yaml'],
  Read: ['README.md', 'src/main.ts', 'lib/util.py', 'cmd/main.go', 'docs/guide.txt', 'config.yaml'],
};

export const hasTriggers = (lesson: LessonContent): boolean => isGuard(lesson) || lesson.errors.length > 0;

export const needsWrittenText = ({ content, guards }: LessonContent): boolean =>
  content.length > 0 || guards.some((guard) => guard.write && (guard.adds || guard.new !== undefined));

/** A guard that one run or one reading lifts does not stand in the way of work, however often it would have fired. */
const withoutLifted = (lesson: LessonContent): LessonContent => ({
  ...lesson,
  guards: lesson.guards.filter((guard) => !(guard.finish || guard.needs || guard.unread)),
});

/** By when they were last written. */
export function latestFirst<T extends { path: string }>(files: T[]): T[] {
  const times = new Map(files.map((file) => [file, stat(file.path)?.mtimeMs ?? 0]));
  return files.toSorted((a, b) => (times.get(b) ?? 0) - (times.get(a) ?? 0));
}

export function loadPastCalls(project: Project, maxSessions: number): PastCalls {
  const history: PastCalls = { sessions: 0, calls: [] };
  for (const session of readSessions(project, latestFirst(listSessionFiles(project)).slice(0, maxSessions))) {
    history.sessions++;
    for (const call of pastCalls(session, project.workFolder)) history.calls.push(call);
  }
  return history;
}

/** Replays a lesson's triggers over past tool calls. */
export function backtest(lesson: LessonContent, { sessions, calls }: PastCalls): Backtest {
  const caught = isGuard(lesson) ? calls.filter((call) => firesOn(lesson, call)) : [];
  const hits = unique([...caught, ...calls.filter((call) => knowsErrorOf(lesson, call))]);
  const tools = new Set(caught.map(({ tool }) => tool));
  const ordinary = calls.filter(({ tool, outcome }) => tools.has(tool) && outcome === 'succeeded').length;
  const succeeded = caught.filter(({ outcome }) => outcome === 'succeeded');
  const share = ordinary === 0 ? 0 : succeeded.length / ordinary;
  const hindered = succeeded.filter((call) => firesOn(withoutLifted(lesson), call)).length;
  const distinct = new Map(hits.toSorted((a, b) => compareText(a.at, b.at)).map((call) => [call.subject + call.outcome, call]));
  return {
    sessions,
    calls: calls.length,
    fired: hits.length,
    failed: hits.filter(({ outcome }) => outcome === 'failed').length,
    stopped: hits.filter(({ outcome }) => outcome === 'stopped').length,
    share,
    // A guard on one MCP tool catches all of that tool's calls, and is narrow all the same.
    tooBroad:
      (ordinary >= FEWEST_CALLS && hindered > BROAD_SHARE * ordinary && hindered > 0.1 * calls.length) ||
      catchesEverydayWork(lesson),
    partial: needsWrittenText(lesson),
    examples: [...distinct.values()]
      .slice(-EXAMPLES)
      .map(({ session, at, tool, subject, outcome }) => ({ session, at, tool, subject, outcome })),
  };
}

export function catchesEverydayWork(lesson: LessonContent): boolean {
  return Object.entries(EVERYDAY).some(([tool, subjects]) => {
    const caught = subjects.filter((subject) =>
      firesOn(withoutLifted(lesson), { read: lazyCall(useOfSubject(tool, subject), '/project') }),
    );
    // No work gets done without git, and nothing narrower than all of it catches both of these.
    const isAllOfGit = caught.includes('git status') && caught.includes('git diff');
    return isGuard(lesson) && (isAllOfGit || caught.length > subjects.length / 2);
  });
}
