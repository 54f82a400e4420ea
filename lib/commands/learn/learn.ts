import { resolve } from 'node:path';
import { Command, Option } from 'commander';
import type * as z from 'zod/mini';
import { failure, usageError } from '../../base/errors.ts';
import { stat } from '../../base/files.ts';
import { count } from '../../base/text.ts';
import { MAX_WAITING } from '../../curation/curator.ts';
import { lessonLine } from '../../lessons/lesson.ts';
import { type LearnedProjectJson, LearnJson } from '../../memory/json/learning.ts';
import type { LearnReport, LearnRequest } from '../../memory/learn.ts';
import { learnFromPast, memoriesInUse, takeWaitingNotices } from '../../memory/learn.ts';
import type { Actor, Memory } from '../../memory/open.ts';
import { actorHere, findMemory } from '../../memory/open.ts';
import { FIRST_LOOK_DAYS, MAX_SESSIONS } from '../../worker/past-sessions.ts';
import type { Exit } from '../context.ts';
import { memoryHere } from '../context.ts';
import { wholeNumber } from '../parse-option.ts';
import { dryRunOption, jsonOption, type Line, type OutputOptions, printResult, showProgress, warn } from '../print.ts';
import { table } from '../table.ts';
import { learnKeywords } from './learn-keywords.ts';

interface Options extends OutputOptions, Omit<LearnRequest, 'paths'> {
  keywords?: boolean;
  project?: string;
  allProjects?: boolean;
  verbose?: boolean;
}

export const command = (exit: Exit): Command =>
  new Command('learn')
    .summary("learn from your agents' past transcripts")
    .description(
      `Save and learn from this project's past sessions with any agent, the most telling first, with one model call each.
New notes in Claude Code's auto memory become candidates too.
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
    .option('--model <name>', "the provider's model for these sessions, in place of the usual one")
    .addOption(
      new Option('--keywords', 'instead, have the model write the words by which each lesson is found').conflicts([
        'allProjects',
        'session',
        'days',
        'habits',
        'model',
        'maxSessions',
        'force',
      ]),
    )
    .option('--force', 'read sessions again that were learned from before')
    .option('--verbose', 'name each session, even with no terminal')
    .addOption(dryRunOption())
    .addOption(jsonOption())
    .action((paths: string[], options: Options) => runLearn(paths, options, exit));

async function runLearn(paths: string[], options: Options, exit: Exit): Promise<void> {
  if (paths.length > 0 && options.allProjects)
    throw usageError('Named transcripts go into one project. Leave out --all-projects.');
  if (paths.length > 0 && options.keywords) throw usageError('--keywords reads no transcript. Leave out one or the other.');
  const actor = actorHere('command');
  if (options.keywords) return learnKeywords(memoriesFor(actor, options)[0] as Memory, options, exit);
  const reports: LearnReport[] = [];
  for (const memory of memoriesFor(actor, options)) reports.push(await learnWithProgress(memory, paths, options));
  const failures = reports.flatMap(({ learned }) => learned?.failures ?? []);
  failures.forEach(warn);
  const watched = process.stdout.isTTY || actor.by === 'agent' || options.verbose || options.dryRun;
  const worthTelling = reports.filter(({ learned }) => watched || learned?.lessons.length);
  const json = reports.map(toJson);
  printResult(options, LearnJson, options.allProjects ? json : (json[0] ?? []), () =>
    reports.length === 0 && watched
      ? ['No initialised project has recent sessions.']
      : worthTelling.flatMap((report) => describeLearned(report, actor, options)),
  );
  if (failures.length > 0) exit(1);
}

function memoriesFor(actor: Actor, { allProjects, project: folder, days }: Options): Memory[] {
  if (allProjects) return memoriesInUse(process.cwd(), actor, days);
  if (folder === undefined) return [memoryHere()];
  const memory = stat(folder) && findMemory(resolve(folder), actor);
  if (!memory) throw failure(`There is no memory in ${folder}. Run "clawlike init" there first.`, 'no-memory');
  return [memory];
}

export async function learnWithProgress(memory: Memory, paths: string[], options: Options): Promise<LearnReport> {
  let started = 0;
  const report = await learnFromPast(memory, { ...options, paths }, (session, planned) => {
    const line = `Reading session ${++started} of ${Math.max(started, planned)}: ${session}`;
    if (options.verbose) process.stderr.write(`${line}\n`);
    else showProgress(line);
  });
  showProgress('');
  return report;
}

function toJson({ project, plan, calls, notes, learned }: LearnReport): z.input<typeof LearnedProjectJson> {
  return {
    root: project.root,
    sessions: plan.picked.map(({ id, transcript, prompts }) => ({ session: id, transcript, prompts })),
    left: plan.left,
    skipped: plan.skipped,
    modelCalls: calls,
    notes,
    candidates: learned?.lessons ?? [],
    deferred: learned?.deferred.length ?? 0,
    failures: learned?.failures ?? [],
  };
}

export function describeLearned({ project, plan, calls, notes, learned }: LearnReport, actor: Actor, options: Options): Line[] {
  const { picked, left, skipped } = plan;
  const where = options.allProjects ? ` in ${project.root}` : '';
  const rest = [
    left > 0 && `${left} more for a later run`,
    skipped > 0 && `${skipped} skipped as learned already, running, empty or held with memory off`,
  ]
    .filter(Boolean)
    .join('; ');
  const ending = rest ? ` (${rest}).` : '.';
  if (!learned) {
    const rows = picked.map(({ id, ended, prompts }) => [id, ended.slice(0, 10), count(prompts, 'prompt')]);
    return [
      `Would read ${count(picked.length, 'session')}${where}, with up to ${count(calls, 'model call')}${ending}`,
      ...table(rows, '  '),
      notes > 0 && `Would offer ${count(notes, 'new note')} of Claude Code's auto memory.`,
    ];
  }
  const { lessons, deferred } = learned;
  return [
    `Read ${count(picked.length, 'session')}${where} and found ${count(lessons.length, 'lesson')}${ending}`,
    ...table(
      lessons.map((lesson) => [lesson.id, lesson.status, lessonLine(lesson, 160)]),
      '  ',
    ),
    notes > 0 && `Of these, ${notes} came from Claude Code's auto memory, where its notes stay as they are.`,
    ...takeWaitingNotices({ project, actor }),
    deferred.length > 0 &&
      `${count(deferred.length, 'digest')} must wait, as ${deferred.at(-1)}. A later run or session takes them up.`,
    learned.isFull &&
      `No more than ${MAX_WAITING} candidates can wait. Settle some, and "clawlike learn --force" finds any that were refused.`,
    lessons.some(({ status }) => status === 'candidate') && 'Settle the candidates with "clawlike review", or accept and reject.',
  ];
}
