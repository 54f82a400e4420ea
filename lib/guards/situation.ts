import { type Call, NO_DISK } from './call.ts';
import { noProgress, type Progress, type Watch } from './progress.ts';
import type { Step } from './shell/read-shell.ts';

/**
 * What a guard's conditions ask about, beyond the call. A hook asks git and the transcript, and a backtest or an example its own
 * record, so one matcher serves them all. Nothing is looked up until a condition needs it. Paths are absolute.
 */
export interface Situation extends Pick<Watch, 'disk' | 'isHere'> {
  /** The branch that is out in a folder, if that is known. */
  branch(folder: string): string | undefined;
  /** The files that git has for a commit or a push to take. Where git is not asked, the session's own changes stand for them. */
  taken?(step: Step, call: Call): string[] | undefined;
  /** Those that something other than the agent's edits, such as a generator, has changed during the turn. */
  generated?(progress: Progress): string[];
  ignored?(paths: string[]): string[];
  progress(needs: string[]): Progress;
  /** For an example: a condition on the branch, the changed files or a new file holds unless the example shows otherwise. */
  assumes?: boolean;
}

/** A new session, in no repository. */
export const NOTHING_KNOWN: Situation = { disk: NO_DISK, isHere: () => true, branch: () => undefined, progress: noProgress };
