import { type Dirent, readdirSync } from 'node:fs';
import { signature, stampOf, stat } from '../base/files.ts';
import { fingerprint } from '../base/text.ts';
import { leadsOutside } from '../base/text-file.ts';
import { cachePath, readCache, writeCache } from '../project/cache.ts';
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

/** How many files a hook looks at. A thousand take a third as long as starting Node does, and a prompt's worker looks at all. */
export const MOST_FILES = { prompt: 500, start: 2_000 };
const OF_MANY = 'lessons.stamp';

export interface Look {
  /** Changes whenever any lesson does. */
  stamp: string;
  /** Absent where the files were not looked at. */
  scan?: Scan;
  /** For a memory that is too large for a session's start to look at each file: the file that changes when anything else has seen an edit. */
  witness?: string;
}

/** With more than `most` files it goes by the folders, and by what the worker or a command last saw in them. */
export function lookAtLessons(project: Project, folders: string, most: number = Number.POSITIVE_INFINITY): Look {
  const known = readCache<{ folders: string; stamp: string; files: number }>(project, OF_MANY);
  const witnessOf = (files: number): string | undefined => (files > MOST_FILES.start ? cachePath(project, OF_MANY) : undefined);
  if (known?.folders === folders && known.files > most) return { stamp: known.stamp, witness: witnessOf(known.files) };
  const scan = scanLessons(project);
  const stamps = [...scan.values()].flatMap((folder) => folder.stamps);
  const [stamp, files] = [`${folders} ${stamps.reduce((sum, one) => (sum + one) | 0, 0)}`, stamps.length];
  if (files > MOST_FILES.prompt && known?.stamp !== stamp) writeCache(project, OF_MANY, { folders, stamp, files });
  return { stamp, scan, witness: witnessOf(files) };
}
