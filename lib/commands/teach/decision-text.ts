import { stat } from '../../base/files.ts';
import { shellWord } from '../../base/text.ts';
import type { Decision, Request } from '../../curation/apply-decision.ts';
import { refreshCaches } from '../../envelope/refresh-caches.ts';
import type { CommitOutcome } from '../../git/waiting-commits.ts';
import { describeBacktest } from '../../guards/backtest.ts';
import { describeTriggers, guardHint } from '../../guards/describe.ts';
import { isRunByAgent } from '../../hosts/claude/environment.ts';
import { guardFor } from '../../learning/extract/bans.ts';
import { isGuard, type Lesson, lessonLine } from '../../lessons/lesson.ts';
import type { Score } from '../../lessons/scores.ts';
import { findStale } from '../../lessons/stale.ts';
import { leaveNotice } from '../../project/notices.ts';
import { displayPath, type Project } from '../../project/project.ts';
import { offSwitch } from '../../project/store.ts';
import { exampleLines } from '../audit/backtest-text.ts';
import { type OutputOptions, print } from '../print.ts';

const DONE = { Propose: 'Proposed', Learn: 'Learned', Edit: 'Changed', Reject: 'Rejected', Forget: 'Forgot' };

/** A lesson as `--json` gives it. */
export function lessonJson({
  id,
  text,
  status,
  scope,
  kind,
  target,
  unknown: _unknown,
  format: _format,
  ...rest
}: Lesson): object {
  return { id, text, status, scope, kind, target: target ?? null, ...rest };
}

/** Says what was decided and how to undo it. When the agent decided, the user is told as well, at the end of the turn. */
export async function reportDecision(
  { project, settings, dryRun }: Request,
  options: OutputOptions,
  decision: Decision,
): Promise<void> {
  const { verb, lesson, unchanged, inline, superseded, backtest, commit } = decision;
  const headline = `${unchanged ? 'Already so' : dryRun ? `Would ${verb.toLowerCase()}` : DONE[verb]}: ${lessonLine(lesson, 300)}`;
  const undo = unchanged || dryRun ? undefined : undoHint(project, decision);
  const replaces = superseded.map((old) => `Replaces: ${lessonLine(old, 200)} (${describeReplaced(old)})`);
  if (!unchanged && !dryRun) {
    await refreshCaches(project, settings);
    const notice = [headline, ...replaces, undo, commit.state === 'left' && describeCommit(commit)];
    if (isRunByAgent() && verb !== 'Reject') leaveNotice(project, notice.filter(Boolean).join(' '));
  }
  const stale = dryRun ? undefined : new Map(Object.entries(await findStale(project, [lesson]))).get(lesson.id);
  const guard = verb === 'Learn' && !inline && !isGuard(lesson) && guardHint(lesson.id, guardFor(lesson.text));
  const triggers = lesson.status === 'active' && !inline && describeTriggers(lesson);
  const json = {
    ...lessonJson(lesson),
    changed: !unchanged && !dryRun,
    inline,
    superseded: superseded.map(({ id }) => id),
    backtest: backtest ?? null,
    commit,
  };
  print(options, json, () => [
    headline,
    `  ${lesson.id}: ${describeHome(project, decision)}`,
    triggers ? `  Guard: ${triggers}` : undefined,
    ...(backtest ? [`  Backtest: ${describeBacktest(backtest)}.`, ...exampleLines(backtest, '    ')] : []),
    guard && `  Nothing enforces it. ${guard}`,
    stale && `  Possibly stale: ${stale}. To cite another file: clawlike edit ${shellWord(lesson.id)} --cite FILE`,
    ...replaces.map((line) => `  ${line}`),
    commit.state !== 'none' && `  ${describeCommit(commit)}`,
    undo && `  ${undo}`,
    stat(offSwitch(project)) && 'clawlike is switched off here, so no session sees this. "clawlike init" switches it on.',
  ]);
}

function describeReplaced(old: Lesson): string {
  return old.status === 'active' && isGuard(old) ? `${old.id}, and its guard: ${describeTriggers(old)}` : old.id;
}

function describeHome(project: Project, { lesson, inline }: Decision): string {
  if (inline)
    return `a bullet in ${displayPath(project, lesson.path)}${describeTriggers(lesson) && ', which cannot guard: its triggers are gone'}`;
  if (lesson.status === 'rejected') return 'it will not be proposed again';
  if (lesson.status !== 'active') return `${lesson.scope}, ${lesson.status}`;
  return `${lesson.scope}, ${lesson.target ? `loaded with ${lesson.target} in every session` : 'recalled when it is relevant (--target loads it always)'}`;
}

function describeCommit(commit: CommitOutcome): string {
  if (commit.state === 'left')
    return `Not committed: ${commit.reason}. ${commit.retried ? 'clawlike will try again.' : 'Commit it when you are ready.'}`;
  return commit.state === 'committed' ? `Committed as ${commit.commit.slice(0, 7)}.` : '';
}

function undoHint(project: Project, { verb, lesson, inline, superseded }: Decision): string | undefined {
  if (inline) return `Undo: delete the line from ${displayPath(project, lesson.path)}`;
  if (lesson.status === 'rejected') return `Undo: clawlike accept ${shellWord(lesson.id)}`;
  if (verb !== 'Learn') return undefined;
  const takeBack = ({ id, scope }: Lesson): string =>
    `clawlike accept ${shellWord(id)}${scope === 'personal' ? ' --scope personal' : ''}`;
  const replaced = superseded.filter(({ status }) => status === 'active');
  return `Undo: ${[`clawlike forget ${shellWord(lesson.id)}`, ...replaced.map(takeBack)].join('; ')}`;
}

export function scoreJson({ helpful, harmful, score, maturity }: Score): Omit<Score, 'lastHelpful'> {
  return { helpful, harmful, score: Number(score.toFixed(2)), maturity };
}
