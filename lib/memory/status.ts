import { activeBackoff } from '../base/backoff.ts';
import { messageOf } from '../base/errors.ts';
import { timestamp } from '../base/text.ts';
import { git } from '../git/git.ts';
import { resolveObjects } from '../git/objects.ts';
import { listRefSessions, SHARED_REF, SIDE_REF } from '../git/side-ref.ts';
import { readBranchState } from '../git/state.ts';
import { countWaiting } from '../git/waiting-commits.ts';
import { switchFindings } from '../hosts/claude/check.ts';
import type { Lesson } from '../lessons/lesson.ts';
import { modelBackoff, modelName } from '../model/ask.ts';
import { callsToday } from '../model/budget.ts';
import { type LogEntry, readLog } from '../project/log.ts';
import type { Project } from '../project/project.ts';
import { explainSettings } from '../project/settings.ts';
import type { Settings } from '../project/settings-schema.ts';
import { listFlagged } from '../sessions/flags.ts';
import { sessionMode } from '../sessions/mode.ts';
import { listSessionFiles } from '../sessions/store.ts';
import { openRemote } from '../sharing/exchange.ts';
import { readShareState } from '../sharing/share-state.ts';
import { contextFindings, envelopeFindings, lessonFindings, takeInventory } from '../upkeep/doctor/inventory.ts';
import { isWorkerRunning } from '../worker/drain.ts';
import { listJobs } from '../worker/queue.ts';

export interface GitReport {
  branch: string | null;
  /** Why nothing can be committed on the branch now. */
  obstacle: string | null;
  sessions: Settings['git.sessions'];
  lessons: Settings['git.lessons'];
  sessionsOnRef: number;
  owedCommits: number;
  uncommitted: string[];
}

export interface SharingReport {
  remote: string | null;
  branch: string | null;
  lastPush: string | null;
  /** Shared sessions have changed since the last push. */
  unpushed: boolean;
  teammatesSessions: number;
  /** Why pushing or fetching is paused or held back. */
  trouble: string[];
}

export interface StatusReport {
  root: string;
  enabled: boolean;
  files: { name: string; path: string; contract: string; tokens: number }[];
  envelope: { tokens: number; maxTokens: number; parts: number };
  lessons: { active: number; candidates: number };
  candidates: Pick<Lesson, 'id' | 'text' | 'target'>[];
  sessions: number;
  model: { provider: string; model: string | null; pausedUntil: string | null; pausedBecause: string | null };
  budget: { used: number; limit: number };
  queue: { jobs: number; workerRunning: boolean };
  git: GitReport | null;
  sharing: SharingReport | null;
  activity: LogEntry[];
  errors: LogEntry[];
  warnings: string[];
}

const RECENT = 5;

export async function gatherStatus(project: Project): Promise<StatusReport> {
  const { settings, problems } = explainSettings(project);
  const memory = await takeInventory(project, settings);
  const { context, lessons, active, envelope } = memory;
  const candidates = lessons.filter(({ status }) => status === 'candidate');
  const paused = modelBackoff(settings);
  const log = readLog(project);
  const findings = [...contextFindings(memory), ...lessonFindings(project, memory), ...envelopeFindings(memory)];
  const warnings = [...findings.map(({ problem, remedy }) => `${problem} ${remedy}`), ...problems];
  const gitReport = await gatherGit(project, settings).catch(
    (error) => void warnings.push(`git does not work here: ${messageOf(error)}`),
  );
  return {
    root: project.root,
    enabled: switchFindings(project).length === 0,
    files: context.files.map(({ name, path, contract }) => ({ name, path, contract, tokens: envelope.layerTokens[name] ?? 0 })),
    envelope: { tokens: envelope.tokens, maxTokens: settings['envelope.maxTokens'], parts: envelope.parts.length },
    lessons: { active: active.length, candidates: candidates.length },
    candidates: candidates.map(({ id, text, target }) => ({ id, text, target })),
    sessions: listSessionFiles(project).length,
    model: {
      provider: settings.provider,
      model: modelName(settings) ?? null,
      pausedUntil: paused ? timestamp(paused.until) : null,
      pausedBecause: paused?.reason ?? null,
    },
    budget: { used: callsToday(), limit: settings.dailyCalls },
    queue: { jobs: listJobs(project).length, workerRunning: isWorkerRunning(project) },
    git: gitReport ?? null,
    sharing: (gitReport && (await gatherSharing(project, settings))) ?? null,
    activity: log.filter(({ level }) => level === 'info').slice(-RECENT),
    errors: log.filter(({ level }) => level === 'error').slice(-RECENT),
    warnings,
  };
}

export async function gatherGit(project: Project, settings: Settings): Promise<GitReport | undefined> {
  const { repository } = project;
  if (!repository) return undefined;
  const { branch, obstacle } = await readBranchState(repository);
  const changes = await git(project.root, [
    'status',
    '--porcelain',
    '-z',
    '--no-renames',
    '--untracked-files=all',
    '--',
    '.clawlike',
  ]);
  return {
    branch: branch?.replace('refs/heads/', '') ?? null,
    obstacle: obstacle ?? null,
    sessions: sessionMode(settings),
    lessons: settings['git.lessons'],
    sessionsOnRef: (await listRefSessions(repository, SIDE_REF)).size,
    owedCommits: countWaiting(project) + (sessionMode(settings) === 'branch' ? listFlagged(project, 'unpublished').length : 0),
    uncommitted: changes
      .split('\0')
      .filter(Boolean)
      .map((line) => line.slice(3)),
  };
}

export async function gatherSharing(project: Project, settings: Settings): Promise<SharingReport | undefined> {
  const { repository } = project;
  if (!repository || !settings.share) return undefined;
  const { clone, pushed, pushedAt, heldBack } = readShareState(project);
  const [tip] = await resolveObjects(repository.top, [SHARED_REF]);
  const pauses = ['push', 'fetch'].flatMap((direction) => activeBackoff(project.store, direction) ?? []);
  return {
    remote: (await openRemote(repository, settings))?.name ?? null,
    branch: clone ? `clawlike-sessions/${clone}` : null,
    lastPush: pushedAt ? timestamp(pushedAt) : null,
    unpushed: tip !== undefined && !pushed?.endsWith(tip),
    teammatesSessions: listSessionFiles(project).filter(({ teammates }) => teammates).length,
    trouble: [
      ...pauses.map(({ reason, until }) => `${reason} (backing off until ${timestamp(until)})`),
      ...(heldBack ? [`not pushed: ${heldBack}`] : []),
    ],
  };
}
