import { Argument, Command } from 'commander';
import { withLock } from '../base/lock.ts';
import { requireProject } from '../base/project.ts';
import { loadSettings } from '../base/settings.ts';
import { timestamp } from '../base/text.ts';
import { currentSession } from '../host/environment.ts';
import { reviewLessons } from '../learning/upkeep.ts';
import { lessonsLock } from '../lessons/carry-out.ts';
import { findLesson, loadAllLessons } from '../lessons/find.ts';
import { addRating, type Evidence, loadScores, NO_SCORE } from '../lessons/scores.ts';
import { scoreJson } from './lesson-output.ts';
import { jsonOption, type OutputOptions, print } from './print.ts';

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
