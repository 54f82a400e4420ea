import { Command, Option } from 'commander';
import { failure, usageError } from '../../base/errors.ts';
import { stat } from '../../base/files.ts';
import { count, timestamp } from '../../base/text.ts';
import { DAY } from '../../base/units.ts';
import { MAX_WAITING } from '../../curation/curator.ts';
import { isRunByAgent } from '../../hosts/claude/environment.ts';
import { claudeConfigFolder, type PastTranscript } from '../../hosts/claude/transcript/files.ts';
import { readHorizon, widenHorizon } from '../../learning/ledger.ts';
import { lessonLine } from '../../lessons/lesson.ts';
import { loadLessons } from '../../lessons/store.ts';
import { takeNotices } from '../../project/notices.ts';
import { findProject, type Project, requireProject } from '../../project/project.ts';
import { loadSettings } from '../../project/settings.ts';
import { offSwitch } from '../../project/store.ts';
import { type Learned, learnFromHistory } from '../../worker/learn-from-history.ts';
import {
  FIRST_LOOK_DAYS,
  findProjects,
  findTranscripts,
  type LearningPlan,
  MAX_SESSIONS,
  namedTranscripts,
  planLearning,
} from '../../worker/past-sessions.ts';
import { wholeNumber } from '../parse-option.ts';
import { dryRunOption, jsonOption, type OutputOptions, print, warn } from '../print.ts';
import { table } from '../table.ts';
import { lessonJson } from '../teach/decision-text.ts';

interface Options extends OutputOptions {
  days?: number;
  maxSessions?: number;
  session?: string;
  project?: string;
  allProjects?: boolean;
  habits?: boolean;
  force?: boolean;
  dryRun?: boolean;
  verbose?: boolean;
}

interface Report {
  project: Project;
  plan: LearningPlan;
  /** The most model calls that the plan takes. */
  calls: number;
  learned?: Learned;
}

export const command = new Command('learn')
  .summary("learn from Claude Code's past transcripts")
  .description(
    `Save and learn from this project's past Claude Code sessions, the most telling first, with one model call each.
Later runs read only what is new. With no terminal it prints nothing unless it found a lesson or a fault.

  clawlike learn --dry-run
  clawlike learn --days 60 --max-sessions 100
  clawlike learn exported/*.jsonl`,
  )
  .argument('[transcripts...]', 'transcript files, or folders of them, to read instead')
  .option('--days <n>', `how far back to look (the first run: ${FIRST_LOOK_DAYS})`, wholeNumber)
  .option('--max-sessions <n>', `the most to take in this run (default: ${MAX_SESSIONS}, or all that you name)`, wholeNumber)
  .option('--session <id>', 'only this session, however old; the start of its id will do')
  .option('--project <folder>', 'learn for the project in this folder')
  .addOption(
    new Option('--all-projects', 'learn for every initialised project, each from its own sessions').conflicts([
      'project',
      'session',
    ]),
  )
  .option('--habits', 'also turn commands that keep succeeding into recipes')
  .option('--force', 'read sessions again that were learned from before')
  .option('--verbose', 'name each session, even with no terminal')
  .addOption(dryRunOption())
  .addOption(jsonOption())
  .action(runLearn);

export async function runLearn(paths: string[], options: Options): Promise<void> {
  if (paths.length > 0 && options.allProjects)
    throw usageError('Named transcripts go into one project. Leave out --all-projects.');
  const reports: Report[] = [];
  for (const project of projectsFor(options)) reports.push(await learnFor(project, paths, options));
  const failures = reports.flatMap(({ learned }) => learned?.failures ?? []);
  failures.forEach(warn);
  const watched = process.stdout.isTTY || isRunByAgent() || options.verbose || options.dryRun;
  const worthTelling = reports.filter(({ learned }) => watched || learned?.lessons.length);
  const json = reports.map(toJson);
  print(options, options.allProjects ? json : json[0], () =>
    reports.length === 0 && watched
      ? ['No initialised project has recent sessions.']
      : worthTelling.flatMap((report) => describe(report, options)),
  );
  if (failures.length > 0) process.exitCode = 1;
}

function projectsFor({ allProjects, project: folder, days }: Options): Project[] {
  if (allProjects)
    return findProjects(Date.now() - (days ?? FIRST_LOOK_DAYS) * DAY).filter((project) => !stat(offSwitch(project)));
  if (folder === undefined) return [requireProject()];
  const project = stat(folder) && findProject(folder);
  if (!project) throw failure(`There is no memory in ${folder}. Run "clawlike init" there first.`);
  return [project];
}

async function learnFor(project: Project, paths: string[], options: Options): Promise<Report> {
  const stored = loadSettings(project);
  const settings = { ...stored, 'learn.habits': stored['learn.habits'] || (options.habits ?? false) };
  const since = options.days ? Date.now() - options.days * DAY : (readHorizon(project) ?? Date.now() - FIRST_LOOK_DAYS * DAY);
  const found = paths.length > 0 ? namedTranscripts(paths) : findTranscripts(project, options.session ? 0 : since);
  const limit = options.maxSessions ?? (paths.length > 0 ? found.length : MAX_SESSIONS);
  const plan = planLearning(
    project,
    options.session ? [oneSession(found, options.session)] : found,
    limit,
    options.force ?? false,
  );
  const report = { project, plan, calls: settings.provider === 'none' ? 0 : plan.picked.length };
  if (options.dryRun) return report;

  if (paths.length === 0 && !options.session) widenHorizon(project, since);
  let started = 0;
  const progress = (text: string): unknown => (process.stderr.isTTY ? process.stderr.write(`\r\u001b[K${text}`) : undefined);
  const learned = await learnFromHistory(project, settings, plan.picked, options.force ?? false, ({ session }) => {
    const line = `Reading session ${++started} of ${Math.max(started, plan.picked.length)}: ${session}`;
    if (options.verbose) process.stderr.write(`${line}\n`);
    else progress(line);
  });
  progress('');
  return { ...report, learned };
}

function oneSession(found: PastTranscript[], typed: string): PastTranscript {
  const matches = found.filter(({ session }) => session.startsWith(typed));
  const only = matches.find(({ session }) => session === typed) ?? (matches.length === 1 ? matches[0] : undefined);
  if (only) return only;
  if (matches.length > 1) throw failure(`"${typed}" starts the ids of ${matches.length} sessions. Type more of it.`);
  throw failure(`This project has no transcript of session "${typed}" in ${claudeConfigFolder()}. Name the file instead.`);
}

function toJson({ project, plan, calls, learned }: Report): object {
  return {
    root: project.root,
    sessions: plan.picked.map(({ session, path, prompts }) => ({ session, transcript: path, prompts })),
    left: plan.left,
    skipped: plan.skipped,
    modelCalls: calls,
    candidates: learned?.lessons.map(lessonJson) ?? [],
    deferred: learned?.deferred.length ?? 0,
    failures: learned?.failures ?? [],
  };
}

function describe({ project, plan, calls, learned }: Report, options: Options): (string | false)[] {
  const { picked, left, skipped } = plan;
  const where = options.allProjects ? ` in ${project.root}` : '';
  const rest = [
    left > 0 && `${left} more for a later run`,
    skipped > 0 && `${skipped} skipped as learned already, running or empty`,
  ]
    .filter(Boolean)
    .join('; ');
  const ending = rest ? ` (${rest}).` : '.';
  if (!learned) {
    const rows = picked.map(({ session, changed, prompts }) => [
      session,
      timestamp(changed).slice(0, 10),
      count(prompts, 'prompt'),
    ]);
    return [
      `Would read ${count(picked.length, 'session')}${where}, with up to ${count(calls, 'model call')}${ending}`,
      ...table(rows, '  '),
    ];
  }
  const { lessons, deferred } = learned;
  return [
    `Read ${count(picked.length, 'session')}${where} and found ${count(lessons.length, 'lesson')}${ending}`,
    ...table(
      lessons.map((lesson) => [lesson.id, lesson.status, lessonLine(lesson, 160)]),
      '  ',
    ),
    ...takeNotices(project),
    deferred.length > 0 &&
      `${count(deferred.length, 'digest')} must wait, as ${deferred.at(-1)}. A later run or session takes them up.`,
    loadLessons(project).filter(({ status }) => status === 'candidate').length >= MAX_WAITING &&
      `No more than ${MAX_WAITING} candidates can wait. Settle some, and "clawlike learn --force" finds any that were refused.`,
    lessons.some(({ status }) => status === 'candidate') && 'Settle the candidates with "clawlike review", or accept and reject.',
  ];
}
