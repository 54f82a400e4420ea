import { messageOf } from '../base/errors.ts';
import { estimateTokens } from '../base/text.ts';
import type { Position } from '../envelope/refresh-rules.ts';
import { sessionFolder } from '../hosts/claude/environment.ts';
import { type HookOutput, writeOutput } from '../hosts/claude/output.ts';
import { type Payload, readPayload } from '../hosts/claude/payload.ts';
import { type Injection, logInjection } from '../lessons/fired.ts';
import { isLateRun, waitForLateRuns } from '../project/late.ts';
import { logError } from '../project/log.ts';
import { findProject, type Project } from '../project/project.ts';
import { loadSettings } from '../project/settings.ts';
import type { Settings } from '../project/settings-schema.ts';

export interface Hook {
  payload: Payload;
  project: Project;
  settings: Settings;
  position: Position;
  /** Notes for the session file that the model is given `text`, and returns it. */
  injected: (how: Injection['how'], about: { lesson: { id: string } }[], text: string) => string;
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
  const session = payload.session_id;
  if (!isLateRun()) await attempt(() => waitForLateRuns(project, session));
  const position = { session, transcript: payload.transcript_path, window: payload.context_window_size };
  const injected: Hook['injected'] = (how, about, text) => {
    attempt(() =>
      logInjection(project, session, { how, lessons: about.map(({ lesson }) => lesson.id), tokens: estimateTokens(text) }),
    );
    return text;
  };
  const output = await attempt(() => handle({ payload, project, settings: loadSettings(project), position, injected, attempt }));
  if (output && Object.keys(output).length > 0) writeOutput(output);
}
