import { appendFileSync } from 'node:fs';
import { basename } from 'node:path';
import { createOnce, listFolder, readOwn, signature } from '../base/files.ts';
import { clip, count, oneLine, unique } from '../base/text.ts';
import { askGit } from '../git/git.ts';
import { readCommits, trailerOf } from '../git/log.ts';
import { readCache, writeCache } from '../project/cache.ts';
import type { Project } from '../project/project.ts';
import { storePath } from '../project/store.ts';
import { redact } from '../redact/redact.ts';
import { isGuard } from './lesson.ts';
import { lessonPath, readLesson } from './store.ts';

const knownFile = (project: Project): string => storePath(project, 'known-lessons');
const teamIds = (project: Project): string[] => listFolder(project.lessons, '.md').map((name) => name.slice(0, -'.md'.length));

/** Records team lessons that need no announcement. The first call counts all that are there. */
export function markKnown(project: Project, ids: string[] = []): void {
  createOnce(
    knownFile(project),
    teamIds(project)
      .map((id) => `${id}\n`)
      .join(''),
  );
  if (ids.length > 0) appendFileSync(knownFile(project), ids.map((id) => `${id}\n`).join(''));
}

function mayHaveArrivals(project: Project): boolean {
  return project.repository !== undefined && readCache<string>(project, 'lessons-announced') !== signature(project.lessons);
}

/** One line about the lessons that a pull has brought since the last session, if it has brought any. */
export async function announceArrivals(project: Project): Promise<string | undefined> {
  if (!mayHaveArrivals(project)) return undefined;
  writeCache(project, 'lessons-announced', signature(project.lessons));
  const known = readOwn(knownFile(project));
  const seen = new Set(known?.split('\n'));
  const fresh = known === undefined ? [] : teamIds(project).filter((id) => !seen.has(id));
  if (known === undefined || fresh.length > 0) markKnown(project, fresh);
  if (fresh.length === 0) return undefined;

  const [commits, reflog = ''] = await Promise.all([
    readCommits(project.root, ['--diff-filter=A', `--max-count=${fresh.length + 50}`, '--', project.lessons]),
    askGit(project.root, ['log', '--walk-reflogs', '--max-count=1000', '--format=%H %gs', 'HEAD', '--']),
  ]);
  const pulled = commits.filter(({ id }) => !reflog.includes(`${id} commit`) && !reflog.includes(`${id} clawlike`));
  const unannounced = new Set(fresh);
  const arrived = pulled.flatMap((commit) =>
    commit.changes
      .map(({ path }) => basename(path, '.md'))
      .filter((id) => unannounced.delete(id))
      .map((id) => ({
        teacher: trailerOf(commit, 'Taught-by') ?? commit.author,
        lesson: readLesson(project, { id, scope: 'team', path: lessonPath(project, 'team', id) }),
      }))
      .filter(({ lesson }) => lesson.status === 'active'),
  );
  const [first] = arrived;
  if (!first) return undefined;
  const guards = arrived.filter(({ lesson }) => isGuard(lesson) && lesson.action !== 'warn').length;
  const teachers = clip(unique(arrived.map(({ teacher }) => teacher)).join(', '), 60);
  const sample = `"${clip(oneLine(redact(first.lesson.text)), 80)}"${arrived.length > 1 ? ' and more' : ''}`;
  return oneLine(
    `${count(arrived.length, 'new lesson')} arrived from ${teachers}${guards > 0 ? ` (${count(guards, 'guard')})` : ''}: ${sample}. See "clawlike log".`,
  );
}
