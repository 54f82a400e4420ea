import { join, relative } from 'node:path';
import { decodeText } from '../base/encoding.ts';
import { failure, messageOf } from '../base/errors.ts';
import { listFolder, realPath } from '../base/files.ts';
import { groupBy } from '../base/group.ts';
import type { Repository } from '../base/repository.ts';
import { compareText, unique } from '../base/text.ts';
import { listVersions } from '../git/erase.ts';
import { readBlobs } from '../git/objects.ts';
import { SHARED_REF, SIDE_REF } from '../git/side-ref.ts';
import { listWorktrees } from '../git/worktrees.ts';
import { loadAllLessons } from '../lessons/find.ts';
import type { Project } from '../project/project.ts';
import { REDACTED, withoutSecrets } from '../redact/redact.ts';
import { redactSessionText } from '../sessions/redact-session.ts';
import { isNewerFormat, parseSession } from '../sessions/session-file.ts';
import { readSessionText, type SessionFile, sessionFolders } from '../sessions/store.ts';

/** A session in which today's rules find more. */
export interface Leaking {
  session: string;
  files: string[];
  /** How many of its versions in clawlike's refs hold a secret. */
  versions: number;
  /** The lines that change, as they will read. */
  lines: string[];
}

export interface RedactionPlan {
  sessions: Leaking[];
  /** Lessons that hold a secret. They are the user's to change. */
  lessons: string[];
  /** What could not be looked at, and why. */
  skipped: string[];
}

export interface Change {
  session: string;
  before: string;
  after: string;
}

export const OWN_REFS = [SIDE_REF, SHARED_REF];
const BATCH = 16;

/** Reads everything, and changes nothing. */
export async function planRedaction(project: Project): Promise<RedactionPlan> {
  const found = new Map<string, Leaking>();
  const note = ({ session, before, after }: Change): Leaking => {
    const leaking = found.get(session) ?? { session, files: [], versions: 0, lines: [] };
    const old = new Set(before.split('\n'));
    leaking.lines = unique([...leaking.lines, ...after.split('\n').filter((line) => line.includes(REDACTED) && !old.has(line))]);
    found.set(session, leaking);
    return leaking;
  };
  const skipped: string[] = [];
  for (const file of listCopies(project)) {
    try {
      const change = changeOfFile(file);
      if (change) note(change).files.push(file.path);
    } catch (error) {
      skipped.push(messageOf(error));
    }
  }
  for await (const changes of project.repository ? changesOfHistory(project.repository) : []) {
    for (const change of changes.values()) note(change).versions++;
  }
  const holdsSecret = (text: string = ''): boolean => withoutSecrets(text) !== text;
  const lessons = loadAllLessons(project).filter(({ text, reason, source }) => [text, reason, source.quote].some(holdsSecret));
  const sessions = [...found.values()].sort((one, other) => compareText(one.session, other.session));
  return { sessions, lessons: lessons.map(({ id }) => id), skipped };
}

export function changeOfFile(file: SessionFile): Change | undefined {
  const before = readSessionText(file);
  const after = redactSessionText(before);
  if (after === before) return undefined;
  if (isNewerFormat(parseSession(file.id, before)))
    throw failure(`${file.path} was written by a newer clawlike. Update clawlike.`);
  return { session: file.id, before, after };
}

/** The changes by blob, a few versions of one session at a time, so that memory stays bounded. */
export async function* changesOfHistory(repository: Repository): AsyncGenerator<Map<string, Change>> {
  const versions = (await Promise.all(OWN_REFS.map((ref) => listVersions(repository, ref)))).flat();
  const blobs = [...groupBy(versions, ({ session }) => session).values()].flat();
  const distinct = [...new Map(blobs.map(({ blob, session }) => [blob, session]))];
  let known = { session: '', turns: new Map<string, string>() };
  for (let start = 0; start < distinct.length; start += BATCH) {
    const batch = distinct.slice(start, start + BATCH);
    const contents = await readBlobs(
      repository.top,
      batch.map(([blob]) => blob),
    );
    const changes = new Map<string, Change>();
    for (const [index, [blob, session]] of batch.entries()) {
      if (known.session !== session) known = { session, turns: new Map() };
      const before = decodeText(contents[index] ?? Buffer.alloc(0));
      const after = redactSessionText(before, known.turns);
      if (after !== before) changes.set(blob, { session, before, after });
    }
    yield changes;
  }
}

/** Every file of every session, in all of the clone's worktrees. */
function listCopies(project: Project): SessionFile[] {
  const { repository, workFolder } = project;
  const tops = repository ? [...listWorktrees(repository).values()] : [];
  const others = tops.map((top) => join(top, relative(repository?.top ?? '', workFolder), '.clawlike/sessions'));
  return unique([...sessionFolders(project), ...others])
    .filter((folder) => realPath(folder) === folder)
    .flatMap((folder) =>
      listFolder(folder, '.md').map((name) => ({ id: name.slice(0, -'.md'.length), path: join(folder, name) })),
    );
}
