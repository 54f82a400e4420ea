import { basename, dirname } from 'node:path';
import { decodeText } from '../base/encoding.ts';
import { MEGABYTE } from '../base/units.ts';
import { peekText } from '../git/git.ts';
import { peekObjects } from '../git/objects.ts';
import { type Lesson, parseLesson } from './lesson.ts';
import { applySupersedes } from './precedence.ts';
import { triggerProblems } from './trigger-problems.ts';

const LESSON_FILE =
  /(?<=^|\0)100\d{3} blob (\w+)\t((?:[^\0]*\/)?\.clawlike\/lessons\/(?!readme\.md\0)[^\0/.][^\0/]*\.md)(?=\0)/gi;

/** The text of each lesson of every memory in a commit, by its path from the top. */
export function lessonTextsAt(top: string, commit: string): Map<string, string> {
  const files = [...peekText(top, ['ls-tree', '-r', '-z', commit]).matchAll(LESSON_FILE)];
  const blobs = peekObjects(
    top,
    files.map(([, id = '']) => id),
  );
  return new Map(
    files.flatMap(([, , path = ''], index) => {
      const bytes = blobs[index]?.content;
      return bytes && bytes.length <= MEGABYTE ? [[path, decodeText(bytes)]] : [];
    }),
  );
}

/** Those that are active. Each one's `base` is its memory's folder from the top. */
export function activeLessonsIn(texts: Map<string, string>): Lesson[] {
  const lessons = [...texts].map(([path, text]): Lesson => {
    const lesson = parseLesson(text);
    const problems = [...lesson.problems, ...triggerProblems(lesson)];
    return {
      ...lesson,
      id: basename(path).slice(0, -3),
      scope: 'team',
      path,
      base: dirname(dirname(dirname(path))),
      problems,
      isChecked: problems.length === 0,
    };
  });
  return applySupersedes(lessons).filter(({ status }) => status === 'active');
}
