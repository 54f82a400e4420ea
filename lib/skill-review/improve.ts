import { readFileSync } from 'node:fs';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { failure } from '../base/errors.ts';
import { remove, stat, writeAtomic } from '../base/files.ts';
import { timestamp } from '../base/text.ts';
import { editTextFile } from '../base/text-file.ts';
import { displayPath } from '../project/display-path.ts';
import type { Project } from '../project/project.ts';
import { type Edit, lossIn, type RevisedSkill, revise } from './revise.ts';
import { inStore, readSkillText, type SkillFile } from './target.ts';

export interface Improvement extends RevisedSkill {
  /** `null` if no edit could be made. */
  path: string | null;
  /** It was there already, perhaps edited by hand. */
  kept: boolean;
}

function improvedPath(project: Project, file: SkillFile): string {
  return file.managed ? inStore(project, file, '.improved') : `${file.path}.improved`;
}

/** The improved file of an earlier run. It is never replaced unasked, since somebody may have worked on it. */
export function keptImprovement(project: Project, file: SkillFile): Improvement | undefined {
  const path = improvedPath(project, file);
  const written = stat(path)?.mtimeMs;
  if (written === undefined) return undefined;
  const text = readSkillText(project, file, path);
  const problem = written < (stat(file.path)?.mtimeMs ?? 0) ? 'the skill has changed since' : lossIn(file.text, text);
  if (problem) throw failure(`${displayPath(project, path)} cannot be used: ${problem}. Pass --force to write it anew.`);
  return { text, made: [], refused: [], path, kept: true };
}

export function writeImprovement(project: Project, file: SkillFile, edits: Edit[], warn: (message: string) => void): Improvement {
  const revision = revise(file.text, edits);
  const path = revision.made.length > 0 ? improvedPath(project, file) : null;
  if (path && stat(path)) {
    // Somebody may have worked on it.
    const copy = inStore(project, file, `.improved.${timestamp().replaceAll(':', '')}`);
    writeAtomic(copy, readFileSync(path), { mode: 0o600 });
    warn(`The earlier ${displayPath(project, path)} is kept as ${copy}.`);
  }
  if (path) writeAtomic(path, revision.text, { mode: stat(file.path)?.mode });
  return { ...revision, path, kept: false };
}

export function diffOf(project: Project, file: SkillFile, { text }: Improvement): string {
  const [from = '', to = ''] = [file.path, improvedPath(project, file)].map((path) => displayPath(project, path));
  return createTwoFilesPatch(from, to, file.text, text, undefined, undefined, { context: 3, headerOptions: FILE_HEADERS_ONLY });
}

/** Overwrites the skill. Returns where its old text is kept, since a user's skills are rarely in git. */
export function applyImprovement(project: Project, file: SkillFile, { text }: Improvement): string {
  const shown = displayPath(project, file.path);

  const backup = inStore(project, file, `.${timestamp().replaceAll(':', '')}`);
  editTextFile(file.path, (current) => {
    if (current !== file.text)
      throw failure(`${shown} has changed meanwhile, and is left as it is. Run this again with --force.`);
    writeAtomic(backup, readFileSync(file.path), { mode: 0o600 });
    return text;
  });
  remove(improvedPath(project, file));
  return backup;
}
