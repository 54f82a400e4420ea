import { Command, Option } from 'commander';
import { clip, count, oneLine } from '../../base/text.ts';
import { describeTriggers } from '../../guards/describe.ts';
import { lessonLine } from '../../lessons/lesson.ts';
import { PublishJson } from '../../memory/json/lessons.ts';
import type { Published, Publishing } from '../../memory/lessons/publish.ts';
import { publishLessons } from '../../memory/lessons/publish.ts';
import { canAsk, confirm } from '../confirm.ts';
import type { Exit } from '../context.ts';
import { memoryHere } from '../context.ts';
import { dryRunOption, jsonOption, type Line, type OutputOptions, printLines, printResult, warn } from '../print.ts';

type Options = Omit<Publishing, 'ids'> & OutputOptions;

const VERBS = { learn: 'Learn', edit: 'Edit', forget: 'Forget' };
const STATES = {
  new: '',
  unchanged: '; on the branch already',
  conflict: '; in conflict',
  yielded: "; the teammate's version is kept",
};

export const command = (exit: Exit): Command =>
  new Command('publish')
    .summary('offer your lessons to the team, on a branch of their own')
    .description(
      `Write the team lessons that the default branch lacks on a branch of their own, one commit each and in your name.
Nothing is checked out. Running it again updates the same branch, and keeps a reviewer's commits there.

  clawlike publish --dry-run
  clawlike publish --pr
  clawlike publish use-pnpm --push --no-quotes`,
    )
    .argument('[id...]', 'only these lessons')
    .option('--push', 'push the branch')
    .option('--pr', 'push it, and open a pull request with gh')
    .addOption(new Option('--here', 'commit on the current branch instead').conflicts(['push', 'pr']))
    .option('--no-quotes', 'take your own words out of the lessons first')
    .addOption(
      new Option('--keep <whose>', 'the version that stays where a teammate has changed the same lesson').choices([
        'mine',
        'theirs',
      ]),
    )
    .addOption(dryRunOption())
    .addOption(jsonOption())
    .action(async (ids: string[], options: Options) => {
      const memory = memoryHere();
      const asks = (options.push || options.pr) && !options.dryRun && !options.json && canAsk() && process.stdout.isTTY;
      const preview = asks ? await publishLessons(memory, { ...options, ids, dryRun: true }) : undefined;
      const isListed = preview?.lessons.some(({ quote }) => quote) === true;
      if (preview && isListed) {
        printLines(lessonLines(preview));
        if (!(await confirm('Push these, with the quotes?')))
          return printLines(['Nothing was published. --no-quotes leaves the quotes out.']);
      }

      const done = await publishLessons(memory, { ...options, ids });
      const lessons = done.lessons.map((one) => ({ ...one, text: one.lesson.text, guard: describeTriggers(one.lesson) || null }));
      printResult(options, PublishJson, { ...done, lessons }, () => [
        ...(isListed ? [] : lessonLines(done)),
        ...summary(done, options),
      ]);
      if (!options.json) done.failures.forEach(warn);
      if (done.failures.length > 0) exit(1);
    });

function lessonLines({ lessons }: Published): Line[] {
  return lessons.flatMap(({ id, memory, change, lesson, quote, state }) => {
    const guard = change !== 'forget' && lesson.status === 'active' && describeTriggers(lesson);
    const status = change !== 'forget' && lesson.status !== 'active' ? `; now ${lesson.status}` : '';
    return [
      `${VERBS[change]}: ${lessonLine(lesson, 200)} (${id}${memory && `, in ${memory}`}${status}${STATES[state]})`,
      guard ? `  Guard: ${guard}` : undefined,
      quote && `  Quote, which becomes public: "${clip(oneLine(quote), 600)}"`,
    ];
  });
}

function summary({ lessons, branch, base, commits, pushed, pullRequest, failures }: Published, options: Options): Line[] {
  if (!branch)
    return [lessons.length === 0 && (options.here ? 'This branch lacks no lesson of yours.' : 'Nothing is unpublished.')];
  const where = `${branch}${base ? `, from ${base}` : ''}`;
  const quotes = lessons.some(({ quote }) => quote) && !pushed && '--no-quotes leaves the quotes out.';
  if (options.dryRun)
    return [`Would write ${count(lessons.filter(({ state }) => state === 'new').length, 'change')} on ${where}.`, quotes];
  const isEmpty = lessons.every(({ state }) => state === 'conflict' || state === 'yielded');
  return [
    commits.length > 0
      ? `Wrote ${count(commits.length, 'commit')} on ${where}.`
      : `${branch} ${isEmpty ? 'holds no lesson any more' : 'is up to date'}.`,
    quotes,
    pushed && (pullRequest ? `Pull request: ${pullRequest}` : 'Pushed.'),
    !pushed &&
      !options.here &&
      !isEmpty &&
      failures.length === 0 &&
      'Next: "clawlike publish --pr" opens a pull request, and --push only pushes.',
  ];
}
