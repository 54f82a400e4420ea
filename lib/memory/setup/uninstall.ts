import { join } from 'node:path';
import { createOnce, remove, stat } from '../../base/files.ts';
import { cacheHome, configHome } from '../../base/homes.ts';
import { packageRoot } from '../../base/package.ts';
import { askGit } from '../../git/git.ts';
import { JOURNAL_REF, SIDE_REF } from '../../git/side-ref.ts';
import { DEFAULT_HOST } from '../../hosts/registry.ts';
import type { Trace, Wiring } from '../../hosts/setup.ts';
import { AGENT_IDS, SETUPS } from '../../hosts/setups.ts';
import { countProgress } from '../../lessons/standing.ts';
import type { Project } from '../../project/project.ts';
import { offSwitch, storePath } from '../../project/store.ts';
import type { HostId } from '../../sessions/session-ref.ts';
import { findExported } from '../../transfer/export/plan.ts';
import type { Memory } from '../open.ts';
import { tellIfAgent } from '../write.ts';
import { type AgentWiring, filesOfAgents, unwire } from './agents.ts';

export interface Uninstalled {
  host?: Wiring;
  agents: AgentWiring[];
  wasVendored: boolean;
  /** Where the memory stays. */
  kept: string[];
  /** All that stays on this machine, unless only some agents were taken out. */
  left: Trace[];
  /** Decisions that only this clone has. */
  unpublished: number;
}

/** Switches the hooks off, or takes out the wiring of `only` some hosts. */
export async function uninstall(memory: Memory, dryRun: boolean, only?: HostId[]): Promise<Uninstalled> {
  const { project, actor } = memory;
  const setup = SETUPS[DEFAULT_HOST];
  const goes = (id: HostId): boolean => only?.includes(id) ?? true;
  const wasVendored = goes(DEFAULT_HOST) && setup.vendoring.isIn(project.workFolder);
  const kept = [`${project.root}/.clawlike`, ...(project.repository ? [project.store, SIDE_REF, JOURNAL_REF] : [])];
  const { unpublished } = countProgress(project);
  const others = AGENT_IDS.filter(goes).flatMap((agent) =>
    unwire(project, agent, SETUPS[agent].title, filesOfAgents(project, [agent]), dryRun),
  );
  const own = goes(DEFAULT_HOST) ? [...setup.hintFiles(project.workFolder), setup.readPermission(project)] : [];
  const agents = [...unwire(project, DEFAULT_HOST, 'Claude Code', own, dryRun), ...others];
  const outcome = async (host?: Wiring): Promise<Uninstalled> => ({
    host,
    agents,
    wasVendored,
    kept,
    unpublished,
    left: only ? [] : await findTraces(project),
  });
  if (dryRun) return outcome();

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
  const hasPlugin = goes(DEFAULT_HOST) && (others.length === 0 || setup.isChosen(project));
  const host = hasPlugin ? await setup.uninstall(project.workFolder) : undefined;
  if (wasVendored) setup.vendoring.remove(project.workFolder);
  return outcome(host);
}

const DELETE_REFS = `git for-each-ref --format='delete %(refname)' refs/clawlike/ | git update-ref --stdin`;

async function findTraces(project: Project): Promise<Trace[]> {
  const { root, mainRoot, repository } = project;
  const claude = SETUPS[DEFAULT_HOST];
  const hasRefs = repository && (await askGit(repository.top, ['for-each-ref', '--count=1', 'refs/clawlike/']));
  const exported = await findExported(project, claude.files).catch(() => []);
  const onDisk = (...traces: (Trace | false)[]): Trace[] =>
    traces.filter((trace): trace is Trace => trace !== false && stat(trace.path) !== undefined);
  return [
    ...onDisk(
      { path: join(root, '.clawlike'), holds: 'context files, team lessons and sessions' },
      mainRoot !== root && { path: join(mainRoot, '.clawlike'), holds: 'the same, in the main checkout' },
      repository !== undefined && { path: project.store, holds: "personal lessons, candidates and this clone's settings" },
    ),
    ...(hasRefs ? [{ path: 'refs/clawlike/', holds: 'sessions and decisions, in git', remove: DELETE_REFS }] : []),
    ...exported.map(({ path }) => ({ path, holds: 'exported lessons, between its two clawlike markers' })),
    ...claude.traces(project),
    ...onDisk(
      { path: configHome(), holds: 'your settings, keys and global lessons, for all your repositories' },
      { path: cacheHome(), holds: "the day's count of model calls, and other repositories' caches" },
      !claude.vendoring.isRunning() && { path: packageRoot(), holds: 'this program' },
    ),
  ];
}
