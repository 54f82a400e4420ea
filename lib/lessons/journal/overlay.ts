import { readFileSync } from 'node:fs';
import { messageOf } from '../../base/errors.ts';
import { signature, stat } from '../../base/files.ts';
import type { Repository } from '../../base/repository.ts';
import { findRepository } from '../../base/repository.ts';
import { fingerprint } from '../../base/text.ts';
import { MEGABYTE } from '../../base/units.ts';
import { blobId } from '../../git/objects.ts';
import { refFiles } from '../../git/ref-files.ts';
import { readCache, writeCache } from '../../project/cache.ts';
import { logError } from '../../project/log.ts';
import type { Project } from '../../project/project.ts';
import { storePath } from '../../project/store.ts';
import type { Version } from './format.ts';

// What lies over a checkout's own lesson files. Working it out takes git, so it is kept until one of git's files changes.

/** A lesson of which the default branch or the journal has another version than HEAD. */
export interface Cover {
  /** Where its file is, or would be. */
  path: string;
  from: 'default-branch' | 'journal';
  version: Version;
  /** Nothing for a deletion. */
  text?: string;
  /** The versions of the checkout's file that give way to it. Any other is a hand edit. */
  outdates: Version[];
  /** Whether it also holds where the checkout has no file. That is so unless the file was deleted there. */
  fillsGap: boolean;
}

export interface Overlay {
  covers: Cover[];
  /** Candidates whose pending line somebody has taken out of MEMORY.md, by id. */
  turnedDown: string[];
}

export interface Summary {
  /** Changes with the overlay. */
  digest: string;
  /** The commits of the default branch, as fetched and locally, and of HEAD, in this order. */
  tips: string[];
  /** The journal lags behind what git has done, until `settleJournal` is called. */
  lags: boolean;
  /** How many decisions in force here are in the journal alone. */
  waiting: number;
}

export interface Resolved {
  overlay: Overlay;
  summary: Summary;
}

const NOTHING: Resolved = { overlay: { covers: [], turnedDown: [] }, summary: { digest: '', tips: [], lags: false, waiting: 0 } };

/** One process asks several times, and cannot always write the cache. */
let latest: { stamp: string; resolved: Resolved } | undefined;

/** The repository as seen from the checkout that holds the memory's files. */
export const checkoutOf = (project: Project): Repository | undefined =>
  project.borrowed === 'checkout' ? findRepository(project.root) : project.repository;

/** The files of which one changes when the overlay may have. */
export function overlayGrounds(project: Project): string[] {
  const repository = checkoutOf(project);
  return repository ? [...refFiles(repository), storePath(project, 'carried')] : [];
}

export function overlaySummary(project: Project): Summary {
  if (!project.repository) return NOTHING.summary;
  const stamp = stampOf(project);
  const cached = readCache<Summary & { stamp: string }>(project, 'overlay.summary');
  return cached?.stamp === stamp ? cached : resolve(project, stamp).summary;
}

export function loadOverlay(project: Project): Overlay {
  const { digest } = overlaySummary(project);
  if (digest === '') return NOTHING.overlay;
  if (latest?.resolved.summary.digest === digest) return latest.resolved.overlay;
  const cached = readCache<Resolved>(project, 'overlay');
  return cached?.summary.digest === digest ? cached.overlay : resolve(project, stampOf(project)).overlay;
}

const stampOf = (project: Project): string =>
  fingerprint([project.root, project.borrowed, ...project.above, ...overlayGrounds(project).map(signature)].join());

function resolve(project: Project, stamp: string): Resolved {
  if (latest?.stamp === stamp) return latest.resolved;
  const earlier = readCache<Resolved>(project, 'overlay');
  try {
    const { resolveOverlay }: typeof import('../journal/resolve.ts') = require('../journal/resolve.ts');
    const resolved = resolveOverlay(project, earlier?.overlay.covers);
    latest = { stamp, resolved };
    if (!['', earlier?.summary.digest].includes(resolved.summary.digest)) writeCache(project, 'overlay', resolved);
    writeCache(project, 'overlay.summary', { ...resolved.summary, stamp });
    return resolved;
  } catch (error) {
    // What was in force a moment ago is a better guess than the files alone.
    logError(project, 'journal', messageOf(error));
    latest = { stamp, resolved: earlier ?? NOTHING };
    return latest.resolved;
  }
}

/** `own` where the checkout's file stands, because it is a hand edit or is the very same. */
export function whoWins({ path, version, outdates, fillsGap }: Cover): 'own' | 'cover' {
  if (!stat(path)) return fillsGap ? 'cover' : 'own';
  const versions = versionsOfFile(path, outdates.find((known) => /^\w/.test(known)) ?? version);
  return !versions.includes(version) && versions.some((known) => outdates.includes(known)) ? 'cover' : 'own';
}

/** A file's blob id as it is saved, and as git would commit it from a checkout with CRLF. */
export function versionsOfFile(path: string, like: string): Version[] {
  const stats = stat(path);
  try {
    return stats?.isFile() && stats.size <= MEGABYTE ? versionsOf(readFileSync(path), like) : [];
  } catch {
    return [];
  }
}

export function versionsOf(bytes: Buffer, like: string): Version[] {
  return [bytes, ...(bytes.includes('\r\n') ? [withPlainLineEnds(bytes)] : [])].map((content) => blobId(content, like));
}

export const withPlainLineEnds = (bytes: Buffer): Buffer =>
  Buffer.from(bytes.toString('latin1').replaceAll('\r\n', '\n'), 'latin1');
