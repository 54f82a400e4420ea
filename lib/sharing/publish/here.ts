import { join } from 'node:path';
import { failure } from '../../base/errors.ts';
import { assertNoSymlink } from '../../base/files.ts';
import { withLock } from '../../base/lock.ts';
import { readBytes, writeBytes } from '../../base/text-file.ts';
import { findBarred } from '../../curation/commit-due.ts';
import { commitPaths } from '../../git/branch-commit.ts';
import { readBlobs } from '../../git/objects.ts';
import { readPerson } from '../../git/person.ts';
import { readBranchState } from '../../git/state.ts';
import { lessonsLock } from '../../lessons/folders.ts';
import { withOnBranch } from '../../lessons/journal/decide.ts';
import { NONE } from '../../lessons/journal/format.ts';
import { versionsOfFile } from '../../lessons/journal/overlay.ts';
import { surveyProject } from '../../lessons/journal/resolve.ts';
import { settleJournal } from '../../lessons/journal/settle.ts';
import type { Survey } from '../../lessons/journal/survey.ts';
import { appendToJournal } from '../../lessons/journal/write.ts';
import type { Project } from '../../project/project.ts';
import type { Item } from './items.ts';
import { entryAt, pathsLacking, selectPaths, withoutQuotes } from './items.ts';
import { publishedMessage, readStyle } from './message.ts';
import type { Published, Publishing } from './outcome.ts';
import { conflictFailures, listOutcomes, NOTHING_PUBLISHED } from './outcome.ts';
import { rivalOf, withChoice } from './plan.ts';

/** Commits the unpublished decisions on the branch that is out, and nothing else with them. */
export function publishHere(project: Project, asked: Publishing): Promise<Published> {
  if (project.borrowed)
    throw failure('This checkout has no .clawlike/. Publish without --here, or merge the default branch first.', 'refused');
  return withLock(lessonsLock(project), async () => {
    const found = asked.dryRun ? surveyProject(project) : await settleJournal(project);
    const lacking = pathsLacking(found, found.trees.head);
    const selected = selectPaths(found, pathsLacking(found, found.trees.team), asked.ids).filter((path) =>
      lacking.includes(path),
    );
    const disputed = selected.filter((path) => rivalOf(found, undefined, path) !== undefined);
    const chosen = asked.keep ? withChoice(found, undefined, selected, asked.keep) : found;
    const held = selected.filter((path) => asked.keep === 'mine' || !disputed.includes(path));
    const survey = asked.quotes === false ? await withoutQuotes(chosen, held) : chosen;
    const conflicts = new Map(asked.keep ? [] : disputed.map((path) => [path, rivalOf(found, undefined, path) ?? NONE]));
    const yielded = asked.keep === 'theirs' ? disputed : [];
    const lessons = await listOutcomes(found, survey, found.trees.head, { held, conflicts, yielded, isNew: () => true });

    const { branch, obstacle } = await readBranchState(found.repository);
    const name = held.length > 0 ? branch?.replace('refs/heads/', '') : undefined;
    const result = { ...NOTHING_PUBLISHED, lessons, branch: name, failures: conflictFailures(lessons, conflicts) };
    const hindrance = held.length > 0 && (obstacle ?? (await findHindrance(survey, held)));
    if (hindrance) throw failure(`Nothing was committed: ${hindrance}. Publish again afterwards, or without --here.`, 'refused');
    if (asked.dryRun || held.length + yielded.length === 0) return result;

    await appendToJournal(survey, withOnBranch(survey, held).ledger, `Publish on ${name ?? 'no branch'}`);
    return {
      ...result,
      commits: await commitEach(
        survey,
        lessons.filter(({ state }) => state === 'new'),
      ),
    };
  });
}

/** A file that holds one of the journal's versions is no edit of the user's. */
async function findHindrance(survey: Survey, paths: string[]): Promise<string | undefined> {
  const { repository } = survey;
  for (const path of paths) assertNoSymlink(join(repository.top, path));
  const isOurs = (path: string): boolean => {
    const { version, known } = entryAt(survey, path);
    const own = versionsOfFile(join(repository.top, path), survey.head ?? version);
    return own.length === 0 ? version === NONE : own.some((blob) => known.includes(blob));
  };
  const barred = await findBarred(repository, paths, []);
  return [...barred].find(([path, reason]) => reason.startsWith('git ignores') || !isOurs(path))?.[1];
}

async function commitEach({ repository, head }: Survey, items: Item[]): Promise<string[]> {
  const person = await readPerson(repository.top);
  const style = await readStyle(repository.top, head ?? 'HEAD', person);
  const contents = await readBlobs(
    repository.top,
    items.map(({ version }) => version),
  );
  const commits: string[] = [];
  for (const [index, item] of items.entries()) {
    const file = join(repository.top, item.path);
    const before = readBytes(file);
    writeBytes(file, contents[index]);
    const result = await commitPaths(repository, [item.path], publishedMessage(style, item), person);
    if (result.state === 'committed') commits.push(result.commit);
    if (result.state !== 'left') continue;
    writeBytes(file, before);
    throw failure(`${item.id} was not committed: ${result.reason}. Publish again to go on from it.`, 'git');
  }
  return commits;
}
