import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { listFolder, remove, stat } from '../base/files.ts';
import type { Repository } from '../base/repository.ts';
import { MEGABYTE } from '../base/units.ts';
import { git, tryGit } from './git.ts';
import { resolveObjects } from './objects.ts';
import { writePack } from './pack.ts';
import { usesReftable } from './ref-files.ts';
import { commitHeader, importCommits, sidePath, withRefsLock } from './side-ref.ts';

/** A larger pack is the user's to rewrite, at a time of their choosing. */
const MAX_PACK_BYTES = 256 * MEGABYTE;

/** Every version in a ref's history, of one session or of all. */
export async function listVersions(
  { top }: Repository,
  ref: string,
  only?: string,
): Promise<{ session: string; blob: string }[]> {
  const [tip] = await resolveObjects(top, [ref]);
  if (!tip) return [];
  const paths = only === undefined ? [] : [sidePath(only)];
  const log = await git(top, ['log', '--root', '--raw', '--no-abbrev', '--no-renames', '--format=', tip, '--', ...paths]);
  const changes = log.matchAll(/^:\d+ 100\d+ \w+ (\w+) \w\t.*\/(.+)\.md$/gm);
  return Array.from(changes, ([, blob = '', session = '']) => ({ session, blob }));
}

/** Writes the history of one of clawlike's refs again, with another blob for each version, or none as if it was never saved. */
export function rewriteHistory(
  repository: Repository,
  ref: string,
  replace: (path: string, blob: string) => string | undefined,
): Promise<void> {
  return withRefsLock(repository, async () => {
    const log = await git(repository.top, [
      'log',
      '--reverse',
      '--root',
      '--raw',
      '--no-abbrev',
      '--no-renames',
      '--format=%x00%ct %s',
      ref,
      '--',
    ]);
    const commits = log.split('\0').flatMap((entry) => {
      const [, seconds, subject = ''] = /^(\d+) (.*)/.exec(entry) ?? [];
      const changes = [...entry.matchAll(/^:\d+ (\d+) \w+ (\w+) (\w)\t(.+)$/gm)].flatMap(
        ([, mode, old = '', status, path = '']) => {
          const blob = replace(path, old);
          if (blob === undefined) return [];
          return status === 'D' ? `D ${path}\n` : `M ${mode} ${blob} ${path}\n`;
        },
      );
      return changes.length > 0 ? commitHeader(ref, subject, Number(seconds)) + changes.join('') : [];
    });
    await importCommits(repository, ref, commits.length > 0 ? commits : [commitHeader(ref, 'Start [skip ci]')], ['--force']);
    // With core.logAllRefUpdates=always, this would hold on to the old history.
    if (usesReftable(repository)) await tryGit(repository.top, ['reflog', 'expire', '--expire=all', ref]);
    else remove(join(repository.commonDir, 'logs', ref));
  });
}

/**
 * Deletes blobs that nothing refers to any more, and no other object, and returns those that are still there.
 * `git gc --prune=now` would do it all, and would also take every commit that the user might still want to recover.
 */
export function eraseBlobs(repository: Repository, blobs: string[]): Promise<string[]> {
  return withRefsLock(repository, async () => {
    const { top, commonDir } = repository;
    const everything = [
      'rev-list',
      '--objects',
      '--no-object-names',
      '--missing=allow-any',
      '--all',
      '--reflog',
      '--indexed-objects',
    ];
    const reachable = await git(top, everything).catch(() => undefined);
    if (reachable === undefined) return blobs;
    const doomed = new Set(blobs);
    for (const [id] of reachable.matchAll(/\w+/g)) doomed.delete(id);

    for (const blob of doomed) remove(join(commonDir, 'objects', blob.slice(0, 2), blob.slice(2)));
    if (doomed.size > 0) await repackWithout(repository, doomed);
    return (await resolveObjects(top, blobs)).filter((blob) => blob !== undefined);
  });
}

/** After a `git gc` the blobs lie among the user's objects. Each of those goes into the new pack, referred to or not. */
async function repackWithout(repository: Repository, doomed: Set<string>): Promise<void> {
  const folder = join(repository.commonDir, 'objects/pack');
  let wasIndexed = false;
  for (const name of listFolder(folder, '.idx').map((file) => file.slice(0, -'.idx'.length))) {
    const part = (extension: string): string => join(folder, `${name}.${extension}`);
    const size = stat(part('pack'))?.size;
    if (size === undefined || size > MAX_PACK_BYTES || stat(part('keep')) || stat(part('promisor'))) continue;
    const listing = await git(repository.top, ['show-index'], { input: readFileSync(part('idx')) });
    const objects = Array.from(listing.matchAll(/^\d+ (\w+)/gm), (match) => match[1] as string);
    const kept = objects.filter((id) => !doomed.has(id));
    if (kept.length === objects.length) continue;
    if (kept.length > 0) await writePack(repository, [], `${kept.join('\n')}\n`);
    // A multi-pack index names the packs, so it goes first. Git works without one.
    for (const index of listFolder(folder).filter((file) => /^multi-pack-index(?!.*\.lock$)/.test(file))) {
      remove(join(folder, index));
      wasIndexed = true;
    }
    for (const extension of ['idx', 'pack', 'rev', 'bitmap', 'mtimes']) remove(part(extension));
  }
  if (wasIndexed) await tryGit(repository.top, ['multi-pack-index', 'write']);
}
