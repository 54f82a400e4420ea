import { lstatSync } from 'node:fs';
import { basename, join } from 'node:path';
import { listFolder, readState, stat, writeState } from '../../base/files.ts';
import { fingerprint, timestamp, unique } from '../../base/text.ts';
import type { HostFiles } from '../../context/host-files.ts';
import { ONE_STATEMENT } from '../../curation/curator.ts';
import { meaningOf, opposes, similarity } from '../../curation/meaning.ts';
import { datedFrom } from '../../learning/evidence.ts';
import { loadKnowledge } from '../../learning/submit.ts';
import type { Lesson, LessonContent } from '../../lessons/lesson.ts';
import type { Project } from '../../project/project.ts';
import { storePath } from '../../project/store.ts';
import { hasUnheardPart } from '../../recording/off-spells.ts';
import { loadCatalog } from '../../sessions/catalog.ts';
import { hasFlag } from '../../sessions/flags.ts';
import { applyImport, type JudgedSource, judge } from './judge.ts';
import { planSources, type SourcePlan } from './plan.ts';

// A host that keeps a memory of its own writes notes there as it works. Each is offered as a candidate once.

export interface HostMemory {
  on: boolean;
  folder: string;
  files: string[];
}

export interface NoteSearch {
  /** Files that have not changed since then are passed over. */
  since: number;
  /** Offer those too that have been offered before. */
  force?: boolean;
}

const offeredFile = (project: Project): string => storePath(project, 'offered-notes.json');
const keyOf = ({ text }: LessonContent): string => fingerprint(text);

export async function findHostMemory(project: Project, { ownMemory }: HostFiles): Promise<HostMemory> {
  const folder = await ownMemory.folder(project);
  // A symlink could lead to any file of the user's.
  const files = listFolder(folder, '.md')
    .map((name) => join(folder, name))
    .filter((path) => lstatSync(path, { throwIfNoEntry: false })?.isFile());
  return { on: ownMemory.isOn(project), folder, files };
}

/** The notes that have not been offered, each with what the curator would say. */
export async function findNewNotes(project: Project, host: HostFiles, { since, force }: NoteSearch): Promise<JudgedSource[]> {
  const { on, files } = await findHostMemory(project, host);
  const recent = files.filter((path) => on && (stat(path)?.mtimeMs ?? 0) >= since);
  if (recent.length === 0) return [];
  const known = loadKnowledge(project);
  const offered = new Set(force ? [] : readOffered(project));
  const catalog = loadCatalog(project);
  const plans = (await planSources(project, host, recent, known.lessons)).map((plan): SourcePlan => {
    const writers = catalog.filter(({ files }) => files.some((file) => file.endsWith(`/memory/${basename(plan.path)}`)));
    const sessions = [...writers.map(({ id }) => id), ...(plan.session ? [plan.session] : [])];
    const isKeptOut = sessions.some((id) => hasFlag(project, 'purged', id) || hasUnheardPart(project, id));
    const siblings = known.lessons.filter(({ source }) => sessions.includes(source.session ?? ''));
    const proposals = plan.proposals
      .filter((note) => !isKeptOut && !offered.has(keyOf(note)) && !siblings.some((lesson) => retells(note, lesson)))
      .map((note) => ({ ...note, ...datedFrom(timestamp(stat(plan.path)?.mtimeMs)) }));
    return { ...plan, proposals, copy: undefined };
  });
  return judge(plans, known);
}

export const candidatesAmong = (notes: JudgedSource[]): LessonContent[] =>
  notes.flatMap(({ outcomes }) => outcomes.flatMap(({ outcome, lesson }) => (outcome === 'candidate' ? lesson : [])));

/** Makes the candidates. A note for which there is no room is still new to the next run. */
export async function offerNotes(project: Project, notes: JudgedSource[]): Promise<JudgedSource[]> {
  const done = await applyImport(project, notes);
  const settled = done.flatMap(({ proposals, outcomes }) =>
    proposals.filter((_, index) => outcomes[index]?.outcome !== 'deferred'),
  );
  if (settled.length > 0) writeState(offeredFile(project), unique([...readOffered(project), ...settled.map(keyOf)]));
  return done;
}

/** The agent puts in its own words what it was told, and from the user's words a lesson has been made already. */
function retells(note: LessonContent, lesson: Lesson): boolean {
  const meaning = meaningOf(note.text);
  return [lesson.text, lesson.source.quote ?? '']
    .map(meaningOf)
    .some((other) => similarity(meaning, other) >= ONE_STATEMENT && !opposes(meaning, other));
}

function readOffered(project: Project): string[] {
  const keys = readState<string[]>(offeredFile(project));
  return Array.isArray(keys) ? keys : [];
}
