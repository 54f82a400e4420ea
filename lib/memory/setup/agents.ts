import { messageOf } from '../../base/errors.ts';
import { findIgnored } from '../../git/git.ts';
import { findWiredCopy, linkCommand } from '../../hosts/common/command-link.ts';
import { DEFAULT_HOST } from '../../hosts/registry.ts';
import type { WiredFile } from '../../hosts/setup.ts';
import { AGENT_IDS, type AgentId, SETUPS } from '../../hosts/setups.ts';
import { type ModelSettings, readerOfAgent } from '../../model/reader.ts';
import type { Project } from '../../project/project.ts';
import type { Settings } from '../../project/settings-schema.ts';
import type { HostId } from '../../sessions/session-ref.ts';
import { type Checked, fault, found } from '../../upkeep/doctor/finding.ts';
import type { Memory } from '../open.ts';
import { addFiles, dueAmong, isPresent, namesOf, removeFiles, topOf } from './wired-files.ts';

// The hosts that are wired through files in the repository, which is all of them but Claude Code.

export interface AgentWiring {
  agent: HostId;
  title: string;
  state: 'done' | 'already' | 'planned' | 'failed';
  /** From the top of the worktree, or in full for one of the user's own. */
  files: string[];
  /** What is left for the user to do. */
  steps: string[];
  error?: string;
}

const PUT_ON_PATH = 'Install clawlike outside this repository, and put it on PATH: the hooks call it by name.';

function filesOf(agent: AgentId, top: string): WiredFile[] {
  return [...SETUPS[agent].files(top), ...(SETUPS[agent].personalFiles?.(top) ?? [])];
}

const flawsIn = (files: WiredFile[]): string[] => files.flatMap((file) => file.flaw?.() ?? []);

export const filesOfAgents = (project: Project, agents: AgentId[]): WiredFile[] =>
  agents.flatMap((agent) => filesOf(agent, topOf(project)));

export async function wireAgent(project: Project, agent: AgentId, dryRun: boolean): Promise<AgentWiring> {
  const [top, { title, trustStep, files: shared }] = [topOf(project), SETUPS[agent]];
  const files = filesOf(agent, top);
  const state = addFiles(project, files, dryRun);
  const ignored = project.repository ? await findIgnored(top, namesOf(shared(top), top)) : [];
  const steps = [
    !dryRun && !linkCommand(top) && PUT_ON_PATH,
    ignored.length > 0 && `Git ignores ${ignored.join(' and ')}, so teammates have to run this too.`,
    ...(dryRun ? [] : flawsIn(files)).map((remedy) => `${remedy} ${title} cannot read it as it is.`),
    trustStep,
  ].filter((step) => typeof step === 'string');
  return { agent, title, state, files: namesOf(files, top), steps };
}

/** Nothing if it is not wired. */
export function unwire(project: Project, agent: HostId, title: string, files: WiredFile[], dryRun: boolean): AgentWiring[] {
  try {
    const removed = namesOf(removeFiles(project, files, dryRun), topOf(project));
    return removed.length > 0 ? [{ agent, title, state: dryRun ? 'planned' : 'done', files: removed, steps: [] }] : [];
  } catch (error) {
    return [{ agent, title, state: 'failed', files: [], steps: [], error: messageOf(error) }];
  }
}

export const wiredAgents = (project: Project): AgentId[] =>
  AGENT_IDS.filter((agent) => SETUPS[agent].files(topOf(project)).some(isPresent));

/** Those that this person can use here. It is Claude Code if there is no other. */
export function agentsInUse(project: Project): [HostId, ...HostId[]] {
  const [first, ...others] = wiredAgents(project).filter((agent) => SETUPS[agent].detect());
  if (!first) return [DEFAULT_HOST];
  return SETUPS[DEFAULT_HOST].isChosen(project) ? [DEFAULT_HOST, first, ...others] : [first, ...others];
}

/** What reads their sessions: the provider that was chosen, or else each one's own client. The first also makes any other call. */
export function readersOf(settings: Settings, [first, ...others]: [HostId, ...HostId[]]): [ModelSettings, ...ModelSettings[]] {
  const more = settings.isProviderDefault ? others : [];
  return [readerOfAgent(settings, first), ...more.map((agent) => readerOfAgent(settings, agent))];
}

/** The model that a command calls: the provider that was chosen, or else the client of the agent that runs it or is in use here. */
export function modelFor({ project, settings, actor }: Memory): ModelSettings {
  // The MCP server sets that, whatever the user has chosen.
  if (settings.provider === 'none') return settings;
  return readerOfAgent(settings, actor.session?.host ?? actor.host ?? agentsInUse(project)[0]);
}

/** Those that are installed here, and not wired. */
export const unwiredAgents = (project: Project): AgentId[] =>
  AGENT_IDS.filter((agent) => SETUPS[agent].detect() && !wiredAgents(project).includes(agent));

export async function checkAgent(project: Project, agent: AgentId): Promise<Checked & { copy?: string }> {
  const [top, { title, detect, files, checkClient }] = [topOf(project), SETUPS[agent]];
  const detail = `wired through ${namesOf(files(top), top).join(' and ')}`;
  // The wiring is committed, and may be for a teammate.
  if (!detect()) return { detail: `${detail}; ${title} is not on PATH`, findings: [], skipped: true };
  const init = `Run "clawlike init --agent ${agent}".`;
  const due = dueAmong(files(top));
  const copy = await findWiredCopy(agent, project.workFolder);
  const link = { does: `link the command for ${title}`, run: () => linkCommand(top) };
  const findings = found(
    due.length > 0 && fault(`The wiring in ${namesOf(due, top).join(' and ')} is not what this version writes.`, init),
    !copy &&
      fault(`${title}'s hooks find no clawlike that can serve them.`, `${init} If an older one is on PATH, update it.`, link),
    ...flawsIn(files(top)).map((remedy) => fault(`${title} cannot read its wiring, and so runs none of the hooks.`, remedy)),
    ...((await checkClient?.(project.workFolder, top)) ?? []),
  );
  return { detail, findings, copy };
}
