import { count } from '../../base/text.ts';
import { displayPath } from '../../project/display-path.ts';
import type { Project } from '../../project/project.ts';
import { shortSessionId } from '../../sessions/session-ref.ts';
import type { SkillReport } from '../../skill-review/report.ts';
import type { Line } from '../print.ts';
import { table } from '../table.ts';

const FEW_SESSIONS = 3;

const cite = (sessions: string[]): string => (sessions.length > 0 ? sessions.map(shortSessionId).join(', ') : 'no session named');
const section = (title: string, lines: string[] | undefined): string[] =>
  lines ? ['', title, ...(lines.length > 0 ? lines : ['None found.']).map((line) => `  ${line}`)] : [];

export function renderReport(project: Project, report: SkillReport, deep: boolean): Line[] {
  const { skill, counts, searched, sessions } = report;
  const among = `${count(searched.sessions, 'saved session')}${deep ? ` and ${count(searched.transcripts, 'transcript')}` : ''}`;
  const heading = [
    skill.path
      ? `${skill.name}: a ${skill.scope} skill, in ${displayPath(project, skill.path)}`
      : `${skill.name}: its file was not found`,
    ...skill.others.map(({ scope, path }) => `A ${scope} skill has the same name (${path}); --scope ${scope} picks it.`),
  ];
  if (counts.uses === 0) {
    const hint = deep ? '' : " --deep also searches Claude Code's own transcripts.";
    return [...heading, `No use of it was found in ${among}.${hint}`, ...describeImprovement(project, report)];
  }
  return [
    ...heading,
    ...table(
      [
        [
          'Used',
          `${count(counts.uses, 'time')} in ${count(counts.sessions, 'session')}; ${counts.typed} typed, ${counts.uses - counts.typed} by the agent`,
        ],
        ['Tool calls', `${counts.toolCalls}; ${counts.failedCalls} failed, ${counts.rejectedCalls} rejected by the user`],
        ['Follow-ups', `${count(counts.followUps, 'prompt')}; ${counts.corrections} worded as a correction`],
        ['Searched', among],
      ],
      '  ',
    ),
    ...(report.mode === 'report' || (sessions.every(({ verdict }) => !verdict) && !report.improved)
      ? describeSessions(report)
      : []),
    ...describeAdvice(report),
    ...describeImprovement(project, report),
    ...describeBasis(report),
  ];
}

function describeSessions({ sessions }: SkillReport): string[] {
  const isJudged = sessions.some(({ verdict }) => verdict);
  const rows = sessions.map(({ session, at, uses, toolCalls, failedCalls, rejectedCalls, corrections, verdict }) => [
    shortSessionId(session),
    at.slice(0, 10),
    ...[uses, toolCalls, failedCalls, rejectedCalls].map(String),
    ...(isJudged
      ? [verdict?.outcome, verdict?.adherence, verdict?.frustration].map((word) => word ?? '-')
      : [String(corrections)]),
  ]);
  const columns = ['session', 'date', 'uses', 'calls', 'failed', 'rejected'];
  const stories = sessions.flatMap(({ session, verdict }) =>
    verdict
      ? [
          '',
          `${shortSessionId(session)}: ${verdict.summary}`,
          ...verdict.failures.map((failure) => `  failed: ${failure}`),
          ...(verdict.quote ? [`  the user: "${verdict.quote}"`] : []),
        ]
      : [],
  );
  return [
    '',
    ...table([[...columns, ...(isJudged ? ['outcome', 'adherence', 'frustration'] : ['corrections'])], ...rows], '  '),
    ...stories,
  ];
}

function describeAdvice({ strengths, weaknesses, suggestions, gaps }: SkillReport): string[] {
  const bullets = (texts: string[] | undefined): string[] | undefined => texts?.map((text) => `- ${text}`);
  return [
    ...section('Strengths', bullets(strengths)),
    ...section('Weaknesses', bullets(weaknesses)),
    ...section(
      'Suggestions',
      suggestions?.flatMap(({ change, why, impact, sessions }, index) => [
        `${index + 1}. ${change}`,
        `   ${why} (${impact} impact; ${cite(sessions)})`,
      ]),
    ),
    ...section(
      'Gaps',
      gaps?.flatMap(({ situation, add, sessions }, index) => [
        `${index + 1}. ${situation} (${cite(sessions)})`,
        `   Add: ${add}`,
      ]),
    ),
  ];
}

function describeImprovement(project: Project, { improved, skill }: SkillReport): Line[] {
  if (!improved) return [];
  const { made, refused, kept, path } = improved;
  const edits = [...made.map((why) => `made: ${why}`), ...refused.map(({ why, because }) => `not made, as ${because}: ${why}`)];
  const shown = path && displayPath(project, path);
  return [
    ...(kept ? [] : section('Edits', edits)),
    '',
    !shown && 'No edit was made, so nothing was written.',
    shown !== null && (kept ? `${shown} is there from before, and is kept; --force writes it anew.` : `Wrote ${shown}.`),
    shown !== null &&
      skill.managed &&
      "Claude Code replaces a plugin's files when it updates them, so offer this to its authors.",
  ];
}

function describeBasis({ model, sessions, counts, skill, improved }: SkillReport): Line[] {
  const judged = sessions.filter(({ verdict }) => verdict).length;
  const more = counts.sessions - sessions.length;
  if (improved?.kept) return [];
  return [
    '',
    !model.name && 'No model is set (provider none), so these are counts only, and nothing was judged.',
    model.planned !== null &&
      `Would judge ${count(sessions.length, 'session')} with ${model.name}, in up to ${count(model.planned, 'call')}.`,
    model.failure !== null && judged === 0 && 'The model gave no judgement, so these are counts only.',
    judged > 0 &&
      `${model.name} judged ${count(judged, 'session')}${judged < FEW_SESSIONS ? ', which is little to go by' : ''} (${count(model.calls, 'call')}, ${model.cached} from the cache).`,
    judged > 0 && !skill.shownWhole && 'The skill is long, and the model saw only its start.',
    more > 0 && `${count(more, 'earlier session is', 'earlier sessions are')} only in the totals; raise --max-sessions for more.`,
  ];
}
