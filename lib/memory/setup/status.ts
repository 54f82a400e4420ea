import { messageOf } from '../../base/errors.ts';
import { stat } from '../../base/files.ts';
import { timestamp } from '../../base/text.ts';
import { DEFAULT_HOST } from '../../hosts/registry.ts';
import { SETUPS } from '../../hosts/setups.ts';
import { isGuard, type Lesson } from '../../lessons/lesson.ts';
import { countProgress } from '../../lessons/standing.ts';
import { loadLessons } from '../../lessons/store.ts';
import { modelBackoff, modelName } from '../../model/ask.ts';
import { callsToday } from '../../model/budget.ts';
import { describeNoModel, type ModelSettings } from '../../model/reader.ts';
import { type LogEntry, readLog } from '../../project/log.ts';
import type { Project } from '../../project/project.ts';
import { explainSettings } from '../../project/settings.ts';
import { storePath } from '../../project/store.ts';
import { listMutes, type Mute } from '../../recall/mutes.ts';
import { listSessionFiles } from '../../sessions/store.ts';
import { candidatesAmong, findHostMemory, findNewNotes } from '../../transfer/import/host-notes.ts';
import { contextFindings, envelopeFindings, lessonFindings, takeInventory } from '../../upkeep/doctor/inventory.ts';
import { switchFindings } from '../../upkeep/doctor/tools.ts';
import type { GitReport, SharingReport, TeamReport } from '../../upkeep/git-report.ts';
import { gatherGit, gatherSharing, gatherTeam } from '../../upkeep/git-report.ts';
import { isWorkerRunning } from '../../worker/drain.ts';
import { usualHorizon } from '../../worker/past-sessions.ts';
import { listJobs } from '../../worker/queue.ts';
import { loadEntries, needOf } from '../lessons/review-entries.ts';
import type { Memory } from '../open.ts';
import { agentsInUse, readersOf } from './agents.ts';
import { findNeeds, type Wanted } from './needs.ts';

export interface ModelReport {
  provider: string;
  model: string | null;
  pausedUntil: string | null;
  pausedBecause: string | null;
  /** What stands in for a model, and why. */
  instead?: string;
}

export interface StatusReport {
  root: string;
  enabled: boolean;
  needs: Wanted[];
  files: { name: string; path: string; contract: string; tokens: number }[];
  envelope: { tokens: number; maxTokens: number; parts: number };
  lessons: { active: number; candidates: number };
  candidates: Pick<Lesson, 'id' | 'text' | 'target'>[];
  muted: (Mute & Pick<Lesson, 'id' | 'text'>)[];
  sessions: number;
  /** The host's own memory. `newNotes` are those that `learn` would offer. */
  autoMemory: { on: boolean; folder: string; files: number; newNotes: number };
  model: ModelReport;
  /** Of the other agents in use, where no provider is chosen. */
  otherModels: ModelReport[];
  budget: { used: number; limit: number };
  queue: { jobs: number; workerRunning: boolean };
  git: GitReport | null;
  sharing: SharingReport | null;
  team: TeamReport | null;
  activity: LogEntry[];
  errors: LogEntry[];
  warnings: string[];
}

const RECENT = 5;

export async function gatherStatus(opened: Memory): Promise<StatusReport> {
  const { project, delivery } = opened;
  const switches = switchFindings(project);
  const { settings, problems } = explainSettings(project);
  const memory = await takeInventory(project, settings, delivery);
  const { context, lessons, active, envelope } = memory;
  const candidates = lessons.filter(({ status }) => status === 'candidate');
  const [reader, ...otherReaders] = readersOf(settings, agentsInUse(project));
  const log = readLog(project);
  const findings = [...contextFindings(memory), ...lessonFindings(project, memory), ...envelopeFindings(memory)];
  const warnings = [...findings.map(({ problem, remedy }) => `${problem} ${remedy}`), ...problems];
  const gitReport = await gatherGit(project, settings).catch(
    (error) => void warnings.push(`git does not work here: ${messageOf(error)}`),
  );
  const report: Omit<StatusReport, 'needs'> = {
    root: project.root,
    enabled: switches.length === 0,
    files: context.files.map(({ name, path, contract }) => ({ name, path, contract, tokens: envelope.layerTokens[name] ?? 0 })),
    envelope: { tokens: envelope.tokens, maxTokens: settings['envelope.maxTokens'], parts: envelope.parts.length },
    lessons: { active: active.length, candidates: candidates.length },
    candidates: candidates.map(({ id, text, target }) => ({ id, text, target })),
    muted: listMutes(project).flatMap((mute) =>
      active.flatMap(({ id, text }) => (id === mute.lesson ? { ...mute, id, text } : [])),
    ),
    sessions: listSessionFiles(project).length,
    autoMemory: await describeAutoMemory(project),
    model: reportModel(reader),
    otherModels: otherReaders.map(reportModel),
    budget: { used: callsToday(), limit: settings.dailyCalls },
    queue: { jobs: listJobs(project).length, workerRunning: isWorkerRunning(project) },
    git: gitReport ?? null,
    sharing: (gitReport && (await gatherSharing(project, settings))) ?? null,
    team: (gitReport && (await gatherTeam(project, settings))) ?? null,
    activity: log.filter(({ level }) => level === 'info').slice(-RECENT),
    errors: log.filter(({ level }) => level === 'error').slice(-RECENT),
    warnings,
  };
  const toReview = (await loadEntries(opened)).flatMap((entry) => needOf(entry) ?? []);
  return { ...report, needs: findNeeds(report, switches, isUnserved(project), toReview) };
}

/** As in a teammate's fresh clone: nothing is wired that this person uses, and no hook has ever run. */
function isUnserved(project: Project): boolean {
  const claude = SETUPS[DEFAULT_HOST];
  const usesClaudeAlone = claude.detect() && agentsInUse(project).every((agent) => agent === DEFAULT_HOST);
  return usesClaudeAlone && !claude.isChosen(project) && !stat(storePath(project, 'injected'));
}

/** What the memory holds, in numbers. */
export function countHoldings({
  project,
}: Memory): Record<'guards' | 'lessons' | 'candidates' | 'sessions' | 'unpublished', number> {
  const all = loadLessons(project);
  const active = all.filter(({ status }) => status === 'active');
  return {
    guards: active.filter(isGuard).length,
    lessons: active.length,
    candidates: all.filter(({ status }) => status === 'candidate').length,
    sessions: listSessionFiles(project).length,
    unpublished: countProgress(project).unpublished,
  };
}

async function describeAutoMemory(project: Project): Promise<StatusReport['autoMemory']> {
  const host = SETUPS[DEFAULT_HOST].files;
  const { on, folder, files } = await findHostMemory(project, host);
  const notes = await findNewNotes(project, host, { since: usualHorizon(project) });
  return { on, folder, files: files.length, newNotes: candidatesAmong(notes).length };
}

function reportModel(reader: ModelSettings): ModelReport {
  const [model, paused] = [modelName(reader), modelBackoff(reader)];
  return {
    provider: reader.provider,
    model: model ?? null,
    pausedUntil: paused ? timestamp(paused.until) : null,
    pausedBecause: paused?.reason ?? null,
    instead: model ? undefined : describeNoModel(reader),
  };
}
