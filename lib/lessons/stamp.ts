import { type Dirent, readdirSync } from 'node:fs';
import { signature, stampOf, stat } from '../base/files.ts';
import { fingerprint } from '../base/text.ts';
import { leadsOutside } from '../base/text-file.ts';
import type { Project } from '../project/project.ts';
import { lessonFolders } from './folders.ts';
import { overlaySummary } from './journal/overlay.ts';

/** For each folder of lessons, its entries in any order, and for each its size and a number that changes when it does. */
export type Scan = Map<string, { entries: Dirent[]; stamps: number[]; sizes: number[] }>;

/** A prompt waits for this, with thousands of files. */
export function scanLessons(project: Project): Scan {
  return new Map(
    lessonFolders(project).map((folder) => {
      const isRead = stat(folder)?.isDirectory() && !leadsOutside(folder, project.boundary);
      const entries = isRead ? readdirSync(folder, { withFileTypes: true }) : [];
      const sizes: number[] = [];
      const stamps = entries.map(({ name }) => {
        const stats = stat(`${folder}/${name}`);
        sizes.push(stats?.size ?? 0);
        return stampOf(stats);
      });
      return [folder, { entries, stamps, sizes }];
    }),
  );
}

/** Changes when a lesson is added, removed or replaced, as by a command, a fetch, a pull or a checkout. */
export function foldersStamp(project: Project): string {
  return fingerprint([...lessonFolders(project).map(signature), overlaySummary(project).digest].join());
}

/** Changes whenever any lesson does. */
export function lessonsStamp(project: Project, scan: Scan, folders: string = foldersStamp(project)): string {
  let sum = 0;
  for (const { stamps } of scan.values()) for (const stamp of stamps) sum = (sum + stamp) | 0;
  return `${folders} ${sum}`;
}
