import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { failure } from '../../base/errors.ts';
import { readOwn, readState, realPath, signature, stat } from '../../base/files.ts';
import { packageRoot } from '../../base/package.ts';
import { timestamp } from '../../base/text.ts';
import { findClaude } from '../../model/providers/find-claude.ts';
import { cachePath } from '../../project/cache.ts';
import { displayPath } from '../../project/display-path.ts';
import { readLog } from '../../project/log.ts';
import type { Project } from '../../project/project.ts';
import { dropEntries, locateState } from '../../project/state-files.ts';
import { offSwitch } from '../../project/store.ts';
import { type Checked, type Finding, type Fix, fault, found, warning } from '../../upkeep/doctor/finding.ts';
import { switchFindings } from '../../upkeep/doctor/tools.ts';
import type { WiringCheck } from '../setup.ts';
import { fireHook, hookCommands } from './fire-hook.ts';
import { installedPlugins } from './plugins.ts';
import { type HostSettings, readHostSettings } from './settings.ts';
import { isVendored, VENDOR_FOLDER } from './vendor.ts';
import { findMarketplace, PLUGIN, wireHost } from './wiring.ts';

/** It takes the whole way from bash to the envelope, and unlike SessionStart it opens no session and starts no worker. */
const PROBE_EVENT = 'SubagentStart';

export async function checkHost(project: Project): Promise<WiringCheck> {
  const settings = readHostSettings(project);
  const wiring = isVendored(project.workFolder) ? checkVendored(project) : await checkPlugin(project, settings);
  const { copy } = wiring;
  const [theirs, own] = [copy && versionOf(copy), versionOf(packageRoot())];
  const findings = found(
    ...switchFindings(project),
    ...settings.problems.map((problem) => fault(problem, 'Claude Code cannot use these settings until then.')),
    settings.hooksOffIn &&
      fault(`"disableAllHooks" is set in ${displayPath(project, settings.hooksOffIn)}.`, 'Remove it, or no hook runs.'),
    ...wiring.findings,
    theirs &&
      theirs !== own &&
      warning(
        `The hooks are version ${theirs}, and this command is ${own}.`,
        isVendored(project.workFolder) ? 'Run "clawlike init --vendor" with the newer one.' : 'Update the older one.',
      ),
  );
  return { ...wiring, findings };
}

function checkVendored({ workFolder }: Project): WiringCheck {
  const copy = join(workFolder, VENDOR_FOLDER);
  const wired = readOwn(join(workFolder, '.claude/settings.json')) ?? '';
  const isWired = (command: string): boolean => wired.includes(VENDOR_FOLDER + (/\/hooks\/[\w.-]+/.exec(command)?.[0] ?? ''));
  const missing = [...hookCommands(copy)].flatMap(([event, commands]) => (commands.every(isWired) ? [] : event));
  const findings = found(
    missing.length > 0 &&
      fault(`.claude/settings.json does not run the vendored hooks for ${missing.join(', ')}.`, 'Run "clawlike init --vendor".'),
  );
  return { detail: `vendored in ${VENDOR_FOLDER}`, findings, copy };
}

async function checkPlugin(project: Project, { plugins }: HostSettings): Promise<WiringCheck> {
  const broken = (finding: Finding): WiringCheck => ({ detail: 'the plugin does not load', findings: [finding] });
  if (!findClaude()) {
    const remedy = 'Install Claude Code or add it to PATH, then run "clawlike init".';
    const level = plugins.get(PLUGIN)?.enabled ? warning : fault;
    return {
      detail: 'Claude Code was not found',
      findings: [level('"claude" is not on PATH, so it cannot say what it loads.', remedy)],
    };
  }
  const setting = plugins.get(PLUGIN);
  // Somebody chose this, so --fix leaves it.
  if (setting?.enabled === false)
    return broken(fault(`The plugin is disabled in ${displayPath(project, setting.file)}.`, 'Run "clawlike init".'));
  const repairable = (problem: string): WiringCheck =>
    broken(fault(problem, 'Run "clawlike init".', stat(offSwitch(project)) ? undefined : wiringFix(project)));
  const marketplace = await findMarketplace(project.workFolder);
  if (!marketplace || !setting) return repairable('The plugin is not installed for this repository.');
  const copy = marketplace.source === 'directory' ? marketplace.path : installedPlugins(project).get(PLUGIN);
  if (!copy) return repairable('The plugin is enabled, but has not been installed for this repository.');
  if (!stat(join(copy, 'hooks/hooks.json')))
    return repairable(`Claude Code looks for the plugin in ${copy}, from where it has been moved or deleted.`);
  return { detail: `the plugin is enabled, and runs from ${copy}`, findings: [], copy };
}

function wiringFix(project: Project): Fix {
  const run = async (): Promise<void> => {
    const { commands, error = '"claude" is not on PATH' } = await wireHost(project.workFolder);
    if (commands.length > 0) throw failure(`${error}. To finish, run: ${commands.join(' && ')}`);
  };
  return { does: 'install the plugin for this repository', run };
}

/** With no copy wired, this one is tried, so that a second fault does not hide behind the first. */
export async function checkHook(project: Project, wired: string | undefined): Promise<Checked> {
  if (switchFindings(project).length > 0) return { detail: 'the hooks are switched off', findings: [], skipped: true };
  const copy = wired ?? packageRoot();
  const [session, started] = [`doctor-${randomUUID()}`, timestamp()];
  // An empty memory gives a subagent nothing, so the proof of a whole run is the count of parts that loading the envelope leaves.
  const count = cachePath(project, 'envelope-subagent.slots');
  const before = signature(count);
  const result = await fireHook(copy, PROBE_EVENT, session, project.workFolder);
  dropEntries(locateState(project), [session]);

  const hook = `${PROBE_EVENT} of ${realPath(copy) === realPath(packageRoot()) ? 'this copy' : displayPath(project, copy)}`;
  if (result.ok && (result.context !== '' || signature(count) !== before))
    return { detail: `${hook} ran, and ${result.context ? 'gave the memory' : 'had nothing to give yet'}`, findings: [] };
  const logged = readLog(project).findLast(({ level, at }) => level === 'error' && at >= started);
  const cause = result.ok ? (logged?.message ?? 'it ended without loading the memory') : result.cause;
  const remedy = isVendored(project.workFolder)
    ? 'Copy the runtime in again, with "clawlike init --vendor" from an installed clawlike.'
    : `Run ${copy}/bin/clawlike --version, which builds that copy or says why it cannot. Failing that, install it again.`;
  return { detail: hook, findings: [fault(`The hook failed: ${cause.replace(/\.$/, '')}.`, remedy)] };
}

const versionOf = (copy: string): string | undefined => readState<{ version?: string }>(join(copy, 'package.json'))?.version;
