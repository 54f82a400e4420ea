import { dirname, join } from 'node:path';
import { listFolder, realPath, remove, stat } from '../../base/files.ts';
import { fingerprint } from '../../base/text.ts';
import { readBytes } from '../../base/text-file.ts';
import { peekCommits } from '../../git/log.ts';
import { teamTip } from '../../git/tips.ts';
import { listWorktrees } from '../../git/worktrees.ts';
import { memoryPath } from '../../project/places.ts';
import type { Project } from '../../project/project.ts';
import { repositoryStorePath, storePath } from '../../project/store.ts';
import { withNewDecision } from './decide.ts';
import type { Due, Owed } from './due.ts';
import { printOfFile, readDue, readOwed, writeDue } from './due.ts';
import { isLessonPath } from './follow.ts';
import { newKey, withKey } from './format.ts';
import { versionsOf } from './overlay.ts';
import type { Survey } from './survey.ts';
import { appendToJournal } from './write.ts';

// 0.1 had no journal. It kept copies of lessons for the other worktrees, and a list of commits that it owed.

/** A copy is named `ID@WORKTREE@PLACE.md`, with a fingerprint for the place. */
function listCarried({ repository, places }: Survey): { copy: string; path: string; worktree: string }[] {
  const folder = repositoryStorePath(repository, 'carried');
  return places.flatMap((place) =>
    listFolder(folder, `@${fingerprint(place).slice(0, 6)}.md`).map((name) => {
      const parts = name.split('@');
      const path = memoryPath(place, `lessons/${parts.slice(0, -2).join('@')}.md`);
      return { copy: join(folder, name), path, worktree: parts.at(-2) ?? '' };
    }),
  );
}

/** The survey with the copies as decisions, so that they are in force before anything is written. */
export function withCarried(survey: Survey): Survey {
  const { repository, ledger, main } = survey;
  const files = new Map<string, Buffer>();
  for (const { copy, path, worktree } of listCarried(survey)) {
    const top = listWorktrees(repository).get(worktree);
    const original = top && realPath(join(top, path)) === join(top, path) ? readBytes(join(top, path)) : undefined;
    const bytes = original ?? readBytes(copy);
    if (!bytes || ledger.entries[path]) continue;
    const team = teamTip(main);
    const published = team ? peekCommits(repository.top, [team, '--', path]).flatMap(({ changes }) => changes) : [];
    if (!published.some(({ after }) => after && versionsOf(bytes, after).includes(after))) files.set(path, bytes);
  }
  if (files.size === 0) return survey;
  // A checkout's own file came before a copy, so nothing here is outdated by one.
  return withNewDecision(survey, { key: newKey(), files, onBranch: [...files.keys()], isElsewhere: true });
}

/** Once the journal has been written. */
export function dropCarried(survey: Survey): void {
  for (const { copy } of listCarried(survey)) remove(copy);
}

/** Makes a decision of each owed commit whose files are still as they were left, in every worktree. */
export async function journalOwed(project: Project, from: Survey): Promise<Survey> {
  let survey = from;
  for (const name of listFolder(storePath(project, 'owed'), '.json')) {
    const worktree = name.slice(0, -'.json'.length);
    const top = listWorktrees(survey.repository).get(worktree);
    const due = readDue(project, worktree);
    for (const owed of top ? readOwed(project, worktree) : []) {
      const fileOf = (path: string): string => join(top ?? '', path);
      const paths = Object.keys(owed.files).filter((path) => isAsLeft(fileOf(path), owed.files[path]));
      const lessons = paths.filter(isLessonPath);
      let of = pendingChange(owed, lessons);
      if (paths.length > 0 && !of) {
        const decision = {
          key: newKey(),
          files: new Map(lessons.map((path) => [path, readBytes(fileOf(path))])),
          onBranch: lessons,
          isElsewhere: true,
        };
        const decided = withNewDecision(survey, decision);
        const written = await appendToJournal(decided, decided.ledger, withKey(owed.message, decision.key));
        [survey, of] = [written, written.journal];
      }
      if (of) due.push({ of, files: Object.fromEntries(paths.map((path) => [path, printOfFile(fileOf(path))])) });
    }
    writeDue(project, due, worktree);
    remove(storePath(project, 'owed', name));
  }
  return survey;
}

function isAsLeft(file: string, mark: string | number | undefined): boolean {
  if (realPath(file) !== file || !stat(dirname(dirname(file)))) return false;
  return typeof mark === 'number' ? (stat(file)?.mtimeMs ?? 0) <= mark : mark === printOfFile(file);
}

/** Its message would publish the quote, so it is made anew from the candidate. */
function pendingChange({ message }: Owed, lessons: string[]): Due['of'] | undefined {
  const id = /^Lesson: (.+)$/m.exec(message)?.[1] ?? '';
  if (message.startsWith('Propose: ')) return { verb: 'Propose', id };
  if (lessons.length > 0 || (id !== '' && message.startsWith('Learn: '))) return undefined;
  return { verb: id === '' ? 'Settle' : 'Reject', id };
}
