import { accessSync, constants } from 'node:fs';
import { dirname, relative } from 'node:path';
import { errorCodeOf, failure, messageOf } from '../base/errors.ts';
import { isInside, isTaken } from '../base/files.ts';
import { ancestors } from '../base/repository.ts';
import { writeBytes } from '../base/text-file.ts';
import { isAnyStashed } from '../git/stash.ts';
import { branchLabel } from '../git/tips.ts';
import { isTeamPath } from '../lessons/folders.ts';
import { withNewDecision } from '../lessons/journal/decide.ts';
import type { Due } from '../lessons/journal/due.ts';
import { newKey, withKey } from '../lessons/journal/format.ts';
import { defaultVersion } from '../lessons/journal/resolve.ts';
import { settleJournal } from '../lessons/journal/settle.ts';
import type { Survey } from '../lessons/journal/survey.ts';
import { versionIn } from '../lessons/journal/survey.ts';
import { appendToJournal } from '../lessons/journal/write.ts';
import { lessonsMode } from '../lessons/mode.ts';
import type { Project } from '../project/project.ts';
import { loadSettings } from '../project/settings.ts';
import type { CommitOutcome } from './commit-due.ts';
import { writeAndCommit } from './commit-due.ts';

/** The bytes of files, by path. A file that does not exist has none. */
export type Snapshot = Map<string, Buffer | undefined>;

export interface Change {
  /** Lessons of any scope, or the context file that gets a bullet. The first is written first. */
  files: Snapshot;
  /** MEMORY.md with other pending lines. It goes along if it can, and needs no notice if it cannot. */
  pending?: { files: Snapshot; of: Exclude<Due['of'], string> };
  message: string;
  /** Leave the files uncommitted, whatever the mode. */
  noCommit?: boolean;
}

export interface Recorded {
  /** What became of it on the user's branch. */
  commit: CommitOutcome;
  /** Its commit in the journal, if it was a decision for the team. */
  journal?: string;
  /** It is in the journal alone, until it is published. */
  waits: boolean;
}

const select = (files: Snapshot, test: (path: string) => boolean): Snapshot => new Map([...files].filter(([path]) => test(path)));
const writeAll = (files: Snapshot): void => files.forEach((bytes, path) => void writeBytes(path, bytes));

/** Writes a change: the team's part to the journal, and from there as `git.lessons` says. The caller holds the lessons lock. */
export async function recordChange(project: Project, change: Change): Promise<Recorded> {
  const isShared = (path: string): boolean => isTeamPath(project, path) || isInside(project.context, path);
  const [first] = change.files.keys();
  // A lesson's new home comes first, so that a crash leaves it twice rather than nowhere.
  writeAll(select(change.files, (path) => path === first && !isShared(path)));
  const recorded = await recordShared(project, { ...change, files: select(change.files, isShared) });
  writeAll(select(change.files, (path) => path !== first && !isShared(path)));
  return recorded;
}

async function recordShared(project: Project, change: Change): Promise<Recorded> {
  const { files, pending } = change;
  const all: Snapshot = new Map([...(pending?.files ?? []), ...files]);
  if (!project.repository || all.size === 0) {
    writeAll(all);
    return { commit: { state: 'none' }, waits: false };
  }
  let journalled: Journalled;
  try {
    // Without the journal nothing is committed later, so a git that was only killed gets more chances.
    const again = (error: unknown): Promise<Journalled> =>
      errorCodeOf(error) === 'git' ? writeJournal(project, change) : Promise.reject(error);
    journalled = await writeJournal(project, change).catch(again).catch(again);
  } catch (error) {
    if (isSide(project) || project.borrowed || errorCodeOf(error) !== 'git') throw error;
    // The files are a record too, and git may work again before the branch changes.
    writeAll(all);
    return { commit: left(messageOf(error)), waits: false };
  }

  const { journal, aside } = journalled;
  if (aside !== undefined) {
    // A borrowed memory's context files have no other place than the main checkout.
    if (project.borrowed === 'checkout' && !isSide(project)) writeAll(select(all, (path) => !isTeamPath(project, path)));
    return { commit: aside === '' || files.size === 0 ? { state: 'none' } : left(aside), journal, waits: files.size > 0 };
  }
  if (change.noCommit || lessonsMode(project, loadSettings(project)) === 'leave') {
    writeAll(all);
    return {
      commit: files.size > 0 && !change.noCommit ? left('git.lessons is "leave"') : { state: 'none' },
      journal,
      waits: false,
    };
  }
  const of = journal ?? (pending?.of as Due['of']);
  const commit = await writeAndCommit(project, { of, files, incidental: pending?.files, settles: pending?.of.id });
  return { commit, journal, waits: false };
}

interface Journalled {
  journal: string | undefined;
  /** Why it stays out of the checkout: '' if that is how the mode works. */
  aside: string | undefined;
}

async function writeJournal(project: Project, { files, message }: Change): Promise<Journalled> {
  const survey = await settleJournal(project);
  const fromTop = (path: string): string => relative(survey.repository.top, path);
  const lessons = new Map([...files].flatMap(([path, bytes]) => (isTeamPath(project, path) ? [[fromTop(path), bytes]] : [])));
  // Settling may have found that the team has chosen a mode.
  const aside = isSide(project) ? '' : await whyAside(project, survey, [...lessons.keys()]);
  if (files.size > lessons.size && (aside === '' || project.borrowed === 'branch')) {
    const cause = aside === '' ? 'git.lessons is "side", which leaves your working tree alone' : aside;
    throw failure(`A bullet cannot be written into a context file: ${cause}. Accept it without --inline.`, 'refused');
  }
  if (files.size === 0) return { journal: undefined, aside };
  // A command that fails has decided nothing.
  if (aside === undefined)
    for (const path of files.keys()) accessSync(ancestors(dirname(path)).find(isTaken) ?? path, constants.W_OK);
  const key = newKey();
  const decided = withNewDecision(survey, { key, files: lessons, onBranch: aside === undefined ? [...lessons.keys()] : [] });
  return { journal: (await appendToJournal(decided, decided.ledger, withKey(message, key))).journal, aside };
}

async function whyAside(project: Project, survey: Survey, paths: string[]): Promise<string | undefined> {
  const { repository, main, trees } = survey;
  if (project.borrowed === 'checkout') return `this worktree uses the memory of the main checkout, ${project.root}`;
  if (project.borrowed) return 'this branch is older than .clawlike/, or this checkout leaves it out';
  // A commit on top of the outdated file would make this branch conflict with the default one.
  const isBehind = (path: string): boolean =>
    ![trees.fork, trees.head].some((own) => versionIn(own, path) === defaultVersion(survey, path, undefined));
  if (main && paths.some(isBehind)) return `${branchLabel(main)} has changed this lesson since your branch left it`;
  return (await isAnyStashed(repository, paths)) ? 'a stash has a change to this lesson, and would no longer apply' : undefined;
}

const isSide = (project: Project): boolean => lessonsMode(project, loadSettings(project)) === 'side';
const left = (reason: string): CommitOutcome => ({ state: 'left', reason, retried: false });
