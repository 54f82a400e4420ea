import { localDate } from '../../base/dates.ts';
import { clip, count } from '../../base/text.ts';
import type { Stats, Week } from '../../upkeep/stats/figures.ts';
import { FEWEST_SESSIONS, type Recurrence, type Tally } from '../../upkeep/stats/recurrence.ts';
import { sparkline } from '../../upkeep/stats/weeks.ts';
import type { Line } from '../print.ts';
import { table } from '../table.ts';

const LISTED = 8;
const CHARTED_WEEKS = 26;
/** Below this many cases a percentage says more than is known. */
const FEWEST_FOR_SHARE = 10;

const CHARTS: [label: string, column: Exclude<keyof Week, 'week'>][] = [
  ['Sessions', 'sessions'],
  ['Lessons learned', 'learned'],
  ['Guards fired', 'guardsFired'],
  ['Lessons recalled', 'recalled'],
  ['Tokens injected', 'injected'],
  ['Model calls', 'modelCalls'],
];

const number = (amount: number): string => amount.toLocaleString('en-US');
const percent = (part: number, whole: number): string => `${Math.round((100 * part) / whole)}%`;
const facts = (...parts: Line[]): string => parts.filter(Boolean).join('; ');

export function renderStats(stats: Stats, only?: string[]): string[] {
  const { sessions, lessons, model, since } = stats;
  const named = only ?? (stats.agents.length === 1 && sessions.total > 0 ? stats.agents.map(({ agent }) => agent) : []);
  const period = `${named.length > 0 ? ` in ${named.join(' or ')}` : ''}${since ? ` since ${localDate(Date.parse(since))}` : ''}`;
  if (sessions.total + lessons.learned + lessons.candidates + model.calls === 0) {
    return [
      `Nothing to count${period || ' yet'}: no session was saved, and no lesson learned.`,
      since ? 'Try an earlier --since.' : 'Work with an agent here, or run "clawlike learn" to read past sessions.',
    ];
  }
  const asides = facts(
    sessions.teammates > 0 && `${sessions.teammates} from teammates`,
    sessions.forksMerged > 0 && `${count(sessions.forksMerged, 'fork')} merged in`,
  );
  return [
    `From ${count(sessions.total, 'session')}${period}${asides && ` (${asides})`}${sessions.total < FEWEST_FOR_SHARE ? ', which is too few to show a trend' : ''}`,
    ...table(summaryRows(stats), '  '),
    ...describeAgents(stats),
    ...describeRecurrence(stats),
    ...describeIdle(stats),
    ...describeWeeks(stats.weeks),
  ];
}

function summaryRows({ since, lessons, guards, recall, feedback, injected, model }: Stats): string[][] {
  const judged = guards.obeyed + guards.overridden + guards.evaded;
  const purposes = Object.entries(model.byPurpose).map(([purpose, calls]) => `${number(calls)} ${purpose}`);
  const rows: [string, string][] = [
    [
      'Lessons',
      facts(
        `${number(lessons.learned)} learned${since || lessons.learned < lessons.active ? `, of ${number(lessons.active)} active` : ' and active'}`,
        lessons.candidates > 0 && `${count(lessons.candidates, 'candidate')} waiting`,
        lessons.rejected > 0 && `${number(lessons.rejected)} rejected or forgotten`,
      ),
    ],
    [
      'Guards',
      facts(
        guards.fired > 0 ? `fired on ${count(guards.fired, 'call')}` : 'none fired',
        judged > 0 &&
          `obeyed in ${number(guards.obeyed)} of ${count(judged, 'case')}${judged >= FEWEST_FOR_SHARE ? ` (${percent(guards.obeyed, judged)})` : ''}`,
        guards.evaded > 0 && `the agent got round a denial in ${count(guards.evaded, 'case')}`,
        guards.unknown > 0 && `${count(guards.unknown, 'case')} with no outcome`,
      ),
    ],
    [
      'Recall',
      facts(
        recall.prompts > 0 && `${count(recall.prompts, 'lesson')} given with prompts`,
        recall.errors > 0 && `${count(recall.errors, 'fix', 'fixes')} given for known errors`,
      ) || 'nothing recalled',
    ],
    [
      'Feedback',
      facts(
        feedback.helpful + feedback.harmful > 0 && `a model judged ${feedback.helpful} helpful and ${feedback.harmful} harmful`,
        feedback.repeated > 0 && `a known lesson came up again ${count(feedback.repeated, 'time')}`,
      ),
    ],
    [
      'Injected',
      injected.sessions > 0
        ? `about ${count(injected.tokens, 'token')} in ${count(injected.sessions, 'session')}, or ${number(Math.round(injected.tokens / injected.sessions))} each`
        : 'nothing; no hook has run in these sessions',
    ],
    [
      'Model',
      facts(
        model.calls > 0 ? `${count(model.calls, 'call')} from this clone (${purposes.join(', ')})` : 'no calls from this clone',
        model.failed > 0 && `${number(model.failed)} failed`,
      ),
    ],
    ['Cost', model.calls > 0 ? describeCost(model) : ''],
  ];
  return rows.filter(([, text]) => text !== '');
}

function describeAgents({ agents }: Stats): string[] {
  if (agents.length < 2) return [];
  const rows = agents.map(({ agent, sessions, learned, fired, obeyed, overridden }) => [
    agent,
    ...[sessions, learned, fired].map(number),
    obeyed + overridden > 0 ? `${number(obeyed)} of ${number(obeyed + overridden)}` : '-',
  ]);
  return ['', 'By agent', ...table([['agent', 'sessions', 'lessons taught', 'guards fired', 'obeyed'], ...rows], '  ')];
}

function describeCost({ calls, costUsd, callsWithCost, inputTokens, outputTokens }: Stats['model']): string {
  const which = callsWithCost < calls ? ` for ${callsWithCost} of the ${number(calls)} calls` : '';
  return facts(
    costUsd === null
      ? 'the provider reported no price'
      : `$${costUsd.toFixed(costUsd < 1 ? 4 : 2)}, as the provider reported${which}`,
    inputTokens + outputTokens > 0 && `${count(inputTokens, 'token')} in, ${number(outputTokens)} out`,
  );
}

function describeRecurrence({ recurrence, notReplayed }: Stats): string[] {
  const skipped =
    notReplayed.length > 0
      ? [`  ${count(notReplayed.length, 'lesson')} with no date, or about written text, cannot be replayed; --json names them.`]
      : [];
  if (recurrence.length === 0 && skipped.length === 0) return [];
  const side = ({ sessions, happened }: Tally, comparable: boolean): string =>
    sessions === 0 ? 'no sessions' : `${happened} of ${sessions}${comparable ? ` (${percent(happened, sessions)})` : ''}`;
  const row = ({ id, before, after, comparable }: Recurrence): string[] => [
    id,
    side(before, comparable),
    side(after, comparable),
    facts(after.tried > after.happened && `stopped in ${after.tried - after.happened} more`, !comparable && 'too few to compare'),
  ];
  return [
    '',
    'Sessions in which the mistake happened, before and after its lesson',
    ...(recurrence.length > 0
      ? [
          ...listed([['lesson', 'before', 'after', '']], recurrence.map(row)),
          '  A lesson follows its mistake, so "before" runs high even if the lesson does nothing.',
        ]
      : []),
    ...skipped,
  ];
}

function describeIdle({ neverFired, since }: Stats): string[] {
  const idle = neverFired.filter(({ sessions }) => sessions >= FEWEST_SESSIONS);
  const young = neverFired.length - idle.length;
  if (neverFired.length === 0) return [];
  return [
    '',
    `Lessons that ${since ? 'did not fire' : 'have never fired'}${idle.length > 0 ? ' (clawlike edit ID, or forget ID)' : ''}`,
    ...listed(
      [],
      idle.map(({ id, sessions, text }) => [id, `in ${count(sessions, 'session')}`, clip(text, 60)]),
    ),
    ...(young > 0
      ? [`  ${count(young, 'lesson has', 'lessons have')} had under ${FEWEST_SESSIONS} sessions, too few to tell.`]
      : []),
  ];
}

function describeWeeks(all: Week[]): string[] {
  const recent = all.slice(-CHARTED_WEEKS);
  const weeks = recent.slice(
    Math.max(
      0,
      recent.findIndex((week) => CHARTS.some(([, column]) => week[column] > 0)),
    ),
  );
  const rows = CHARTS.flatMap(([label, column]) => {
    const values = weeks.map((week) => week[column]);
    const most = Math.max(0, ...values);
    return most > 0 ? [[label, sparkline(values), `most ${number(most)}, this week ${number(values.at(-1) ?? 0)}`]] : [];
  });
  if (weeks.length < 2 || rows.length === 0) return [];
  const earlier = all.length > weeks.length ? ' (--json has the earlier ones)' : '';
  return ['', `By week, from ${weeks[0]?.week}${earlier}`, ...table(rows, '  ')];
}

function listed(heading: string[][], rows: string[][]): string[] {
  const more = rows.length > LISTED ? [`  and ${number(rows.length - LISTED)} more; --json lists all`] : [];
  return [...table([...heading, ...rows.slice(0, LISTED)], '  '), ...more];
}
