import { Command } from 'commander';
import { failure } from '../../base/errors.ts';
import { clip, oneLine } from '../../base/text.ts';
import type { Provenance } from '../../lessons/history/provenance.ts';
import { WhyJson } from '../../memory/json/audit.ts';
import { traceSubject } from '../../memory/trace.ts';
import { describeStanding } from '../../memory/words/standing.ts';
import { displayPath } from '../../project/display-path.ts';
import type { Project } from '../../project/project.ts';
import type { Involvement } from '../../sessions/blame.ts';
import { memoryHere } from '../context.ts';
import { jsonOption, type Line, type OutputOptions, printResult } from '../print.ts';
import { agentOption } from '../setup/agent-option.ts';
import { table } from '../table.ts';
import { eventRow } from './log.ts';

export const command = (): Command =>
  new Command('why')
    .summary('trace a lesson, a commit or a file to the conversation behind it')
    .description(
      `From a lesson, or a line of a context file, to its commit, the person's own words and the turns around them.
From a commit or a source path, to the sessions that made or edited it.

  clawlike why use-pnpm
  clawlike why "never push to main"
  clawlike why HEAD~2
  clawlike why src/billing.ts`,
    )
    .argument('<subject...>', "a lesson's id, some of its text, a commit or a path")
    .addOption(agentOption('only what came from these agents'))
    .addOption(jsonOption())
    .action(async (words: string[], options: OutputOptions & { agent?: string[] }) => {
      const memory = memoryHere();
      const traced = await traceSubject(memory, words.join(' ').trim(), options.agent);
      if ('lessons' in traced) return printLessons(memory.project, options, traced.lessons);
      if ('sessions' in traced) return printSessions(memory.project, options, traced.sessions);
      printResult(options, WhyJson, [], () => []);
      throw failure(traced.missing, 'not-found');
    });

function printLessons(project: Project, options: OutputOptions, traced: Provenance[]): void {
  const json = traced.map(
    ({ id, text, origin: { teacher, at, commit, quote, session, agent, file }, events, turns, sessionPath, standing }) => {
      return {
        ...standing,
        type: id ? ('lesson' as const) : ('line' as const),
        id,
        text,
        file,
        teacher,
        at,
        commit,
        quote,
        session,
        agent,
        sessionPath,
        turns,
        events,
      };
    },
  );
  const block = ({ text, origin, events, turns, sessionPath, cleaned, standing }: Provenance, index: number): Line[] => [
    index > 0 && '',
    text,
    standing?.from ? `  It is ${describeStanding(standing)}.` : false,
    origin.agent ? `  It was taught in ${origin.agent}.` : false,
    origin.quote ? `  ${origin.teacher ?? 'Somebody'} said: "${oneLine(origin.quote)}"` : false,
    ...table(events.map(eventRow), '  '),
    origin.session
      ? `  Session ${oneLine(origin.session)}${sessionPath ? `, in ${displayPath(project, sessionPath)}:` : ` is not in this clone. ${cleaned ?? 'Its author can share it with "clawlike sync --all".'}`}`
      : false,
    ...table(
      turns.map(({ role, text: said }) => [role === 'user' ? 'User' : 'Agent', said]),
      '    ',
    ),
  ];
  printResult(options, WhyJson, json, () => traced.flatMap(block));
}

function printSessions(project: Project, options: OutputOptions, sessions: Involvement[]): void {
  const json = sessions.map(({ entry: { id, path, started, agent, author, branch, summary }, how }) => {
    return {
      type: 'session' as const,
      session: id,
      path: displayPath(project, path),
      started,
      agent,
      author: author ?? null,
      branch: branch ?? null,
      summary,
      how,
    };
  });
  printResult(options, WhyJson, json, () =>
    json.flatMap(({ session, path, started, agent, author, summary, how }) => [
      oneLine(`${session} (${agent}) on ${started.slice(0, 10) || 'an unknown day'}${author ? `, with ${author},` : ''} ${how}`),
      summary !== '' && `  ${clip(summary, 300)}`,
      `  ${path}`,
    ]),
  );
}
