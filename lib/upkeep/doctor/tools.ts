import { accessSync, constants } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { isExecutable } from '../../base/child.ts';
import { readState, stat } from '../../base/files.ts';
import { cacheHome, configHome } from '../../base/homes.ts';
import { packageRoot } from '../../base/package.ts';
import { unsupportedPlatform } from '../../base/platform.ts';
import { ancestors } from '../../base/repository.ts';
import { count, timestamp } from '../../base/text.ts';
import { DAY } from '../../base/units.ts';
import { askModel, isClientMissing, missingKey, modelBackoff, modelName } from '../../model/ask.ts';
import { callsToday } from '../../model/budget.ts';
import { describeNoModel, type ModelSettings } from '../../model/reader.ts';
import { readLog } from '../../project/log.ts';
import type { Project } from '../../project/project.ts';
import type { Settings } from '../../project/settings-schema.ts';
import { isDisabledByVariable, offSwitch } from '../../project/store.ts';
import { isWorkerRunning } from '../../worker/drain.ts';
import { listJobs } from '../../worker/queue.ts';
import { type Checked, type Finding, fault, found, warning } from './finding.ts';

const OTHER_PROVIDER = 'choose another provider with "clawlike config set provider NAME"';

const GREETING = {
  purpose: 'doctor',
  system: 'This is a test of the connection. Answer with "ready" set to true.',
  prompt: 'Are you ready?',
  schema: z.object({ ready: z.boolean() }),
};

export function checkNode(version: string = process.versions.node): Checked {
  const { engines } = readState<{ engines?: { node?: string } }>(join(packageRoot(), 'package.json')) ?? {};
  const least = engines?.node?.replace('>=', '') ?? '20';
  const chosen = process.env.CLAWLIKE_NODE;
  const findings = found(
    version.localeCompare(least, 'en', { numeric: true }) < 0 &&
      fault(`Node ${version} is older than ${least}.`, 'Install a newer one, or set CLAWLIKE_NODE to its path.'),
    chosen && !isExecutable(chosen) && warning(`CLAWLIKE_NODE is ${chosen}, which cannot be run.`, 'Correct or unset it.'),
  );
  return { detail: `${version}, at ${process.execPath}`, findings };
}

export async function checkProviders(project: Project, readers: ModelSettings[], mayCall: boolean): Promise<Checked> {
  const all: Checked[] = [];
  for (const reader of readers) all.push(await checkProvider(project, reader, mayCall));
  const findings = new Map(all.flatMap((one) => one.findings).map((finding) => [finding.problem, finding]));
  return { detail: all.map(({ detail }) => detail).join('. '), findings: [...findings.values()] };
}

async function checkProvider(project: Project, settings: ModelSettings, mayCall: boolean): Promise<Checked> {
  const model = modelName(settings);
  if (!model) return { detail: describeNoModel(settings), findings: [] };
  const findings = providerFindings(settings);
  const detail = `${model}, through ${settings.provider}`;
  if (!mayCall) return { detail: `${detail}; not called (--call-model tries it)`, findings };
  if (findings.length > 0) return { detail: `${detail}; it could not be called`, findings };
  const answer = await askModel(project, settings, GREETING);
  if (answer.ok) return { detail: `${detail}; it answered`, findings };
  const remedy = `Check the login or key, and "model" and "baseUrl" in "clawlike config"; or ${OTHER_PROVIDER}.`;
  return { detail, findings: [fault(`The call failed: ${answer.message}.`, remedy)] };
}

function providerFindings(settings: Settings): Finding[] {
  const missing = missingKey(settings);
  const paused = modelBackoff(settings);
  return found(
    isClientMissing(settings) &&
      fault(`The provider is ${settings.provider}, which is not on PATH.`, `Add it, or ${OTHER_PROVIDER}.`),
    missing !== undefined && fault(`${missing} is not set.`, `Set it in the environment or in ${join(configHome(), '.env')}.`),
    paused &&
      warning(
        `Calls are paused until ${timestamp(paused.until)}: ${paused.reason}.`,
        `Built-in extraction stands in until then. Remove the cause, or ${OTHER_PROVIDER}.`,
      ),
    callsToday() >= settings.dailyCalls &&
      warning(`Today's ${count(settings.dailyCalls, 'model call')} are spent.`, 'Wait for midnight UTC, or raise "dailyCalls".'),
  );
}

export function checkBackground(project: Project): Checked {
  const jobs = listJobs(project).length;
  const errors = readLog(project).filter(({ level, at }) => level === 'error' && Date.parse(at) > Date.now() - DAY);
  const last = errors.at(-1);
  const findings = found(
    jobs > 0 &&
      !isWorkerRunning(project) &&
      warning(`No worker is running the ${count(jobs, 'queued job')}.`, 'Run "clawlike sync".'),
    !canWrite(project.cache) &&
      warning(
        `${cacheHome()} cannot be written from here, so commands are slower and call no model.`,
        "In an agent's sandbox that is as it should be. Otherwise check its permissions, or set XDG_CACHE_HOME.",
      ),
    last &&
      warning(
        `${count(errors.length, 'error')} in the last day; the latest, from ${last.area}: ${last.message}`,
        '"clawlike status" lists them.',
      ),
  );
  return { detail: `${count(jobs, 'job')} queued`, findings };
}

function canWrite(path: string): boolean {
  try {
    accessSync(ancestors(path).find(stat) ?? path, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

export function switchFindings(project: Project): Finding[] {
  const unsupported = unsupportedPlatform();
  return found(
    unsupported && fault(unsupported.problem, unsupported.remedy),
    stat(offSwitch(project)) && fault('"clawlike uninstall" has switched the hooks off in this clone.', 'Run "clawlike init".'),
    isDisabledByVariable() && fault('CLAWLIKE_DISABLE switches every hook off.', 'Unset it.'),
  );
}
