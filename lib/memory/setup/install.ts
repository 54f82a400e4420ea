import { failure } from '../../base/errors.ts';
import { createOnce, realPath, remove, stat } from '../../base/files.ts';
import { unsupportedPlatform } from '../../base/platform.ts';
import { findRepository } from '../../base/repository.ts';
import { unique } from '../../base/text.ts';
import { DAY } from '../../base/units.ts';
import { findProject } from '../../context/find-project.ts';
import { scaffold } from '../../context/scaffold.ts';
import { askGit, findIgnored } from '../../git/git.ts';
import { JOURNAL_REF, SIDE_REF } from '../../git/side-ref.ts';
import { DEFAULT_HOST } from '../../hosts/registry.ts';
import type { Wiring } from '../../hosts/setup.ts';
import { AGENT_IDS, type AgentId, SETUPS } from '../../hosts/setups.ts';
import { announceArrivals } from '../../lessons/arrivals.ts';
import { readHeard } from '../../lessons/news.ts';
import { modelName } from '../../model/ask.ts';
import { countCalls } from '../../model/reader.ts';
import { notePlace } from '../../project/places.ts';
import type { Project } from '../../project/project.ts';
import { describeProject } from '../../project/project.ts';
import { explainSettings, settingsFile } from '../../project/settings.ts';
import { writeSetting } from '../../project/settings-edit.ts';
import type { Settings } from '../../project/settings-schema.ts';
import { offSwitch, storePath } from '../../project/store.ts';
import { markUnheard } from '../../recording/off-spells.ts';
import type { HostId } from '../../sessions/session-ref.ts';
import { FIRST_LOOK_DAYS, findTranscripts, MAX_SESSIONS, planLearning } from '../../worker/past-sessions.ts';
import type { Actor, Memory } from '../open.ts';
import { memoryOf } from '../open.ts';
import { tellIfAgent } from '../write.ts';
import { type AgentWiring, agentsInUse, checkWirable, readersOf, unwireAgent, unwiredAgents, wireAgent } from './agents.ts';

export interface InitChoices {
  sessions?: Settings['git.sessions'];
  /** For the whole repository. */
  lessons?: Settings['git.lessons'];
  share?: boolean;
  vendor?: boolean;
  /** Start a memory in this very folder, even if one above has one. */
  here?: boolean;
  /** The hosts to wire. Claude Code if none is named. */
  agent?: HostId[];
  wire: boolean;
  dryRun?: boolean;
}

export interface Initialised {
  project: Project;
  /** With the choices in them, in a dry run too. */
  settings: Settings;
  models: string[];
  /** The context files that were missing. */
  created: string[];
  /** The folder of the vendored runtime, if there is one, and whether git ignores it. */
  vendored?: { folder: string; ignored: boolean };
  host?: Wiring;
  agents: AgentWiring[];
  /** Other agents that are installed, and not wired. */
  unwired: AgentId[];
  /** What `learn` would read. */
  history: { sessions: number; modelCalls: number };
}

/** Overwrites nothing and commits nothing, so it is safe to repeat. */
export async function initMemory(from: string, actor: Actor, choices: InitChoices): Promise<Initialised> {
  const unsupported = unsupportedPlatform();
  if (unsupported) throw failure(`${unsupported.problem} ${unsupported.remedy}`);
  const { dryRun = false, sessions, lessons, share } = choices;
  const cwd = realPath(from);
  const project =
    (choices.here ? undefined : findProject(cwd, { thorough: true })) ?? describeProject(cwd, cwd, findRepository(cwd));
  const { vendoring, install } = SETUPS[DEFAULT_HOST];
  const named = choices.agent ?? [DEFAULT_HOST];
  const others = AGENT_IDS.filter((id) => named.includes(id));
  checkWirable(project, others);

  const created = scaffold(project, dryRun || project.borrowed !== false);
  if (!dryRun) switchOn(memoryOf(project, cwd, actor));
  if (!dryRun) await chooseSettings(project, choices);
  if (choices.vendor && !dryRun) vendoring.add(project.workFolder);
  const isVendored = choices.vendor || vendoring.isIn(project.workFolder) || vendoring.isRunning();
  const wiresPlugin = choices.wire && named.includes(DEFAULT_HOST) && !dryRun && !isVendored;
  const host = wiresPlugin ? await install(project.workFolder) : undefined;
  const agents: AgentWiring[] = [];
  for (const agent of others) agents.push(await wireAgent(project, agent, dryRun));
  const ignored =
    isVendored && project.repository !== undefined && (await findIgnored(project.workFolder, [vendoring.folder])).length > 0;

  const memory = memoryOf(project, cwd, actor);
  if (!dryRun) tellIfAgent(memory, initNotice(choices));
  const settings = {
    ...memory.settings,
    ...(sessions && { 'git.sessions': sessions }),
    ...(lessons && { 'git.lessons': lessons }),
    ...(share && { share }),
  };
  const { picked } = planLearning(memory, findTranscripts(memory, Date.now() - FIRST_LOOK_DAYS * DAY), MAX_SESSIONS, false);
  const [first = DEFAULT_HOST, ...more] = unique([...named, ...(choices.agent ? [] : agentsInUse(project))]);
  const readers = readersOf(settings, [first, ...more]);
  return {
    project,
    settings,
    models: readers.flatMap((reader) => (modelName(reader) ? `${modelName(reader)} (provider ${reader.provider})` : [])),
    created,
    vendored: isVendored ? { folder: vendoring.folder, ignored } : undefined,
    host,
    agents,
    unwired: choices.agent || !choices.wire ? [] : unwiredAgents(project),
    history: { sessions: picked.length, modelCalls: countCalls(settings, picked) },
  };
}

function initNotice({ sessions, lessons, share, vendor, here, agent }: InitChoices): string {
  const flags = [
    agent && `--agent ${agent.join(',')}`,
    sessions && `--sessions ${sessions}`,
    lessons && `--lessons ${lessons}`,
    share && '--share',
    vendor && '--vendor',
    here && '--here',
  ];
  return `The agent ran "${['clawlike init', ...flags].filter(Boolean).join(' ')}".${share ? ' Your sessions now go to the remote.' : ''}`;
}

/** Switches the hooks off, or takes out the wiring of `only` some hosts. `kept` is where the memory stays. */
export async function uninstall(
  memory: Memory,
  dryRun: boolean,
  only?: HostId[],
): Promise<{ host?: Wiring; agents: AgentWiring[]; wasVendored: boolean; kept: string[] }> {
  const { project, actor } = memory;
  const setup = SETUPS[DEFAULT_HOST];
  const goes = (id: HostId): boolean => only?.includes(id) ?? true;
  const wasVendored = goes(DEFAULT_HOST) && setup.vendoring.isIn(project.workFolder);
  const kept = [`${project.root}/.clawlike`, ...(project.repository ? [project.store, SIDE_REF, JOURNAL_REF] : [])];
  const agents = AGENT_IDS.filter(goes).flatMap((agent) => unwireAgent(project, agent, dryRun));
  if (dryRun) return { agents, wasVendored, kept };

  // The plugin may also be installed for the whole user, and a running session keeps its hooks.
  if (!only) {
    createOnce(offSwitch(project));
    // Node is not started any more, so hooks/off-notice.sh gives this notice.
    if (actor.by === 'agent') createOnce(storePath(project, 'off-untold'));
    remove(project.cache);
  } else
    tellIfAgent(
      memory,
      `The agent ran "clawlike uninstall --agent ${only.join(',')}". Undo: clawlike init --agent ${only.join(',')}`,
    );
  // Somebody who works with other agents alone need not hear of Claude Code.
  const hasPlugin = goes(DEFAULT_HOST) && (agents.length === 0 || setup.isChosen(project));
  const host = hasPlugin ? await setup.uninstall(project.workFolder) : undefined;
  if (wasVendored) setup.vendoring.remove(project.workFolder);
  return { host, agents, wasVendored, kept };
}

/** No hook has run since `uninstall`, so only their times tell which transcripts were written with memory off. */
function switchOn(memory: Memory): void {
  const { project, transcripts } = memory;
  const offSince = stat(offSwitch(project))?.mtimeMs;
  if (offSince !== undefined) markUnheard(project, transcripts, findTranscripts(memory, offSince));
  remove(offSwitch(project));
  remove(storePath(project, 'off-untold'));
}

async function chooseSettings(project: Project, { sessions, lessons, share }: InitChoices): Promise<void> {
  if (project.repository) notePlace(project.repository, project.place);
  // What is here already is no news.
  if (!readHeard(project)) announceArrivals(project);
  if (lessons) {
    writeSetting(project, 'repo', 'git.lessons', lessons);
    if (explainSettings(project).origins['git.lessons'] === settingsFile(project, 'clone'))
      writeSetting(project, 'clone', 'git.lessons', undefined);
  }
  if (share) writeSetting(project, 'clone', 'share', true);
  if (sessions) writeSetting(project, 'clone', 'git.sessions', sessions);
  // An unsigned commit of ours would block the user's push.
  const signs =
    project.repository && (await askGit(project.root, ['config', '--type=bool', '--get', 'commit.gpgsign'])) === 'true';
  if (signs && explainSettings(project).origins['git.lessons'] === 'default')
    writeSetting(project, 'clone', 'git.lessons', 'leave');
}
