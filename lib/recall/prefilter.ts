import { readOwn, stat } from '../base/files.ts';
import { configHome } from '../base/homes.ts';
import { fingerprint, unique } from '../base/text.ts';
import { lessonFolders } from '../lessons/folders.ts';
import { keysOf, type LessonIndex, type Table } from '../lessons/index-file.ts';
import { cachePath, writeCacheText } from '../project/cache.ts';
import type { Project } from '../project/project.ts';
import { storePath } from '../project/store.ts';

// The list that hooks/prefilter.sh and hooks/prefilter.awk read:
//
//   #clawlike KIND…             which of `errors` and `files` any lesson is about
//   PATH, a line each, and end  it is trusted only while it is newer than these, which may start at the project
//   TABLE LENGTH LITERAL…       a line for each kind of call, and for the end of a turn
//   #STAMP

/** A call's text always has this one. */
const IN_EVERY_CALL = ':';

export function publishPrefilter(project: Project, index: LessonIndex, gitFiles: string[], asOf: Date): void {
  // A folder of lessons that is moved in keeps its time, and dates the one that holds it. One that is a symlink counts under both names.
  const holders = [configHome(), ...[project.root, ...project.above].map((root) => `${root}/.clawlike`)];
  const grounds = unique([
    ...lessonFolders(project),
    storePath(project, 'lessons'),
    `${configHome()}/lessons`,
    ...holders,
    ...gitFiles,
  ]);
  // bash 3.2 compares whole seconds.
  const safelyAfter = Math.max(...grounds.map((path) => stat(path)?.mtimeMs ?? 0)) + 1_000;
  const path = cachePath(project, 'prefilter');
  const ending = `#${index.header.build}-${index.header.stamp}-${fingerprint(grounds.join())}\n`;
  const written = stat(path)?.mtimeMs ?? 0;
  const earlier = written > safelyAfter && written <= Date.now() ? readOwn(path) : undefined;
  if (earlier?.endsWith(ending) && !earlier.includes('\0')) return;

  const text = renderList(project, index, grounds) + ending;
  // Dated as early as it can be, so that a change made after the clock is set back is still the newer one.
  const time = new Date(Math.min(asOf.getTime(), safelyAfter + 1_000));
  writeCacheText(project, 'prefilter', text, time);
  // The disk's clock is the one that dates the folders, and ours may be ahead of it.
  const dated = new Date((stat(path)?.ctimeMs ?? Number.POSITIVE_INFINITY) - 10);
  if (dated < time) writeCacheText(project, 'prefilter', text, dated);
}

function renderList({ root }: Project, index: LessonIndex, grounds: string[]): string {
  const literals = (table: Table): string[] => keysOf(index, table).map((key) => (/^[!-~]+$/.test(key) ? key : IN_EVERY_CALL));
  const [bash, writes, edits] = [literals('bash'), literals('writes'), literals('other')];
  const kinds = { errors: literals('errors'), files: [...writes, ...edits] };
  const tables = Object.entries({
    bash,
    writes,
    edits,
    other: index.header.onlyEdits ? [] : edits,
    finish: literals('finish'),
  }).map(([name, keys]) => {
    const list = keys.map((key) => ` ${key}`).join('');
    return `${name} ${list.length}${list}`;
  });
  // sh reads a byte at a time. It cannot read a name with a line end, and then trusts nothing.
  const paths = grounds.map((path) => (path.startsWith(`${root}/`) ? path.slice(root.length + 1) : path));
  const mark = paths.some((path) => path.includes('\n')) ? '#unusable' : '#clawlike';
  const first = [mark, ...Object.entries(kinds).flatMap(([kind, keys]) => (keys.length > 0 ? kind : []))].join(' ');
  return [first, ...paths, 'end', ...tables, ''].join('\n');
}

/**
 * Whether a guard on the end of a turn may be about one of the files in `named`, or without that about any. The turn's prompt and
 * tool calls have kept the list current, and it is far less to read than the index.
 */
export function mayGuardTurnEnd(project: Project, named: string | undefined): boolean {
  const literals = /\nfinish \d+((?: [!-~]+)*)\n#/
    .exec(readOwn(cachePath(project, 'prefilter')) ?? '')?.[1]
    ?.split(' ')
    .slice(1);
  return literals?.some((literal) => named === undefined || literal === IN_EVERY_CALL || named.includes(literal)) ?? true;
}
