import { basename, dirname, join, relative } from 'node:path';
import { messageOf } from '../../base/errors.ts';
import { isInside, realPath } from '../../base/files.ts';
import { fingerprint, oneLine, timestamp, unique } from '../../base/text.ts';
import type { HostFiles, OwnMemory } from '../../context/host-files.ts';
import { loadedPart } from '../../context/host-files.ts';
import type { Lesson, LessonContent } from '../../lessons/lesson.ts';
import type { Project } from '../../project/project.ts';
import { redact } from '../../redact/redact.ts';
import { convert, pieceKey, pieceKeys, pointerTo, type SourceOrigin } from './convert.ts';
import { type Copy, planCopy, referenceFolder } from './copies.ts';
import { type Found, findSources, namedSources } from './find.ts';
import { piecesOf, prune } from './prune.ts';
import { type Format, readSource, type Source, type SourceFile, usualName } from './source.ts';

/** What one file would become. */
export interface SourcePlan {
  path: string;
  format?: Format;
  /** Why it cannot be read. */
  fault?: string;
  /** The session in which the host wrote it, if it says. */
  session?: string;
  proposals: LessonContent[];
  copy?: Copy & { isContext: boolean };
  /** All that is passed over, each with its reason. */
  notes: string[];
}

interface Survey {
  project: Project;
  host: HostFiles;
  memoryFolder: string;
  /** The files that Claude Code loads, by real path. */
  loaded: Set<string>;
  hostPieces: Set<string>;
  settledPieces: Set<string>;
  copies: Copy[];
}

/** Without `paths`, it looks for the sources itself. */
export async function planSources(project: Project, host: HostFiles, paths: string[], lessons: Lesson[]): Promise<SourcePlan[]> {
  const memoryFolder = await host.ownMemory.folder(project);
  const found = paths.length > 0 ? namedSources(project, paths) : await findSources(project, memoryFolder);
  const folders = found
    .filter(({ path }) => isInside(project.workFolder, path))
    .map(({ path }) => dirname(path).replace(/\/\.claude(?:\/rules(?:\/.*)?)?$/, ''));
  const loaded = new Set(host.instructions(project, unique(folders)).keys());
  const hostPieces = new Set([...host.instructions(project).values()].flatMap(pieceKeys));
  const settled = lessons.filter(({ status, target }) => status === 'rejected' || (status === 'active' && target !== undefined));
  const settledPieces = new Set(settled.map(({ text }) => pieceKey(text)).filter(Boolean));
  const survey: Survey = { project, host, memoryFolder, loaded, hostPieces, settledPieces, copies: [] };
  return found.map((one) => planFound(one, survey));
}

function planFound(found: Found, survey: Survey): SourcePlan {
  const empty: SourcePlan = { path: found.path, proposals: [], notes: [] };
  if ('fault' in found) return { ...empty, fault: found.fault };
  if ('unrecognised' in found) return { ...empty, notes: ['it does not look like a rule file; name it to import it anyway'] };
  try {
    return { ...empty, ...planFile(found.file, found.named, survey) };
  } catch (error) {
    return { ...empty, fault: messageOf(error) };
  }
}

function planFile(file: SourceFile, named: boolean, survey: Survey): Partial<SourcePlan> {
  const { project, host, memoryFolder, hostPieces, settledPieces } = survey;
  const real = realPath(file.path);
  const isIndex = real === realPath(join(memoryFolder, host.ownMemory.index));
  const loadedByHost = isIndex || survey.loaded.has(real);
  const isHostsOwn = [memoryFolder, realPath(host.home())].some((folder) => isInside(folder, real));
  const origin: SourceOrigin = {
    label: isInside(project.workFolder, file.path) ? relative(project.workFolder, file.path) : usualName(file.path),
    personal: /\.local\./i.test(basename(file.path)) || (isHostsOwn && !isInside(project.boundary, real)),
    loadedByHost,
    hostPieces,
    settledPieces,
  };
  let source = readSource({ ...file, isHostsMemory: isInside(memoryFolder, real) });
  if (loadedByHost && named) {
    source.notes.push('Claude Code loads it itself, so its candidates get no target; delete a rule from it once you accept it');
  } else if (loadedByHost) {
    const body = isIndex ? unloadedPart(file, source, host.ownMemory) : '';
    if (body === '') return { format: source.format, notes: ['Claude Code loads it itself; name it to make candidates anyway'] };
    source = {
      ...source,
      body,
      notes: [`Claude Code loads its first ${host.ownMemory.loadedLines} lines itself, so only the rest is read`],
    };
  }
  return { format: source.format, session: source.session, ...planConversion(file.path, source, origin, survey) };
}

/** What the index says past the point where the host stops reading. */
function unloadedPart(file: SourceFile, { body }: Source, memory: OwnMemory): string {
  const loaded = loadedPart(file.text, memory);
  if (loaded === file.text) return '';
  const pieces = new Set(piecesOf(redact(loaded)).map(oneLine));
  return prune(body, (piece) => pieces.has(oneLine(piece))).markdown;
}

function planConversion(path: string, source: Source, origin: SourceOrigin, { project, copies }: Survey): Partial<SourcePlan> {
  const conversion = convert(source, origin);
  const { notes } = conversion;
  const dated = (proposal: LessonContent): LessonContent => ({ ...proposal, created: timestamp() });
  if (conversion.as === 'nothing') return { notes };
  if (conversion.as === 'candidates') return { notes, proposals: conversion.proposals.map(dated) };

  const isContext = conversion.as === 'context';
  const inProject = isInside(project.workFolder, path);
  if (!isContext && inProject) return { notes, proposals: [dated(pointerTo(origin.label, source, origin))] };
  const original = {
    source,
    body: conversion.body,
    label: origin.label,
    key: `k${fingerprint(inProject ? origin.label : path)}`,
  };
  const copy = planCopy(isContext ? project.context : referenceFolder(project), isContext, original, copies);
  copies.push(copy);
  const proposals = isContext ? [] : [dated(pointerTo(relative(project.root, copy.path), source, origin))];
  return { notes, proposals, copy: { ...copy, isContext } };
}
