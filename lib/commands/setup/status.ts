import { Command } from 'commander';
import { clip, count, oneLine } from '../../base/text.ts';
import { SIDE_REF } from '../../git/side-ref.ts';
import { StatusJson } from '../../memory/json/setup.ts';
import { describeMute } from '../../memory/lessons/read.ts';
import { gatherStatus, type ModelReport, type StatusReport } from '../../memory/setup/status.ts';
import type { LogEntry } from '../../project/log.ts';
import type { GitReport, TeamReport } from '../../upkeep/git-report.ts';
import { memoryHere } from '../context.ts';
import { jsonOption, type OutputOptions, printResult } from '../print.ts';
import { table } from '../table.ts';

const LISTED = 10;

export const command = (): Command =>
  new Command('status')
    .summary('show what needs you, and what is remembered')
    .description(
      'Show what needs you, and then the context files, model use, git state and the last errors.\n\n  clawlike status\n  clawlike status --json',
    )
    .addOption(jsonOption())
    .action(async (options: OutputOptions) => {
      const report = await gatherStatus(memoryHere());
      printResult(options, StatusJson, report, () => render(report));
    });

function render(report: StatusReport): string[] {
  const { envelope, lessons, queue } = report;
  const section = (title: string, rows: string[][]): string[] => {
    const more = rows.length > LISTED && title !== 'Context files' ? rows.length - LISTED : 0;
    return rows.length > 0
      ? ['', title, ...table(rows.slice(0, rows.length - more), '  '), ...(more ? [`  and ${more} more; --json lists all`] : [])]
      : [];
  };
  const logRows = (entries: LogEntry[]): string[][] => entries.map(({ at, area, message }) => [at, area, message]);
  return [
    report.needs.length > 0 ? 'Needs you' : 'Nothing needs you.',
    ...report.needs.map(({ problem, command }) => `  ${oneLine(problem)}${command ? ` Run: ${command}` : ''}`),
    ...section(
      'Candidates (clawlike accept ID, or reject ID)',
      report.candidates.map(({ id, text }) => [id, clip(text, 160)]),
    ),
    ...section(
      'Warnings',
      report.warnings.map((warning) => [warning]),
    ),
    '',
    `Memory in ${report.root}${report.enabled ? '' : ' (switched off)'}`,
    ...table(
      [
        ['Envelope', `about ${count(envelope.tokens, 'token')} of ${envelope.maxTokens}, in ${count(envelope.parts, 'part')}`],
        ['Lessons', `${lessons.active} active, ${count(lessons.candidates, 'candidate')}${describeProgress(report.git)}`],
        [
          'Sessions',
          `${report.sessions} saved${queue.jobs > 0 ? `; ${count(queue.jobs, 'job')} ${queue.workerRunning ? 'in progress' : 'waiting ("clawlike sync" runs them)'}` : ''}`,
        ],
        ['Auto memory', describeAutoMemory(report)],
        ['Model', describeModel(report)],
        ['Budget', `${report.budget.used} of ${count(report.budget.limit, 'call')} used today`],
        ['Git', describeGit(report.git)],
        ['Sharing', describeSharing(report)],
        ...(report.team?.remote ? [['Teammates', describeTeam(report.team, report.sharing?.trouble)]] : []),
      ],
      '  ',
    ),
    ...section(
      'Context files',
      report.files.map(({ name, tokens, contract }) => [name, count(tokens, 'token'), contract]),
    ),
    ...section(
      'Muted (clawlike unmute ID)',
      report.muted.map((mute) => [mute.id, describeMute(mute), clip(oneLine(mute.text), 100)]),
    ),
    ...section('Recent classifier activity', logRows(report.activity)),
    ...section('Last errors', logRows(report.errors)),
  ];
}

function describeProgress(git: GitReport | null): string {
  const facts = [
    git?.unpublished && `${count(git.unpublished, 'change')} unpublished`,
    git?.inReview && `${git.inReview} in review`,
    git?.conflicts && `${git.conflicts} in conflict with a teammate's`,
  ].filter(Boolean);
  return facts.length > 0 ? `; ${facts.join(', ')} (see "clawlike publish --dry-run")` : '';
}

function describeAutoMemory({ autoMemory: { on, folder, files, newNotes } }: StatusReport): string {
  if (!on) return "Claude Code's own is off";
  const offer = newNotes > 0 ? `; "clawlike learn" offers ${count(newNotes, 'new note')}` : '';
  return `Claude Code's own is on, ${files > 0 ? `with ${count(files, 'file')} in ${folder}` : 'and empty'}${offer}`;
}

function describeModel({ model, otherModels }: StatusReport): string {
  const describe = ({ model: name, provider, pausedUntil, pausedBecause, instead }: ModelReport): string =>
    instead ?? `${name}, through ${provider}${pausedUntil ? `; backing off until ${pausedUntil}: ${pausedBecause}` : ''}`;
  return [model, ...otherModels].map(describe).join('. ');
}

function describeGit(git: GitReport | null): string {
  if (!git) return 'not in use; memory is kept as files only';
  const sessions = {
    side: `${count(git.sessionsOnRef, 'session')} on ${SIDE_REF}`,
    branch: 'sessions on the branch',
    off: 'sessions are not committed',
  };
  const facts = [
    git.branch && `on ${git.branch}`,
    sessions[git.sessions],
    git.lessons === 'leave' && 'lessons are left for you to commit',
    git.lessons === 'side' && 'lessons stay off your branches',
    git.lessons !== 'side' && git.obstacle,
    git.owedCommits > 0 && `${count(git.owedCommits, 'commit')} waiting`,
    git.uncommitted.length > 0 && `${count(git.uncommitted.length, 'uncommitted file')} in .clawlike`,
  ];
  return facts.filter(Boolean).join('; ');
}

function describeSharing({ sharing }: StatusReport): string {
  if (!sharing) return 'off';
  if (!sharing.remote) return 'on, but there is no remote; add one, or set "git.remote"';
  const facts = [
    `on, with ${sharing.remote}${sharing.branch ? ` as ${sharing.branch}` : ''}`,
    sharing.unpushed ? 'sessions are waiting to be pushed' : sharing.lastPush && `last pushed ${sharing.lastPush}`,
    ...sharing.trouble,
  ];
  return facts.filter(Boolean).join('; ');
}

function describeTeam({ reading, remote, sessions, lastFetch, paused }: TeamReport, told: string[] = []): string {
  if (reading === 'off')
    return `their sessions are not read (team.readSessions: off)${sessions > 0 ? `; "clawlike sync" removes the ${sessions} here` : ''}`;
  const facts = [
    `${count(sessions, 'session')} from teammates`,
    `fetched from ${remote} ${reading === 'background' ? 'in the background' : 'by "clawlike sync" or your own "git fetch"'}`,
    reading === 'background' && lastFetch && `last at ${lastFetch}`,
    paused && !told.includes(paused) && paused,
  ];
  return facts.filter(Boolean).join('; ');
}
