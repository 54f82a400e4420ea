import { messageOf } from '../base/errors.ts';
import { withLock } from '../base/lock.ts';
import { shellWord } from '../base/text.ts';
import { accept } from '../curation/decide.ts';
import { lessonLine } from '../lessons/lesson.ts';
import { loadLessons } from '../lessons/store.ts';
import { leaveNotice } from '../project/notices.ts';
import type { Project } from '../project/project.ts';
import type { Settings } from '../project/settings-schema.ts';
import { storePath } from '../project/store.ts';
import { claimRaise, listOffered, standingCandidate } from './raise-queue.ts';

/**
 * With `lessons.accept: auto`, accepts the candidates that would have been raised, and leaves a notice for each.
 * Only the foreground may do so for the team, since that commits on the user's branch.
 */
export async function acceptAutomatically(
  project: Project,
  settings: Settings,
  from: 'foreground' | 'background',
): Promise<void> {
  if (settings['lessons.accept'] !== 'auto' || (from === 'background' && settings['lessons.acceptScope'] === 'team')) return;
  // A Stop that finds the worker at it waits, so that the notice comes in the same turn.
  await withLock(storePath(project, 'locks', 'auto-accept'), () => acceptOffered(project, settings));
}

async function acceptOffered(project: Project, settings: Settings): Promise<void> {
  const offered = listOffered(project);
  if (offered.length === 0) return;
  for (const id of offered) {
    const candidate = standingCandidate(loadLessons(project), id);
    if (!claimRaise(project, id) || !candidate) continue;
    const scope = candidate.kind === 'preference' ? 'personal' : settings['lessons.acceptScope'];
    // Stopping the agent's work takes a person's decision.
    const softened = candidate.action === 'deny';
    try {
      const { superseded } = await accept({ project, settings }, id, { scope, action: softened ? 'warn' : undefined });
      const notes = [
        `Learned automatically (${scope}): ${lessonLine(candidate, 200)}`,
        ...superseded.map((old) => `It replaces ${old.id}.`),
        softened && `It only warns; "clawlike edit ${shellWord(id)} --action deny" makes it stop the call.`,
        `Undo: clawlike forget ${shellWord(id)}`,
      ];
      leaveNotice(project, notes.filter(Boolean).join(' '));
    } catch (error) {
      leaveNotice(project, `${id} was not accepted automatically, and waits as a candidate. ${messageOf(error)}`);
    }
  }
}
