import { count } from '../../base/text.ts';
import { KeywordsJson } from '../../memory/json/learning.ts';
import { addKeywords } from '../../memory/lessons/add-keywords.ts';
import type { Memory } from '../../memory/open.ts';
import { describeCommit } from '../../memory/words/decision.ts';
import type { Exit } from '../context.ts';
import { type OutputOptions, printResult, showProgress } from '../print.ts';
import { table } from '../table.ts';

export async function learnKeywords(memory: Memory, options: OutputOptions & { dryRun?: boolean }, exit: Exit): Promise<void> {
  const { dryRun = false } = options;
  const report = await addKeywords(memory, dryRun, (done, all) => showProgress(`Writing keywords: ${done} of ${all} lessons`));
  showProgress('');
  const { lessons, calls, left, why, commit, waits } = report;
  printResult(options, KeywordsJson, { ...report, modelCalls: calls }, () => [
    lessons.length + left + calls === 0
      ? 'Every lesson that is recalled has its keywords.'
      : `${dryRun ? 'Would give' : 'Gave'} keywords to ${count(lessons.length, 'lesson')}, with ${count(calls, 'model call')}.`,
    ...table(
      lessons.map(({ id, keywords, situations }) => [id, [...keywords, ...situations].join(', ')]),
      '  ',
    ),
    commit && commit.state !== 'none' && describeCommit(commit),
    waits && 'To offer them to the team: clawlike publish',
    left > 0 && `${count(left, 'lesson waits', 'lessons wait')} for a later run: ${why}.`,
  ]);
  if (left > 0 && calls === 0 && !dryRun) exit(1);
}
