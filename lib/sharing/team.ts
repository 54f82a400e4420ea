import { join } from 'node:path';
import { decodeText } from '../base/encoding.ts';
import { failure, messageOf } from '../base/errors.ts';
import { assertNoSymlink, listFolder, readState, remove, stat, writeAtomic, writeState } from '../base/files.ts';
import type { Repository } from '../base/repository.ts';
import { clip, count, fingerprint, oneLine } from '../base/text.ts';
import { MEGABYTE } from '../base/units.ts';
import { git } from '../git/git.ts';
import { readBlobs } from '../git/objects.ts';
import { listRefSessions, SIDE_REF } from '../git/side-ref.ts';
import { textField } from '../markdown/frontmatter.ts';
import { logError } from '../project/log.ts';
import type { Project } from '../project/project.ts';
import { storePath } from '../project/store.ts';
import { redact } from '../redact/redact.ts';
import { removedSessions } from '../sessions/flags.ts';
import { placeOf } from '../sessions/home.ts';
import { parseSession, renderSession } from '../sessions/session-file.ts';
import { isExposed, listSessionFiles, prepareFolder, teamFolder } from '../sessions/store.ts';
import { listTips } from './peers.ts';
import { PEERS_PREFIX, readShareState, updateShareState } from './share-state.ts';

const MAX_BYTES = 16 * MEGABYTE;
const MAX_SESSIONS = 20_000;
const BATCH = 16;

interface Offer {
  blob: string;
  clone: string;
}

type Offers = Map<string, Offer>;

/** Returns how many sessions are new or changed. Unless `always`, it does nothing while no clone's branch has moved. */
export async function importTeamSessions(project: Project, repository: Repository, always: boolean): Promise<number> {
  const tips = await listTips(repository, PEERS_PREFIX);
  const [place, stamp] = [`./${placeOf(project)}`, Object.keys(tips).length > 0 ? fingerprint(JSON.stringify(tips)) : undefined];
  const { mirrored = {} } = readShareState(project);
  if (mirrored[place] === stamp && !(always && (stamp || stat(teamFolder(project))))) return 0;
  const received = await mirror(project, repository);
  updateShareState(project, { mirrored: { ...mirrored, [place]: stamp } });
  return received;
}

/** Makes the team folder mirror what the other clones share, so that what one of them purges goes from here too. */
async function mirror(project: Project, repository: Repository): Promise<number> {
  const folder = teamFolder(project);
  const stateFile = storePath(project, 'imported', `${fingerprint(placeOf(project))}.json`);
  const imported: Offers = new Map(readState<[string, Offer][]>(stateFile));
  const offered = await listOffered(project, repository, imported);
  const present = new Set(listFolder(folder, '.md').map((name) => name.slice(0, -'.md'.length)));
  assertNoSymlink(folder);
  for (const id of imported.keys()) if (!offered.has(id)) remove(join(folder, `${id}.md`));

  const changed = [...offered].filter(([id, { blob }]) => imported.get(id)?.blob !== blob || !present.has(id));
  if (changed.length > 0) prepareFolder(project.sessions);
  if (changed.length > 0 && isExposed(project.sessions)) {
    prepareFolder(folder);
    if (isExposed(folder))
      throw failure(`${folder}/.gitignore does not hide teammates' sessions from "git add". End it with a line "*".`, 'refused');
  }
  for (let start = 0; start < changed.length; start += BATCH) {
    const batch = changed.slice(start, start + BATCH);
    const contents = await readBlobs(
      repository.top,
      batch.map(([, { blob }]) => blob),
    );
    batch.forEach(([id, { clone }], index) => {
      try {
        writeAtomic(join(folder, `${id}.md`), sanitise(id, clone, decodeText(contents[index] ?? Buffer.alloc(0))));
      } catch (error) {
        logError(project, 'sharing', `session ${id} of ${clone} was not read: ${messageOf(error)}`);
      }
    });
  }
  if (changed.length > 0 || imported.size !== offered.size) writeState(stateFile, [...offered]);
  return changed.length;
}

/** Nobody can replace a session by using its id: it stays this clone's, or with the clone that it first came from. */
async function listOffered(project: Project, repository: Repository, imported: Offers): Promise<Offers> {
  const taken = new Set([
    ...removedSessions(project),
    ...(await listRefSessions(repository, SIDE_REF)).keys(),
    ...listSessionFiles(project).flatMap(({ id, teammates }) => (teammates ? [] : id)),
  ]);
  const refs = await git(repository.top, ['for-each-ref', '--sort=-committerdate', '--format=%(refname)', PEERS_PREFIX]);
  const offered: Offers = new Map();
  for (const ref of refs.split('\n').filter(Boolean)) {
    const clone = ref.slice(PEERS_PREFIX.length);
    let skipped = 0;
    for (const [id, blob] of await listRefSessions(repository, ref, MAX_BYTES)) {
      const isKnown = imported.get(id)?.clone === clone;
      if (blob === '' || (offered.size >= MAX_SESSIONS && !isKnown)) skipped++;
      else if (!taken.has(id) && (isKnown || !offered.has(id))) offered.set(id, { blob, clone });
    }
    if (skipped > 0)
      logError(
        project,
        'sharing',
        `${count(skipped, 'session')} of ${clone} not read: over 16 MB, or past 20,000 in all. "git show ${ref}:PATH" prints one.`,
      );
  }
  return offered;
}

/** It may have been written by anybody, with any tool. */
function sanitise(id: string, clone: string, text: string): string {
  const session = parseSession(id, redact(text));
  const author = clip(oneLine(textField(session.fields.author) ?? clone), 80);
  return renderSession({ ...session, fields: { ...session.fields, session: id, author, clone } });
}
