import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { realPath, stat } from '../base/files.ts';
import { configHome } from '../base/homes.ts';
import { packageRoot } from '../base/package.ts';
import { unique } from '../base/text.ts';
import { listContextPaths, memoriesAbove } from '../context/files.ts';
import { lessonFolders } from '../lessons/folders.ts';
import { overlayGrounds } from '../lessons/journal/overlay.ts';
import type { Look } from '../lessons/stamp.ts';
import { cachePath, dropCache, writeCacheText } from '../project/cache.ts';
import type { Project } from '../project/project.ts';
import type { CacheName } from '../project/state.ts';
import { storePath } from '../project/store.ts';
import type { Audience, Delivery } from './delivery.ts';
import type { Envelope } from './render-envelope.ts';

// What hooks/idle.sh and hooks/slots.sh answer from, so that only an envelope's first slot needs Node. Each file ends with
// its grounds, a mark and a path to a line, which may start at the project:
//
//   =  this copy of the package made it        +  this path is there, and has not changed since
//   >  this clone's mark is no older           -  this path is not there
//   <  this path is older, or not there        @  this symlink leads to the path on the next line

export interface Grounds {
  /** Git's files, the context files and the lessons' folders, as watched. The scripts look at each file in a folder. */
  memory: string[];
  /** What else a part was made from, as watched. Nothing if bash cannot tell when the part stops holding. */
  sources: string[] | undefined;
  asOf: Date;
  /** The lessons' stamp at that time. */
  stamp: string;
}

/** Leaves the number of parts with the lessons' stamp, and all of them but the first, whose slot has more to do than print. */
export function cacheParts(project: Project, delivery: Delivery, audience: Audience, envelope: Envelope, grounds: Grounds): void {
  if (!delivery.encode) return;
  const { memory, sources, asOf, stamp } = grounds;
  const common = [`=${packageRoot()}`, `>${markClone(project)}`, ...watch([join(packageRoot(), 'package.json')]), ...memory];
  const write = (name: CacheName, lines: string[], own: string[]): void => {
    if (isFromLaterLook(project, name, asOf)) return;
    // sh reads a byte at a time, and each idle slot reads all of this.
    const all = [...common, ...own].map((line) =>
      line.startsWith(`${project.root}/`, 1) ? `${line[0]}.${line.slice(1 + project.root.length)}` : line,
    );
    // The shell reads a path to a line. Without the closing word, it trusts nothing.
    const ending = all.some((line) => line.includes('\n')) ? [] : [...all, 'end'];
    writeCacheText(project, name, `${[...lines, ...ending].join('\n')}\n`, asOf);
  };

  // A borrowed memory is named by another path, so its parts are not the main checkout's.
  for (let slot = 2; slot <= delivery.slots[audience] && !project.borrowed; slot++) {
    const [name, part] = [`envelope-${audience}.${slot}` as const, envelope.parts[slot - 1]];
    const output = part && delivery.encode(audience, part);
    if (!output || !sources) dropCache(project, name);
    else write(name, [`${Buffer.byteLength(output)}:${process.env.CLAWLIKE_MAX_TOKENS ?? ''}`, output], withLinks(sources));
  }
  write(`envelope-${audience}.slots`, [project.borrowed ? String(envelope.mostParts) : `${envelope.mostParts} ${stamp}`], []);
}

/** Slots that have waited for a rendering take it on trust, so a slow worker must not put an older one in its place. */
function isFromLaterLook(project: Project, name: CacheName, asOf: Date): boolean {
  const stats = stat(cachePath(project, name));
  return stats !== undefined && stats.size > 0 && stats.mtimeMs > asOf.getTime() && stats.mtimeMs <= Date.now();
}

export const watched = (path: string, isThere: boolean): string => (isThere ? '+' : '-') + path;

/** Take this before reading, as a file that goes meanwhile leaves no time. */
export const watch = (paths: string[]): string[] => paths.map((path) => watched(path, stat(path) !== undefined));

export function watchMemory(project: Project, { scan, witness }: Look): string[] {
  const files = [...memoriesAbove(project).map(({ context }) => context), ...listContextPaths(project)];
  const folders = [...lessonFolders(project), join(configHome(), 'lessons')];
  const links = [...(scan ?? [])].flatMap(([folder, { entries }]) =>
    entries.filter((entry) => entry.isSymbolicLink()).map(({ name }) => join(folder, name)),
  );
  const older = [...overlayGrounds(project), ...(witness ? [witness, ...folders] : [])];
  const paths = unique([dirname(project.context), project.context, ...files, ...(witness ? [] : [...folders, ...links])]);
  return [...older.map((path) => `<${path}`), ...withLinks(watch(paths))];
}

/** A link can be pointed at an older file, which no time shows. */
function withLinks(lines: string[]): string[] {
  return lines.flatMap((line) => {
    const [path, real] = [line.slice(1), line.startsWith('+') ? realPath(line.slice(1)) : line.slice(1)];
    return real === path ? line : [line, `@${path}`, `+${real}`];
  });
}

/** The cache goes by path, so another clone that is moved there is known by having an older mark than the parts. */
function markClone(project: Project): string {
  try {
    const path = storePath(project, 'noted');
    mkdirSync(project.store, { recursive: true });
    writeFileSync(path, '');
    return path;
  } catch {
    // Without the mark no part is trusted, and the hooks go through Node.
    return '';
  }
}
