import { join, relative } from 'node:path';
import { activeBackoff, recordSuccess } from '../base/backoff.ts';
import { pushOwnCommits } from '../git/push-branch.ts';
import { leaveNoticeOnce } from '../project/notices.ts';
import type { Project } from '../project/project.ts';
import type { Settings } from '../project/settings-schema.ts';
import { openRemote, recordRemoteFailure } from './exchange.ts';
import { updateShareState } from './share-state.ts';

/** Gets the memory out of a cloud sandbox before it is deleted. Returns why that failed, if it did. */
export async function pushFromSandbox(
  project: Project,
  settings: Settings,
  ignoreBackoff: boolean = false,
): Promise<string | undefined> {
  const { repository } = project;
  if (!settings.share) {
    const advice =
      "To keep them, set CLAWLIKE_SHARE=1 in this cloud environment's variables: they are then pushed on the working branch.";
    leaveNoticeOnce(project, 'cloud without sharing', `Sessions are lost with this sandbox, since sharing is off. ${advice}`);
    return undefined;
  }
  const remote = repository && !project.borrowed && (await openRemote(repository, settings));
  if (!remote || (!ignoreBackoff && activeBackoff(project.store, 'push'))) return undefined;
  const result = await pushOwnCommits(remote, relative(repository.top, join(project.root, '.clawlike')));
  if (!result.ok) return recordRemoteFailure(project, 'push', result);
  recordSuccess(project.store, 'push');
  updateShareState(project, { heldBack: result.heldBack, ...(result.pushed && { pushedAt: Date.now() }) });
  if (result.heldBack)
    leaveNoticeOnce(
      project,
      result.heldBack,
      `The memory is committed but not pushed: ${result.heldBack}. Your next push takes it along.`,
    );
  return undefined;
}
