import { dirname, join } from 'node:path';
import type * as z from 'zod/mini';
import { decodeText } from '../../base/encoding.ts';
import { failure, messageOf } from '../../base/errors.ts';
import { listFolder } from '../../base/files.ts';
import { count, printable, timestamp } from '../../base/text.ts';
import { readTextFile } from '../../base/text-file.ts';
import { MEGABYTE } from '../../base/units.ts';
import { readBlobs } from '../../git/objects.ts';
import { SIDE_REF } from '../../git/side-ref.ts';
import { parseLesson } from '../../lessons/lesson.ts';
import { readRatings } from '../../lessons/scores.ts';
import { listLessonFiles, readLessonText } from '../../lessons/store.ts';
import { displayPath } from '../../project/display-path.ts';
import type { Project } from '../../project/project.ts';
import { redact } from '../../redact/redact.ts';
import { removedSessions } from '../../sessions/flags.ts';
import { listFlaggedHere } from '../../sessions/home.ts';
import { listRecorded } from '../../sessions/recorded.ts';
import { listSessionFiles, readSessionText } from '../../sessions/store.ts';
import { referenceFolder } from '../import/copies.ts';
import { BACKUP_FORMAT, BACKUP_TYPE, BackedUpFile, BackedUpLesson, BackedUpRating, BackedUpSession } from './format.ts';

type Tell = (message: string) => void;

/** A file that goes into the backup. */
interface Item {
  path: string;
  names: Record<string, string>;
  read: () => string | Promise<string>;
}

/** The backup as JSON, one entry at a time, so that memory stays bounded. `tell` hears of all that is left out or redacted. */
export async function* backupText(project: Project, withSessions: boolean, tell: Tell): AsyncGenerator<string> {
  const entries = (items: Item[], schema: z.ZodMiniType): AsyncGenerator<object> => readEntries(project, items, schema, tell);
  const cleaned = withSessions ? listFlaggedHere(project, 'cleaned').length : 0;
  if (cleaned > 0) tell(`The backup leaves out ${count(cleaned, 'cleaned session')}. Those in git are on ${SIDE_REF}.`);
  const lists = {
    lessons: entries(lessonItems(project), BackedUpLesson),
    context: entries(folderItems(project, project.context), BackedUpFile),
    imported: entries(folderItems(project, referenceFolder(project)), BackedUpFile),
    ratings: readRatings(project).flatMap((rating) => BackedUpRating.safeParse(rating).data ?? []),
    sessions: entries(withSessions ? await sessionItems(project) : [], BackedUpSession),
  };
  yield `{"type":"${BACKUP_TYPE}","format":${BACKUP_FORMAT},"created":"${timestamp()}"`;
  for (const [name, list] of Object.entries(lists)) {
    yield `,\n"${name}":[`;
    let separator = '\n';
    for await (const entry of list) {
      yield separator + JSON.stringify(entry);
      separator = ',\n';
    }
    yield ']';
  }
  yield '}\n';
}

async function* readEntries(project: Project, items: Item[], schema: z.ZodMiniType, tell: Tell): AsyncGenerator<object> {
  for (const { path, names, read } of items) {
    try {
      const text = await read();
      const markdown = redact(text);
      if (!schema.safeParse({ ...names, markdown }).success) throw failure('its name could not be restored; rename it');
      if (markdown !== printable(text))
        tell(`${displayPath(project, path)} is in the backup without its secrets or private text.`);
      yield { ...names, ...(schema === BackedUpLesson && forReaders(markdown)), markdown };
    } catch (error) {
      tell(`${displayPath(project, path)} is not in the backup: ${messageOf(error)}`);
    }
  }
}

/** For programs that would rather not parse front matter. A restore goes by the markdown alone. */
function forReaders(markdown: string): object {
  const { status, text } = parseLesson(markdown);
  return { status, text };
}

/** The memories above this one have backups of their own. */
function lessonItems(project: Project): Item[] {
  return listLessonFiles(project)
    .filter(({ scope, path }) => scope !== 'team' || dirname(path) === project.lessons)
    .map((file) => ({ path: file.path, names: { id: file.id, scope: file.scope }, read: () => readLessonText(project, file) }));
}

function folderItems(project: Project, folder: string): Item[] {
  return listFolder(folder, '.md').map((name) => {
    const path = join(folder, name);
    return { path, names: { name }, read: () => readTextFile(path, 8 * MEGABYTE, project.boundary) };
  });
}

/** The folder is only a view of the side ref, and may be empty after a `git clean`. */
async function sessionItems(project: Project): Promise<Item[]> {
  const { repository } = project;
  const files = listSessionFiles(project).filter(({ teammates }) => !teammates);
  const items = files.map((file): Item => ({ path: file.path, names: { id: file.id }, read: () => readSessionText(file) }));
  if (!repository) return items;
  const accountedFor = new Set([...files.map(({ id }) => id), ...removedSessions(project)]);
  for (const [id, blob] of await listRecorded(project)) {
    const read = async (): Promise<string> => decodeText((await readBlobs(repository.top, [blob]))[0] ?? Buffer.alloc(0));
    if (!accountedFor.has(id)) items.push({ path: join(project.sessions, `${id}.md`), names: { id }, read });
  }
  return items;
}
