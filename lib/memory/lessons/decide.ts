import { stat } from '../../base/files.ts';
import { withLock } from '../../base/lock.ts';
import { timestamp } from '../../base/text.ts';
import type { Decision } from '../../curation/apply-decision.ts';
import type { CommitOutcome } from '../../curation/commit-due.ts';
import type { Changes } from '../../curation/decide.ts';
import { accept, discard, edit, remember, undo } from '../../curation/decide.ts';
import type { Receipt } from '../../curation/undo.ts';
import { gitAuthor } from '../../git/git.ts';
import { guardsFor } from '../../guards/compile/compile.ts';
import { findOverlaps, type Overlap } from '../../guards/overlaps.ts';
import { applyScores } from '../../learning/apply-scores.ts';
import type { Feedback } from '../../lessons/fired.ts';
import { lessonsLock } from '../../lessons/folders.ts';
import { isGuard, type LessonContent, type LessonSource } from '../../lessons/lesson.ts';
import type { Score } from '../../lessons/scores.ts';
import { addRating, loadScores, NO_SCORE, roundScore } from '../../lessons/scores.ts';
import { findStale } from '../../lessons/stale.ts';
import { loadLessons } from '../../lessons/store.ts';
import { offSwitch, storePath } from '../../project/store.ts';
import { mutesSinceDecision, settleMutes } from '../../recall/mutes.ts';
import type { Memory } from '../open.ts';
import { decisionNotice } from '../words/decision.ts';
import { write } from '../write.ts';
import { cleanChanges } from './clean-changes.ts';
import { type GuardRequest, planGuards } from './plan-guards.ts';
import { lookUpLesson } from './read.ts';

/** What an actor asks of a lesson. An id may be the start of one. */
export type Ask = { dryRun?: boolean; force?: boolean } & GuardRequest &
  (
    | { act: 'remember'; changes: Changes & { text: string } }
    | { act: 'accept'; id: string; changes?: Changes; inline?: boolean }
    | { act: 'edit'; id: string; changes: Changes }
    | { act: 'discard'; id: string; changes?: undefined }
  );

export interface Decided extends Decision {
  dryRun: boolean;
  warnings: string[];
  /** Why it may be stale. */
  stale?: string;
  /** The guard that its words ask for, where it has none. */
  suggestedGuard?: LessonContent;
  /** How its guards disagree with those of other lessons, or repeat them. */
  overlaps: Overlap[];
  /** No session sees it, since `uninstall` has switched the hooks off. */
  switchedOff: boolean;
}

/** The one way in which a front end changes a lesson. */
export async function decide(memory: Memory, ask: Ask): Promise<Decided> {
  const { project } = memory;
  const planned = await planGuards(memory, ask, 'id' in ask ? ask.id : undefined, ask.changes ?? {});
  const { changes, warnings } = cleanChanges(memory, planned.changes);
  const dryRun = ask.dryRun ?? false;
  const decision = await write(memory, {
    apply: () => apply(memory, ask, changes),
    changed: ({ unchanged }) => !unchanged && !dryRun,
    notice: (done) => (done.verb === 'Reject' ? undefined : decisionNotice(project, done)),
  });

  const { verb, lesson, inline } = decision;
  if (!dryRun && mutesSinceDecision(project)(lesson.id) > 0)
    await withLock(storePath(project, 'locks', 'mutes'), () => settleMutes(project, lesson.id));
  return {
    ...decision,
    dryRun,
    warnings: [...planned.warnings, ...warnings],
    overlaps:
      decision.backtest && isGuard(lesson)
        ? findOverlaps(
            [...loadLessons(project).filter(({ id }) => id !== lesson.id && !lesson.supersedes.includes(id)), lesson],
            lesson.id,
          )
        : [],
    stale: dryRun ? undefined : new Map(Object.entries(await findStale(project, [lesson]))).get(lesson.id),
    suggestedGuard:
      verb === 'Learn' && !inline && !isGuard(lesson) ? [{ ...lesson, ...guardsFor(lesson.text) }].find(isGuard) : undefined,
    switchedOff: stat(offSwitch(project)) !== undefined,
  };
}

/** Who teaches a lesson, and where. */
export async function sourceOf({ project, actor }: Memory): Promise<LessonSource> {
  const { session, host, by } = actor;
  return { session: session?.id, host: session?.host ?? host, by, author: await gitAuthor(project.root) };
}

async function apply(memory: Memory, ask: Ask, changes: Changes): Promise<Decision> {
  const { project, settings, actor } = memory;
  // A hook asks the person before an agent's command weakens a guard. Nothing does that for an MCP call.
  const request = { project, settings, dryRun: ask.dryRun, force: ask.force, keepGuards: actor.through === 'mcp' };
  switch (ask.act) {
    case 'remember': {
      const { text = '', ...rest } = changes;
      return remember(request, text, { ...rest, source: await sourceOf(memory) });
    }
    case 'accept':
      return accept(request, ask.id, changes, ask.inline);
    case 'edit':
      return edit(request, ask.id, changes);
    case 'discard':
      return discard(request, ask.id);
  }
}

/** Takes a decision back, unless one of its files has changed since. */
export function undoDecision(memory: Memory, receipt: Receipt): Promise<CommitOutcome> {
  return write(memory, {
    apply: () => undo(memory, receipt),
    changed: () => true,
    notice: () => 'The agent took back a decision. See "clawlike log".',
  });
}

/** A rating counts once for a session or, outside one, for a day. */
export function rateLesson(memory: Memory, typed: string, verdict: Feedback['verdict']): Promise<Score & { id: string }> {
  const { project, settings, actor } = memory;
  const rate = async (): Promise<Score & { id: string }> => {
    const { id } = lookUpLesson(memory, typed);
    const occasion = actor.session?.id ?? timestamp().slice(0, 10);
    await withLock(lessonsLock(project), () => addRating(project, { lesson: id, verdict, occasion }));
    await applyScores(project, settings);
    return { id, ...roundScore(loadScores(project).get(id) ?? NO_SCORE) };
  };
  return write(memory, {
    apply: rate,
    changed: () => true,
    notice: ({ id }) => `The agent rated the lesson ${id} as ${verdict}.`,
  });
}
