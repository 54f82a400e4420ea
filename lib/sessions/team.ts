import { join } from 'node:path';
import { assertNoSymlink, listFolder, readState, remove, writeAtomic, writeState } from '../base/files.ts';
import { textField } from '../base/frontmatter.ts';
import { logError } from '../base/log.ts';
import type { Project, Repository } from '../base/project.ts';
import { redact } from '../base/redact.ts';
import { storePath } from '../base/store.ts';
import { clip, count, oneLine } from '../base/text.ts';
import { decodeText, MEGABYTE } from '../base/text-file.ts';
import { git } from '../git/git.ts';
import { readBlobs } from '../git/objects.ts';
import { listRefSessions } from '../git/side-ref.ts';
import { removedSessions } from './flags.ts';
import { parseSession, renderSession } from './session-file.ts';
import { PEERS_PREFIX } from './share-state.ts';
import { listSessionFiles, prepareFolder, teamFolder } from './store.ts';

const MAX_BYTES = 16 * MEGABYTE;
const MAX_SESSIONS = 20_000;
const BATCH = 16;

/** Makes the team folder mirror what the other clones share, so that what one of them purges goes from here too. */
export async function importTeamSessions(project: Project, repository: Repository): Promise<number> {
  const folder = teamFolder(project);
  const stateFile = storePath(project, 'imported.json');
  const imported = new Map(readState<[string, string][]>(stateFile));
  const offered = await listOffered(project, repository);
  const present = new Set(listFolder(folder, '.md').map((name) => name.slice(0, -'.md'.length)));
  assertNoSymlink(folder);
  for (const id of imported.keys()) if (!offered.has(id)) remove(join(folder, `${id}.md`));

  const changed = [...offered].filter(([id, { blob }]) => imported.get(id) !== blob || !present.has(id));
  if (changed.length > 0) prepareFolder(project.sessions);
  for (let start = 0; start < changed.length; start += BATCH) {
    const batch = changed.slice(start, start + BATCH);
    const contents = await readBlobs(
      repository.top,
      batch.map(([, { blob }]) => blob),
    );
    batch.forEach(([id, { clone }], index) => {
      writeAtomic(join(folder, `${id}.md`), sanitise(id, clone, decodeText(contents[index] ?? Buffer.alloc(0))));
    });
  }
  if (changed.length > 0 || imported.size !== offered.size)
    writeState(
      stateFile,
      [...offered].map(([id, { blob }]) => [id, blob]),
    );
  return changed.length;
}

async function listOffered(project: Project, repository: Repository): Promise<Map<string, { blob: string; clone: string }>> {
  // A teammate cannot replace a session of this clone's by using its id.
  const taken = new Set([
    ...removedSessions(project),
    ...listSessionFiles(project).flatMap(({ id, teammates }) => (teammates ? [] : id)),
  ]);
  const refs = await git(repository.top, ['for-each-ref', '--sort=-committerdate', '--format=%(refname)', PEERS_PREFIX]);
  const offered = new Map<string, { blob: string; clone: string }>();
  for (const ref of refs.split('\n').filter(Boolean)) {
    const clone = ref.slice(PEERS_PREFIX.length);
    let skipped = 0;
    for (const [id, blob] of await listRefSessions(repository, ref, MAX_BYTES)) {
      if (blob === '' || offered.size >= MAX_SESSIONS) skipped++;
      else if (!taken.has(id) && !offered.has(id)) offered.set(id, { blob, clone });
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
