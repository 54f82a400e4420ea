import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { HALF_WRITTEN, realPath, remove, stat } from '../base/files.ts';
import { isRunning } from '../base/processes.ts';
import type { Project } from '../project/project.ts';
import { sessionFolders } from '../sessions/store.ts';

/** Deletes the temporary files of killed processes, which would show in `git status` or keep the words of a purged session. */
export function sweepHalfWritten(project: Project): void {
  for (const folder of [project.context, project.lessons, ...sessionFolders(project)]) {
    for (const name of stat(folder)?.isDirectory() && realPath(folder) === folder ? readdirSync(folder) : []) {
      const pid = HALF_WRITTEN.exec(name)?.[1];
      if (pid && !isRunning(Number(pid))) remove(join(folder, name));
    }
  }
}
