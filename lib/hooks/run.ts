import { messageOf } from '../base/errors.ts';
import { logError } from '../base/log.ts';
import { findProject, type Project } from '../base/project.ts';
import { loadSettings } from '../base/settings.ts';
import type { Settings } from '../base/settings-schema.ts';
import { sessionFolder } from '../host/environment.ts';
import type { HookOutput } from '../host/output.ts';
import { type Payload, readPayload } from '../host/payload.ts';

export interface Hook {
  payload: Payload;
  project: Project;
  settings: Settings;
  /** Runs a step whose failure must not cost the steps after it. */
  attempt: <T>(step: () => T | Promise<T>) => Promise<T | undefined>;
}

/** A hook never fails the session: any fault is logged for `status`, and the exit code stays 0. */
export async function runHook(event: string, handle: (hook: Hook) => HookOutput | Promise<HookOutput>): Promise<void> {
  const payload = readPayload(event);
  const project = payload && findProject(payload.cwd ?? sessionFolder() ?? process.cwd(), sessionFolder());
  if (!payload || !project) return;
  const attempt: Hook['attempt'] = async (step) => {
    try {
      return await step();
    } catch (error) {
      logError(project, event, messageOf(error));
      return undefined;
    }
  };
  const output = await attempt(() => handle({ payload, project, settings: loadSettings(project), attempt }));
  if (output && Object.keys(output).length > 0) process.stdout.write(`${JSON.stringify(output)}\n`);
}
