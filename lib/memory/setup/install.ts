import { join, relative } from 'node:path';
import { failure } from '../../base/errors.ts';
import { isInside, realPath, remove, stat } from '../../base/files.ts';
import { unsupportedPlatform } from '../../base/platform.ts';
import { findRepository } from '../../base/repository.ts';
import { unique } from '../../base/text.ts';
import { DAY } from '../../base/units.ts';
import { findProject } from '../../context/find-project.ts';
import { scaffold } from '../../context/scaffold.ts';
import { askGit, findIgnored } from '../../git/git.ts';
import { listChanges } from '../../git/state.ts';
import { excludeInClone, staysOutOfGit } from '../../git/visibility.ts';
import { DEFAULT_HOST } from '../../hosts/registry.ts';
import type { WiredFile, Wiring } from '../../hosts/setup.ts';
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
import { type AgentWiring, agentsInUse, filesOfAgents, readersOf, unwiredAgents, wireAgent } from './agents.ts';
import { addFiles, dueAmong, isPresent, namesOf, topOf } from './wired-files.ts';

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
  /** Let Claude Code run the commands that only read, without asking. */
  allowReads?: boolean;
  /** Leave a hint, and the rules as text, for a teammate who has not installed the plugin. */
  hint?: boolean;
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
  /** The file that holds the permission, and those of the hint, if they were asked for. */
  permission?: string;
  hint: string[];
  /** Those of the hint's files that git ignores, from the folder in which `init` ran. */
  ignoredHint: string[];
  /** What the team has yet to get, from the folder in which `init` ran. */
  toCommit: string[];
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
  const { vendoring, install, hintFiles, readPermission } = SETUPS[DEFAULT_HOST];
  const named = choices.agent ?? [DEFAULT_HOST];
  const others = AGENT_IDS.filter((id) => named.includes(id));
  const permission = choices.allowReads ? [readPermission(project)] : [];
  const hint = choices.hint ? hintFiles(project.workFolder) : [];
  // Nothing is written unless every file can be merged into.
  for (const file of dueAmong([...filesOfAgents(project, others), ...permission, ...hint])) file.check();

  const created = scaffold(project, dryRun || project.borrowed !== false);
  if (!dryRun) switchOn(memoryOf(project, cwd, actor));
  if (!dryRun) await chooseSettings(project, choices);
  if (choices.vendor && !dryRun) vendoring.add(project.workFolder);
  const isVendored = choices.vendor || vendoring.isIn(project.workFolder) || vendoring.isRunning();
  const wiresPlugin = choices.wire && named.includes(DEFAULT_HOST) && !dryRun && !isVendored;
  const host = wiresPlugin ? await install(project.workFolder) : undefined;
  addFiles(project, hint, dryRun);
  if (addFiles(project, permission, dryRun) === 'done') await keepOutOfGit(project, permission);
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
  const hintPaths = project.repository ? hint.map(({ path }) => relative(cwd, path)) : [];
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
    permission: namesOf(permission, topOf(project))[0],
    hint: namesOf(hint, topOf(project)),
    ignoredHint: hintPaths.length > 0 ? await findIgnored(cwd, hintPaths) : [],
    toCommit: dryRun ? [] : await findUncommitted(project, cwd),
    history: { sessions: picked.length, modelCalls: countCalls(settings, picked) },
  };
}

/** Claude Code has git ignore a person's own settings only if it creates them itself. */
async function keepOutOfGit({ repository }: Project, files: WiredFile[]): Promise<void> {
  for (const { path } of files) {
    if (repository && !(await staysOutOfGit(path))) excludeInClone(repository, `/${relative(repository.mainTop, path)}`);
  }
}

/** The memory and the wiring, as far as they differ from HEAD. */
export async function findUncommitted(project: Project, cwd: string): Promise<string[]> {
  const { repository, workFolder } = project;
  if (!repository) return [];
  const { vendoring, hintFiles } = SETUPS[DEFAULT_HOST];
  const wiring = [...hintFiles(workFolder), ...AGENT_IDS.flatMap((agent) => SETUPS[agent].files(repository.top))];
  const paths = unique([
    join(workFolder, '.clawlike'),
    ...(vendoring.isIn(workFolder) ? vendoring.paths(workFolder) : []),
    ...wiring.filter(isPresent).map(({ path }) => path),
  ]);
  // The memory works while git does not, and `status` reports that.
  const changed = await listChanges(repository.top, paths).catch(() => undefined);
  return paths
    .filter((path) => changed?.some((name) => isInside(path, join(repository.top, name))) ?? true)
    .map((path) => relative(cwd, path));
}

function initNotice({ sessions, lessons, share, vendor, here, agent, allowReads, hint }: InitChoices): string {
  const flags = [
    agent && `--agent ${agent.join(',')}`,
    sessions && `--sessions ${sessions}`,
    lessons && `--lessons ${lessons}`,
    share && '--share',
    vendor && '--vendor',
    here && '--here',
    allowReads && '--allow-reads',
    hint && '--hint',
  ];
  return `The agent ran "${['clawlike init', ...flags].filter(Boolean).join(' ')}".${share ? ' Your sessions now go to the remote.' : ''}`;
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
