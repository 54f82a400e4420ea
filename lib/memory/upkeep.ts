import { usageError } from '../base/errors.ts';
import { count, unique } from '../base/text.ts';
import { catchUpBranch, catchUpJournal } from '../curation/catch-up.ts';
import { settleBranch } from '../git/branch-commit.ts';
import { listRefSessions, SIDE_REF } from '../git/side-ref.ts';
import { acceptAutomatically } from '../learning/auto-accept.ts';
import type { Project } from '../project/project.ts';
import type { Settings } from '../project/settings-schema.ts';
import { commitSessionsOnBranch } from '../recording/commit-on-branch.ts';
import type { Reconciliation } from '../recording/restore.ts';
import { reconcileSessions } from '../recording/restore.ts';
import { findSession } from '../sessions/find.ts';
import { listFlagged } from '../sessions/flags.ts';
import { sessionMode } from '../sessions/mode.ts';
import type { SessionFile } from '../sessions/store.ts';
import { listSessionFiles } from '../sessions/store.ts';
import { pushFromSandbox } from '../sharing/cloud-push.ts';
import type { Exchange } from '../sharing/exchange.ts';
import { exchangeNow, openRemote } from '../sharing/exchange.ts';
import type { Cleaning } from '../upkeep/clean.ts';
import { applyCleaning, planCleaning } from '../upkeep/clean.ts';
import { sweepHalfWritten } from '../upkeep/half-written.ts';
import type { Purge } from '../upkeep/purge.ts';
import { purgeSession } from '../upkeep/purge.ts';
import { finishAllTurns } from '../worker/finish-turns.ts';
import type { Memory } from './open.ts';
import { tellIfAgent, write } from './write.ts';

export interface Synced extends Reconciliation, Exchange {
  jobs: number;
  /** For each digest that has to wait, the reason. */
  deferred: string[];
  /** Why a commit is still waiting. */
  waiting?: string;
  hasNoRemote: boolean;
}

/** Finishes all queued work and exchanges sessions. `all` also shares those from before sharing was turned on. */
export function syncMemory(memory: Memory, all: boolean): Promise<Synced> {
  if (all && !memory.settings.share) throw usageError('Sharing is off. Turn it on first, with "clawlike config set share true".');
  if (all)
    tellIfAgent(memory, 'The agent ran "clawlike sync --all", which also shares your sessions from before sharing was on.');
  // Otherwise it does only what the hooks would, and a lesson that is accepted tells of itself.
  const changed = (): boolean => memory.settings['lessons.accept'] === 'auto';
  return write(memory, { apply: () => sync(memory, all), changed, notice: () => undefined });
}

async function sync(memory: Memory, all: boolean): Promise<Synced> {
  const { project, settings } = memory;
  sweepHalfWritten(project);
  if (project.repository) await settleBranch(project.repository);
  const { done, failures, deferred } = await finishAllTurns(memory);
  await acceptAutomatically(project, settings, 'foreground');
  await catchUpJournal(project);
  const lessons = await catchUpBranch(project, settings);
  const waiting = (sessionMode(project, settings) === 'branch' ? await commitSessionsOnBranch(project) : undefined) ?? lessons;
  const { restored, committed } = await reconcileSessions(project, settings, all);
  const exchanged = await exchange(project, settings);
  const hasNoRemote = settings.share && project.repository !== undefined && !(await openRemote(project.repository, settings));
  return {
    ...exchanged,
    failures: [...failures, ...exchanged.failures],
    jobs: done,
    deferred,
    restored,
    committed,
    waiting,
    hasNoRemote,
  };
}

export async function cleanMemory(
  memory: Memory,
  { before, force, dryRun }: { before: number; force: boolean; dryRun: boolean },
): Promise<Cleaning> {
  const plan = await planCleaning(memory, memory.settings, { before, force, current: memory.actor.session?.id });
  if (dryRun) return plan;
  return write(memory, {
    apply: () => applyCleaning(memory, memory.settings, plan),
    changed: ({ sessions }) => sessions.some(({ kept }) => !kept),
    notice: ({ sessions }) =>
      `The agent removed ${count(sessions.filter(({ kept }) => !kept).length, 'old session')}, with "clawlike clean".`,
  });
}

export function purgeFromMemory(memory: Memory, id: string): Promise<Purge> {
  return write(memory, {
    apply: () => purgeSession(memory.project, memory.settings, id),
    changed: () => true,
    notice: () => `The agent erased session ${id.slice(0, 8)} for good, with "clawlike purge".`,
  });
}

/** A session that was cleaned, or whose purge was cut short, has no file and is still in git. */
export async function locateSession({ project }: Memory, typed: string): Promise<Pick<SessionFile, 'id' | 'teammates'>> {
  try {
    return findSession(project, typed);
  } catch (error) {
    const recorded = project.repository ? (await listRefSessions(project.repository, SIDE_REF)).keys() : [];
    const [id, another] = unique([
      ...recorded,
      ...listFlagged(project, 'purged'),
      ...listSessionFiles(project).map((file) => file.id),
    ]).filter((known) => typed !== '' && known.startsWith(typed));
    if (id === undefined || another !== undefined) throw error;
    return { id };
  }
}

async function exchange(project: Project, settings: Settings): Promise<Exchange> {
  const failure = project.inCloud && settings.share ? await pushFromSandbox(project, settings, true) : undefined;
  const result = await exchangeNow(project, settings, 'sync');
  return { ...result, failures: [failure ?? [], result.failures].flat() };
}
