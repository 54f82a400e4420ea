import { join } from 'node:path';
import { listFolder, readOwn, readState, remove, writeState } from '../base/files.ts';
import type { Repository } from '../base/repository.ts';
import { repositoryStorePath } from '../project/store.ts';
import { git } from './git.ts';
import { resolveObjects } from './objects.ts';
import { JOURNAL_REF, SHARED_REF, SIDE_REF } from './side-ref.ts';

/** Loose, each turn costs a full copy of its session and of three trees. Packed, it costs about its own text. */
const COMMITS_PER_PACK = 12;

interface Packing {
  /** The commits up to which the refs are packed. */
  tips?: string[];
}

/** Packs the objects of clawlike's own refs now and then. It never runs `git gc`, which would expire the user's reflogs. */
export async function packSessions(repository: Repository): Promise<void> {
  const { top } = repository;
  const stateFile = repositoryStorePath(repository, 'packed.json');
  const [side, shared, journal, ...packed] = await resolveObjects(top, [
    SIDE_REF,
    SHARED_REF,
    JOURNAL_REF,
    ...(readState<Packing>(stateFile)?.tips ?? []).map((tip) => `${tip}^{commit}`),
  ]);
  const tips = [side, shared, journal].filter((tip) => tip !== undefined);
  if (tips.length === 0) return;
  const input = `${[...tips, ...packed.flatMap((tip) => (tip ? `^${tip}` : []))].join('\n')}\n`;
  if (Number(await git(top, ['rev-list', '--count', '--stdin'], { input })) < COMMITS_PER_PACK * (shared ? 2 : 1)) return;
  await writePack(repository, ['--revs', '--incremental'], input);
  // Deletes only loose objects of which a pack holds a copy.
  await git(top, ['prune-packed', '--quiet']);
  writeState(stateFile, { tips } satisfies Packing);
}

export async function writePack(repository: Repository, flags: string[], input: string): Promise<void> {
  const base = join(repository.commonDir, 'objects/pack/pack');
  const args = ['pack-objects', '--quiet', '--non-empty', '--delta-base-offset', '--threads=1', ...flags, base];
  await git(repository.top, args, { input });
}

/** fast-import leaves a report when the process that was feeding it is killed. */
export function sweepCrashReports({ gitDir }: Repository): void {
  for (const name of listFolder(gitDir).filter((file) => file.startsWith('fast_import_crash_'))) {
    if (readOwn(join(gitDir, name))?.includes('refs/clawlike/')) remove(join(gitDir, name));
  }
}
