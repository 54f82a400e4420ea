import { readState, writeState } from '../base/files.ts';
import type { Project } from '../project/project.ts';
import { storePath } from '../project/store.ts';

export interface ShareState {
  /** This clone's name, which ends its remote branch's. */
  clone?: string;
  /** The remote and commit of the last push. */
  pushed?: string;
  /** A push was started that may have arrived, even if it was killed or timed out. */
  attempted?: boolean;
  pushedAt?: number;
  fetchedAt?: number;
  /** The remote-tracking branch of each other clone, as it was when it was last looked at. */
  tracked?: Record<string, string>;
  /** For each project's folder, a fingerprint of the commits that its team folder mirrors. */
  mirrored?: Record<string, string | undefined>;
  /** A purge has rewritten the history, so the next push must replace the remote's. */
  rewritten?: boolean;
  /** Why the working branch of a cloud sandbox was last not pushed. */
  heldBack?: string;
}

export const REMOTE_PREFIX = 'refs/heads/clawlike-sessions/';
export const PEERS_PREFIX = 'refs/clawlike/peers/';

export const shareLock = (project: Project): string => storePath(project, 'locks', 'share');

export function readShareState(project: Project): ShareState {
  return readState<ShareState>(storePath(project, 'share.json')) ?? {};
}

/** Whether the remote may still hold a session that was purged here. */
export function owesRewrite(project: Project): boolean {
  const { rewritten, pushed, attempted } = readShareState(project);
  return rewritten === true && (pushed !== undefined || attempted === true);
}

export function updateShareState(project: Project, changes: ShareState): void {
  writeState(storePath(project, 'share.json'), { ...readShareState(project), ...changes });
}
