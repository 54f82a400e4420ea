import { realPath } from '../../base/files.ts';
import { clip, shellWord } from '../../base/text.ts';
import { editTextFile, readTextFile } from '../../base/text-file.ts';
import { MEGABYTE } from '../../base/units.ts';
import { backtest, type PastCalls } from '../../guards/history/backtest.ts';
import { isGuard, LESSON_FORMAT, type Lesson, LISTS, parseLesson } from '../../lessons/lesson.ts';
import { displayPath } from '../../project/display-path.ts';
import type { Project } from '../../project/project.ts';
import { type Finding, type Fix, fault, found, warning } from './finding.ts';

const FIELDS: string[] = [...LISTS, 'guards', 'kind', 'status', 'target', 'action', 'reason', 'created'];

/** What a lesson's front matter says to no effect. */
export function fieldFindings(project: Project, lesson: Lesson, history: PastCalls): Finding[] {
  const path = displayPath(project, lesson.path);
  if (lesson.format > LESSON_FORMAT)
    return [warning(`${path} has format ${lesson.format}, and is read only in part.`, 'Update clawlike.')];
  const unknown = Object.keys(lesson.unknown).map((name) => {
    if (name === 'source') return warning(`${path}: "source" is not a map.`, 'Write it as {session: …, quote: …}.');
    if (name === 'examples' && lesson.guards.length > 0)
      return fault(`${path}: its examples cannot be read.`, 'Write them as {stop: [LINE], pass: [LINE]}.');
    const meant = FIELDS.find((field) => isSlipOf(name.toLowerCase(), field));
    const problem = `${path}: "${clip(name, 40)}" is not a field, and has no effect.`;
    return meant
      ? fault(problem, `Write "${meant}".`, renaming(lesson, path, name, meant, history))
      : warning(problem, 'Remove it, unless another tool reads it.');
  });
  const isMisspelt = unknown.some(({ level }) => level === 'fault');
  return found(
    ...unknown,
    lesson.status === 'active' &&
      lesson.action !== 'warn' &&
      !isGuard(lesson) &&
      !isMisspelt &&
      fault(
        `${path}: "action: ${lesson.action}" stops nothing, since the lesson has no guard.`,
        `Use "clawlike edit ${shellWord(lesson.id)} --guard", or remove the action.`,
      ),
    lesson.created &&
      Number.isNaN(Date.parse(lesson.created)) &&
      warning(`${path}: "created: ${clip(lesson.created, 40)}" is not a time.`, 'Write it as 2026-03-14T09:00:00Z.'),
  );
}

/** One letter added, dropped or changed, or two swapped. */
function isSlipOf(typed: string, field: string): boolean {
  let at = 0;
  while (at < field.length && typed[at] === field[at]) at++;
  const rests = (skipTyped: number, skipField: number): boolean => typed.slice(at + skipTyped) === field.slice(at + skipField);
  const swapped = typed[at] === field[at + 1] && typed[at + 1] === field[at];
  return rests(1, 0) || rests(0, 1) || rests(1, 1) || (swapped && rests(2, 2));
}

/** Only a list written in the singular leaves no doubt, and only that one word of the file changes. */
function renaming(lesson: Lesson, shownPath: string, name: string, meant: string, history: PastCalls): Fix | undefined {
  const list = LISTS.find((field) => field === meant && field === `${name}s` && field !== 'supersedes');
  if (!list || lesson[list].length > 0 || realPath(lesson.path) !== lesson.path) return undefined;
  const rename = (text: string): string => text.replace(new RegExp(`^${name}(?=[ \\t]*:)`, 'm'), list);
  const after = parseLesson(rename(readTextFile(lesson.path, MEGABYTE)));
  if (after[list].length === 0 || after.text !== lesson.text || after.problems.length > 0 || backtest(after, history).tooBroad)
    return undefined;
  return { does: `rename "${name}" to "${list}" in ${shownPath}`, run: () => editTextFile(lesson.path, rename) };
}
