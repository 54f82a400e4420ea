import { messageOf } from '../base/errors.ts';
import { withLock } from '../base/lock.ts';
import { DEFAULT_HOST } from '../hosts/registry.ts';
import { SETUPS } from '../hosts/setups.ts';
import { lessonsLock } from '../lessons/folders.ts';
import { logError } from '../project/log.ts';
import { leaveNoticeOnce } from '../project/notices.ts';
import type { Settings } from '../project/settings-schema.ts';
import { refreshExport } from '../transfer/export/plan.ts';
import type { Memory } from './open.ts';

export const autoTargets = (settings: Settings): string[] =>
  settings['export.auto'].split(',').flatMap((target) => target.trim() || []);

/** The change to the memory has been made by now, so a region that cannot be written is told of, and fails nothing. */
export async function keepExportsCurrent({ project, settings }: Memory): Promise<void> {
  for (const target of autoTargets(settings)) {
    try {
      await withLock(lessonsLock(project), () => refreshExport(project, SETUPS[DEFAULT_HOST].files, target));
    } catch (error) {
      logError(project, 'export', messageOf(error));
      leaveNoticeOnce(project, `export ${messageOf(error)}`, `${messageOf(error)} Then run "clawlike sync".`);
    }
  }
}
