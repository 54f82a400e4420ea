import { basename, relative, resolve } from 'node:path';
import { fold } from '../base/tokens.ts';
import { findTarget } from '../context/files.ts';
import type { PastCall } from '../guards/history/replay.ts';
import { pastCalls } from '../guards/history/replay.ts';
import { loadAllLessons } from '../lessons/find.ts';
import type { MemoryEvent } from '../lessons/history/timeline.ts';
import { readTimeline } from '../lessons/history/timeline.ts';
import { readUsage } from '../model/usage.ts';
import type { Project } from '../project/project.ts';
import { agentOf, isAmong } from '../sessions/agent.ts';
import type { SessionEntry } from '../sessions/catalog.ts';
import { loadCatalog } from '../sessions/catalog.ts';
import { readSessions } from '../sessions/store.ts';
import { mergeForks } from '../upkeep/stats/conversations.ts';
import type { Stats } from '../upkeep/stats/figures.ts';
import { computeStats } from '../upkeep/stats/figures.ts';
import { canReplay } from '../upkeep/stats/recurrence.ts';
import type { Memory } from './open.ts';

export interface LogFilters {
  since?: number;
  until?: number;
  /** A part of the teacher's name. */
  author?: string;
  /** A context file, with the lessons that target it, or a lesson's file. */
  file?: string;
  limit?: number;
}

/** What has happened to the memory, newest first. */
export async function readMemoryLog(memory: Memory, filters: LogFilters): Promise<MemoryEvent[]> {
  const { since = 0, until = Number.POSITIVE_INFINITY, author = '', file, limit } = filters;
  return (await readTimeline(memory.project))
    .filter(({ at }) => Date.parse(at) >= since && Date.parse(at) <= until)
    .filter(({ teacher }) => fold(teacher ?? '').includes(fold(author)))
    .filter((event) => file === undefined || concerns(memory, event, file))
    .slice(0, limit);
}

/** `since` is 0 for all time. */
export function measureMemory({ project }: Memory, since: number, agents?: readonly string[]): Stats {
  const catalog = loadCatalog(project).filter(({ agent }) => isAmong(agent, agents));
  const usage = readUsage(project).filter((call) => isAmong(agentOf({ host: call.host }), agents));
  const lessons = loadAllLessons(project);
  const calls = lessons.some((lesson) => lesson.status === 'active' && canReplay(lesson)) ? loadCalls(project, catalog) : [];
  return computeStats({ conversations: mergeForks(catalog), lessons, calls, usage, agents }, since, Date.now());
}

function concerns({ project, cwd }: Memory, { file, target }: MemoryEvent, typed: string): boolean {
  const path = relative(project.root, resolve(cwd, typed));
  const names = [basename(file), target ?? []].flat();
  return (
    file === path ||
    file.startsWith(`${path}/`) ||
    findTarget(names, path.startsWith('.clawlike/context/') ? path : typed) !== undefined
  );
}

/** Each call is filed under its conversation, so that the copy in a fork is the same session's. */
function loadCalls(project: Project, catalog: SessionEntry[]): PastCall[] {
  return catalog.flatMap((entry) =>
    [...readSessions(project, [entry])].flatMap((session) => pastCalls({ ...session, id: entry.origin }, project.workFolder)),
  );
}
