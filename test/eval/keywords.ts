import { join } from 'node:path';
import { LESSONS_IN_A_CALL, writeKeywords } from '../../lib/learning/write-keywords.ts';
import { openIndex } from '../../lib/lessons/index-file.ts';
import { newLesson } from '../../lib/lessons/lesson.ts';
import { compileIndex } from '../../lib/recall/compile-index.ts';
import { rankLessons } from '../../lib/recall/rank-lessons.ts';
import { readRules } from '../support/guards.ts';
import { PACKAGE } from '../support/sandbox.ts';
import { CASES } from './cases.ts';
import { answered, project, settings, share, subject } from './setting.ts';

/** The model sees the lessons alone, and none of the prompts that are then tried. */
export async function scoreKeywords(file = join(PACKAGE, 'test/fixtures/rules/recall-dev.jsonl')) {
  const rows = readRules(file);
  const lessons = rows.map(({ lesson }, n) => ({ ...newLesson({ text: lesson }), id: `${n}`, scope: 'team', problems: [] }));
  for (let start = 0; start < lessons.length && settings.provider !== 'none'; start += LESSONS_IN_A_CALL) {
    const batch = lessons.slice(start, start + LESSONS_IN_A_CALL);
    for (const [n, words] of answered(await writeKeywords(project, settings, batch, [])).entries())
      Object.assign(batch[n], words);
  }
  const index = openIndex(compileIndex(lessons, { build: '', stamp: '', folders: '' }, '/'));
  const recall = (text) => rankLessons(index, text, { locate: (path) => path, weigh: () => 1 }).slice(0, 3);
  const found = (which) =>
    rows.filter(({ prompts }, n) => recall(prompts[which]).some(({ lesson }) => lesson.id === `${n}`)).length;
  const unrelated = CASES['ordinary work'];
  return [
    `Recall of ${rows.length} model-labelled lessons: ${subject('no keywords')}.`,
    `by a prompt that shares a word: ${share(found(0), rows.length)}`,
    `by a prompt that shares none: ${share(found(1), rows.length)}`,
    `unrelated prompts that recall something: ${share(unrelated.filter(({ user }) => recall(user).length > 0).length, unrelated.length)}`,
  ];
}
