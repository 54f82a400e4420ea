import { shellWord } from '../../base/text.ts';
import type { Decision } from '../../curation/apply-decision.ts';
import type { CommitOutcome } from '../../curation/commit-due.ts';
import type { Recorded } from '../../curation/record.ts';
import { describeTriggers } from '../../guards/describe.ts';
import type { Lesson } from '../../lessons/lesson.ts';
import { isGuard, lessonLine } from '../../lessons/lesson.ts';
import { displayPath } from '../../project/display-path.ts';
import type { Project } from '../../project/project.ts';

// What a decision is called, both in a command's output and in the notice that the user gets of an agent's.

const DONE = { Propose: 'Proposed', Learn: 'Learned', Edit: 'Changed', Reject: 'Rejected', Forget: 'Forgot' };

export const SWITCHED_OFF = 'clawlike is switched off here, so no session sees this. "clawlike init" switches it on.';

export function headline({ verb, lesson, unchanged }: Decision, dryRun: boolean): string {
  return `${unchanged ? 'Already so' : dryRun ? `Would ${verb.toLowerCase()}` : DONE[verb]}: ${lessonLine(lesson, 300)}`;
}

export function replacedLines({ superseded }: Decision): string[] {
  return superseded.map((old) => `Replaces: ${lessonLine(old, 200)} (${describeReplaced(old)})`);
}

export function decisionNotice(project: Project, decision: Decision): string {
  const { commit, lesson, verb } = decision;
  const parts = [
    headline(decision, false),
    verb === 'Learn' && lesson.scope !== 'team' && `(${lesson.scope})`,
    verb === 'Edit' && `(${lesson.status === 'active' ? describeTriggers(lesson) || 'no guard' : `now ${lesson.status}`})`,
    ...replacedLines(decision),
    undoHint(project, decision),
    commit.state === 'left' && describeRecord(decision),
  ];
  return parts.filter(Boolean).join(' ');
}

function describeReplaced(old: Lesson): string {
  return old.status === 'active' && isGuard(old) ? `${old.id}, and its guard: ${describeTriggers(old)}` : old.id;
}

export function describeCommit(commit: CommitOutcome): string {
  if (commit.state === 'left') return `Not committed: ${commit.reason}.`;
  return commit.state === 'committed' ? `Committed as ${commit.commit.slice(0, 7)}.` : '';
}

export function describeRecord({ commit, waits, verb }: Recorded & Partial<Pick<Decision, 'verb'>>): string {
  if (commit.state === 'committed') return describeCommit(commit);
  if (commit.state === 'none' && waits && verb === 'Forget')
    return 'It is gone on every branch of this clone. If the team has it, "clawlike publish" offers them the removal.';
  const publish = '"clawlike publish" offers it to the team.';
  if (commit.state === 'none') return waits ? `It holds on every branch of this clone. ${publish}` : '';
  const next = commit.retried
    ? 'clawlike will try again.'
    : waits
      ? `It holds all the same, and ${publish}`
      : 'Commit it when you are ready.';
  return `${describeCommit(commit)} ${next}`;
}

export function undoHint(project: Project, { verb, lesson, inline, superseded }: Decision): string | undefined {
  if (inline) return `Undo: delete the line from ${displayPath(project, lesson.path)}`;
  if (lesson.status === 'rejected') return `Undo: clawlike accept ${shellWord(lesson.id)}`;
  if (lesson.status === 'disabled') return `Undo: clawlike edit ${shellWord(lesson.id)} --status active`;
  if (verb !== 'Learn') return undefined;
  const takeBack = ({ id, scope }: Lesson): string =>
    `clawlike accept ${shellWord(id)}${scope === 'personal' ? ' --scope personal' : ''}`;
  const replaced = superseded.filter(({ status }) => status === 'active');
  return `Undo: ${[`clawlike forget ${shellWord(lesson.id)}`, ...replaced.map(takeBack)].join('; ')}`;
}
