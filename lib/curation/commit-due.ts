import { join, relative } from 'node:path';
import { messageOf } from '../base/errors.ts';
import { readOwn } from '../base/files.ts';
import type { Repository } from '../base/repository.ts';
import { shellWord } from '../base/text.ts';
import { editTextFile, writeBytes } from '../base/text-file.ts';
import { fold } from '../base/tokens.ts';
import { removePending } from '../context/pending.ts';
import { commitPaths } from '../git/branch-commit.ts';
import { findIgnored, git, gitAuthor, NO_EXIT_CODE, tryGit } from '../git/git.ts';
import { isAnyStashed } from '../git/stash.ts';
import { operationInProgress, workingBranch } from '../git/state.ts';
import { lessonPath } from '../lessons/folders.ts';
import type { Due } from '../lessons/journal/due.ts';
import { printOfBytes, printOfFile, readDue, writeDue } from '../lessons/journal/due.ts';
import { loadOverlay, whoWins } from '../lessons/journal/overlay.ts';
import { type Lesson, lessonId, lessonLine } from '../lessons/lesson.ts';
import { readLesson } from '../lessons/store.ts';
import { leaveNotice } from '../project/notices.ts';
import type { Project } from '../project/project.ts';
import { pendingMessage } from './commit-message.ts';
import type { Snapshot } from './record.ts';

// `commit` mode: each decision goes on the user's branch at once or, if git is busy, at a later Stop or `sync`.
// Callers hold the lessons lock, in a project that has a repository and its own files.

export type CommitOutcome =
  { state: 'none' } | { state: 'committed'; commit: string } | { state: 'left'; reason: string; retried: boolean };

interface BranchChange {
  of: Due['of'];
  files: Snapshot;
  /** Files that go along if they can, and need no notice if they cannot. */
  incidental?: Snapshot;
  /** The candidate whose pending line it takes out. */
  settles?: string;
}

const KILLED = Symbol('killed');

const isProposal = (of: Due['of'], id?: string): boolean =>
  typeof of !== 'string' && of.verb === 'Propose' && of.id === (id ?? of.id);

/** A proposal is only noted, since most are settled before the next Stop. */
export async function writeAndCommit(project: Project, { of, files, incidental, settles }: BranchChange): Promise<CommitOutcome> {
  const repository = project.repository as Repository;
  const fromTop = (path: string): string => relative(repository.top, path);
  const all: Snapshot = new Map([...(incidental ?? []), ...files]);
  const prints = Object.fromEntries([...all].map(([path, bytes]) => [fromTop(path), printOfBytes(bytes)]));
  const earlier = readDue(project);
  const check = (): Promise<Map<string, string>> => findBarred(repository, Object.keys(prints), earlier);
  // A barred change is never committed later, so a git that was only killed gets more chances.
  const barred = await check()
    .catch(check)
    .catch(check)
    .catch((error) => new Map(Object.keys(prints).map((path) => [path, messageOf(error)])));
  const reason = [...files.keys()].map((path) => barred.get(fromTop(path))).find(Boolean);
  const own = Object.fromEntries(Object.entries(prints).filter(([path]) => !reason && !barred.has(path)));

  const older = earlier.flatMap((due): Due[] => {
    if (settles !== undefined && isProposal(due.of, settles)) return [];
    const kept = Object.entries(due.files).flatMap(([path, print]) =>
      path in prints ? (isProposal(due.of) && own[path] ? [[path, own[path]]] : []) : [[path, print]],
    );
    return [{ ...due, files: Object.fromEntries(kept) }];
  });
  writeDue(project, [...older, { of, files: own, branch: await workingBranch(repository) }]);
  for (const [path, bytes] of all) writeBytes(path, bytes);
  if (reason) return { state: 'left', reason, retried: false };
  if (isProposal(of) || Object.keys(own).length === 0) return { state: 'none' };
  return (await commitDue(project, of)).at(-1) ?? { state: 'none' };
}

/** Commits what is due in this worktree, oldest first. With a decision that was `justMade`, proposals wait for the Stop. */
export async function commitDue(project: Project, justMade?: Due['of']): Promise<CommitOutcome[]> {
  const outcomes: CommitOutcome[] = [];
  let waiting = readDue(project);
  for (const due of waiting.filter(({ of }) => justMade === undefined || !isProposal(of))) {
    const outcome = await commitOne(project, due, due.of === justMade);
    outcomes.push(outcome === 'stashed' ? { state: 'left', reason: 'its file is in a stash', retried: true } : outcome);
    if (outcome === 'stashed') continue;
    if (outcome.state === 'left') break;
    waiting = waiting.filter((other) => other !== due);
    writeDue(project, waiting);
  }
  return outcomes;
}

async function commitOne(project: Project, due: Due, isLatest: boolean): Promise<CommitOutcome | 'stashed'> {
  const repository = project.repository as Repository;
  const isAsWritten = (path: string): boolean => printOfFile(join(repository.top, path)) === due.files[path];
  const gone = Object.keys(due.files).filter((path) => !isAsWritten(path));
  // A rebase or merge may only have put the files aside.
  const passing = gone.length > 0 && operationInProgress(repository);
  if (passing) return { state: 'left', reason: passing, retried: true };
  const restored = gone.length > 0 ? await restoreFromJournal(project, due, gone) : [];
  if (restored === 'stashed') return restored;

  // A version that a later decision has outdated stays off the branch.
  const outdated = isLatest ? [] : loadOverlay(project).covers.filter((cover) => whoWins(cover) === 'cover');
  const paths = [...Object.keys(due.files).filter(isAsWritten), ...restored].filter(
    (path) =>
      !outdated.some((cover) => cover.path === join(repository.top, path) && printOfFile(cover.path) !== printOfText(cover.text)),
  );
  const message = paths.length > 0 ? await messageOfDue(project, due) : undefined;
  if (message === KILLED) return { state: 'left', reason: 'git was interrupted', retried: true };
  const result = message ? await commitPaths(repository, paths, message) : undefined;
  if (result?.state === 'left') return { ...result, retried: true };
  if (message && typeof due.of !== 'string' && due.of.verb === 'Propose') tellOfProposal(project, due.of.id);
  return result?.state === 'committed' ? result : { state: 'none' };
}

const printOfText = (text: string | undefined): string => printOfBytes(text === undefined ? undefined : Buffer.from(text));

/** Writes the lessons again that an aborted rebase or a reset has taken out of the branch for which they were meant. */
async function restoreFromJournal(project: Project, { branch }: Due, gone: string[]): Promise<string[] | 'stashed'> {
  const repository = project.repository as Repository;
  const fromTop = (path: string): string => relative(repository.top, path);
  const lost = loadOverlay(project).covers.filter(
    (cover) => cover.from === 'journal' && gone.includes(fromTop(cover.path)) && whoWins(cover) === 'cover',
  );
  if (lost.length === 0) return [];
  const paths = lost.map(({ path }) => fromTop(path));
  // With the file back and committed, `git stash pop` would fail.
  if (await isAnyStashed(repository, paths)) return 'stashed';
  if (!branch || branch !== (await workingBranch(repository)) || (await findBarred(repository, paths, [])).size > 0) return [];
  for (const { path, text } of lost) writeBytes(path, text === undefined ? undefined : Buffer.from(text));
  return paths;
}

async function messageOfDue(project: Project, { of, files }: Due): Promise<string | typeof KILLED | undefined> {
  const { top } = project.repository as Repository;
  if (typeof of === 'string') {
    const { code, stdout } = await tryGit(top, ['log', '--max-count=1', '--format=%B', of, '--']);
    return code === NO_EXIT_CODE ? KILLED : stdout.toString('utf8').trim();
  }
  const lesson = readCandidate(project, of.id);
  if (of.verb === 'Propose' && (lesson.status !== 'candidate' || lesson.kind === 'preference')) {
    for (const path of Object.keys(files)) editTextFile(join(top, path), (text) => removePending(text, [of.id], lessonId));
    return undefined;
  }
  return pendingMessage(of.verb, lesson, of.verb === 'Propose' ? undefined : await gitAuthor(top));
}

const readCandidate = (project: Project, id: string): Lesson =>
  readLesson(project, { id, scope: 'personal', path: lessonPath(project, 'personal', id) });

function tellOfProposal(project: Project, id: string): void {
  const lesson = readCandidate(project, id);
  if (!readOwn(join(project.context, 'MEMORY.md'))?.includes(id)) return;
  // With no model, the lesson often is the very sentence that was said.
  const isVerbatim = fold(lesson.source.quote ?? '').includes(fold(lesson.text).replace(/\.$/, ''));
  leaveNotice(
    project,
    `"${lessonLine(lesson, 100)}" was left unsettled, so it is committed as a pending line of MEMORY.md${isVerbatim ? '' : ', without your own words'}. To take it out: clawlike reject ${shellWord(id)}`,
  );
}

/** The paths that must not be committed, with the reason: the user has edits in them, or ignores them. */
export async function findBarred({ top }: Repository, paths: string[], due: Due[]): Promise<Map<string, string>> {
  const [status, ignored] = await Promise.all([
    git(top, ['status', '--porcelain', '-z', '--untracked-files=all', '--no-renames', '--', ...paths]),
    findIgnored(top, paths),
  ]);
  const isOwn = (path: string): boolean => due.some(({ files }) => files[path] === printOfFile(join(top, path)));
  const edited = status
    .split('\0')
    .map((line) => line.slice(3))
    .filter((path) => path !== '' && !isOwn(path));
  return new Map([
    ...edited.map((path) => [path, `you have uncommitted edits in ${path}`] as const),
    ...ignored.map((path) => [path, `git ignores ${path}`] as const),
  ]);
}
