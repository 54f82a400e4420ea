import { spawnSync } from 'node:child_process';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { failure } from '../../base/errors.ts';
import { remove } from '../../base/files.ts';
import { readTextFile } from '../../base/text-file.ts';
import { MEGABYTE } from '../../base/units.ts';
import type { Changes } from '../../curation/decide.ts';
import { type Lesson, parseLesson, renderLesson } from '../../lessons/lesson.ts';
import { redact } from '../../redact/redact.ts';

export const chosenEditor = (): string | undefined => process.env.VISUAL || process.env.EDITOR || undefined;

/** Opens a copy of the lesson in the user's editor. A copy that cannot be used is kept, so that no typing is lost. */
export function editInEditor(lesson: Lesson): Changes {
  const folder = mkdtempSync(join(tmpdir(), 'clawlike-'));
  const path = join(folder, `${lesson.id}.md`);
  writeFileSync(path, renderLesson(lesson));
  const editor = chosenEditor() ?? 'vi';
  // As in git, the editor is a shell command, and may carry arguments.
  const { status } = spawnSync('/bin/sh', ['-c', `${editor} "$1"`, 'sh', path], { stdio: 'inherit' });
  if (status !== 0) throw failure(`"${editor}" exited with code ${status}, so the lesson is unchanged. The copy is ${path}.`);
  // Redacted whole, since the fields that this release does not know are kept too.
  const { problems, ...edited } = parseLesson(redact(readTextFile(path, MEGABYTE)));
  if (problems.length > 0) throw failure(`The lesson is unchanged: ${problems.join('; ')}. Your version is ${path}.`);
  remove(folder);
  return { ...edited, target: edited.target ?? '', examples: edited.examples ?? { stop: [], pass: [] } };
}
