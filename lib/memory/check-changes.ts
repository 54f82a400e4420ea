import { relative } from 'node:path';
import { failure } from '../base/errors.ts';
import { realPath, stat } from '../base/files.ts';
import { findRepository, type Repository } from '../base/repository.ts';
import { findProject } from '../context/find-project.ts';
import { changesIn, stagedChanges } from '../git/diff.ts';
import { branchOut } from '../git/ref-files.ts';
import { checkChanges, type Finding } from '../guards/check-changes.ts';
import { activeLessonsIn, lessonTextsAt } from '../lessons/at-commit.ts';
import { loadOverlay, whoWins } from '../lessons/journal/overlay.ts';
import { isGuard, type Lesson, lessonLine } from '../lessons/lesson.ts';
import { redact } from '../redact/redact.ts';

/** A lesson that has none of these keys has no guard that a diff can fire, and need not be parsed. */
const MAY_MATTER = /\b(?:write|paths|content|adds|message|changed|with|supersedes)\W*[:：]/i;

export interface CheckedChanges {
  findings: (Finding & { text: string })[];
  guards: Lesson[];
  files: number;
}

/**
 * Applies the team's guards to a range or, with none, to what is staged. It needs no memory in the checkout. The guards are those of the
 * base, so that a change cannot switch off what it breaks.
 */
export function checkRepository(cwd: string, range: string | undefined): CheckedChanges {
  const repository = findRepository(realPath(cwd));
  if (!repository) throw failure(`${cwd} is not in a git repository, so it has no changes to check.`);
  const { top } = repository;
  const changes = range === undefined ? stagedChanges(top, process.env.GIT_INDEX_FILE) : changesIn(top, range);
  const texts = changes.base ? lessonTextsAt(top, changes.base) : new Map<string, string>();
  if (range === undefined) addDecisions(texts, cwd, repository);
  for (const [path, text] of texts) if (!MAY_MATTER.test(text)) texts.delete(path);
  const guards = activeLessonsIn(texts).filter(isGuard);
  const branch = range === undefined ? branchOut(repository) : undefined;
  const findings = checkChanges(guards, changes, top, branch).map((one) => ({
    ...one,
    text: lessonLine({ text: redact(one.lesson.text) }, 600),
  }));
  return { findings, guards, files: changes.files.length };
}

/** In a clone that uses clawlike, what has been decided there holds before it is published. */
function addDecisions(texts: Map<string, string>, cwd: string, { commonDir }: Repository): void {
  const project = stat(`${commonDir}/clawlike`) ? findProject(cwd) : undefined;
  if (!project) return;
  for (const cover of loadOverlay(project).covers.filter((one) => whoWins(one) === 'cover' || one.from === 'journal')) {
    const path = relative(project.boundary, cover.path);
    if (cover.text === undefined) texts.delete(path);
    else texts.set(path, cover.text);
  }
}
