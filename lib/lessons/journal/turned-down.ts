import { listFolder, readOwn, stat } from '../../base/files.ts';
import type { Repository } from '../../base/repository.ts';
import { DAY } from '../../base/units.ts';
import { peekText } from '../../git/git.ts';
import { memoryPath } from '../../project/places.ts';
import type { Project } from '../../project/project.ts';
import { storePath } from '../../project/store.ts';

/** The candidates of this clone whose committed pending line a later commit has taken out, as a teammate's `reject` does. */
export function findTurnedDown(project: Project, { top }: Repository, tips: string[]): string[] {
  const fileOf = (id: string): string => storePath(project, 'lessons', `${id}.md`);
  const ids = listFolder(storePath(project, 'proposed')).filter((id) => /^status: candidate/m.test(readOwn(fileOf(id)) ?? ''));
  if (ids.length === 0 || tips.length === 0) return [];
  const earliest = Math.min(...ids.map((id) => stat(storePath(project, 'proposed', id))?.mtimeMs ?? Date.now()));
  const since = `--since=${Math.floor((earliest - DAY) / 1000)}`;
  const log = ['log', '--topo-order', '--format=%x00', '--patch', '--unified=0', '--no-ext-diff', '--no-textconv', since];
  const patches = peekText(top, [...log, ...tips, '--', memoryPath(project.place, 'context/MEMORY.md')]);
  const commits = patches.split('\0').map((patch) => patch.split(/\r?\n/));
  return ids.filter((id) => {
    const isLine = (line: string): boolean => line.endsWith(`| id: ${id}`);
    const latest = commits.find((lines) => lines.some(isLine));
    return latest?.filter(isLine).every((line) => line.startsWith('-')) ?? false;
  });
}
