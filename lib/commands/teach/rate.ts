import { Argument, Command } from 'commander';
import { withLock } from '../../base/lock.ts';
import { timestamp } from '../../base/text.ts';
import { lessonsLock } from '../../curation/apply-decision.ts';
import { currentSession } from '../../hosts/claude/environment.ts';
import { findLesson, loadAllLessons } from '../../lessons/find.ts';
import { addRating, type Evidence, loadScores, NO_SCORE } from '../../lessons/scores.ts';
import { requireProject } from '../../project/project.ts';
import { loadSettings } from '../../project/settings.ts';
import { reviewLessons } from '../../worker/chores.ts';
import { jsonOption, type OutputOptions, print } from '../print.ts';
import { scoreJson } from './decision-text.ts';

export const command = new Command('rate')
  .summary('say that a lesson helped or misled')
  .description(
    'Say that a lesson helped or misled. It counts once for a session, or outside one for a day.\n\n  clawlike rate use-pnpm helpful',
  )
  .argument('<id>', 'its id, or the start of it')
  .addArgument(new Argument('<verdict>').choices(['helpful', 'harmful']))
  .addOption(jsonOption())
  .action(async (typed: string, verdict: Evidence['verdict'], options: OutputOptions) => {
    const project = requireProject();
    const { id } = findLesson(loadAllLessons(project), typed);
    const occasion = currentSession() ?? timestamp().slice(0, 10);
    await withLock(lessonsLock(project), () => addRating(project, { lesson: id, verdict, occasion }));
    await reviewLessons(project, loadSettings(project));
    const json = scoreJson(loadScores(project).get(id) ?? NO_SCORE);
    print(options, { id, ...json }, () => [
      `${id}: ${json.helpful} helpful, ${json.harmful} harmful; score ${json.score}, maturity ${json.maturity}.`,
    ]);
  });
