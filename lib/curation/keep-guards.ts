import { failure } from '../base/errors.ts';
import { shellWord } from '../base/text.ts';
import { stopsCalls } from '../guards/entries.ts';
import { ACTIONS, type Lesson, TRIGGER_LISTS } from '../lessons/lesson.ts';

/** Throws if the decision would remove, replace, move or loosen a guard that denies or asks. */
export function assertGuardsKept(before: Lesson | undefined, after: Lesson, superseded: Lesson[]): void {
  const weakened = before && stopsCalls(before) && isLooser(before, after) ? before : superseded.find(stopsCalls);
  if (!weakened) return;
  const id = shellWord(weakened.id);
  throw failure(
    `Nothing was changed, since that could weaken the guard ${id}, which is for the user to decide. If they want that, run "clawlike edit ${id}" or "clawlike forget ${id}" in a shell first, or ask them to.`,
    'refused',
  );
}

function isLooser(before: Lesson, after: Lesson): boolean {
  // Any other list of patterns may match less, even a longer one.
  const reach = (lesson: Lesson): string =>
    JSON.stringify([lesson.status, lesson.scope, TRIGGER_LISTS.map((name) => name !== 'errors' && lesson[name]), lesson.guards]);
  return reach(before) !== reach(after) || ACTIONS.indexOf(after.action) < ACTIONS.indexOf(before.action);
}
