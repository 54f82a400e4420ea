import { oneLine, shellWord } from '../base/text.ts';
import { STOPPED } from '../guards/history/replay.ts';
import { inertText } from '../markdown/prose.ts';
import type { Abilities, Attendance, Reply } from './host.ts';

/** In a headless run nobody would see a notice, and another turn would replace the printed result. */
export function abilitiesIn(attendance: Attendance, abilities: Abilities): Abilities {
  if (attendance !== 'headless') return abilities;
  const asks = abilities.asks && !abilities.waitsForAnswer;
  return { ...abilities, asks, continuesTurns: false, raisesAt: 'never', showsNotices: false };
}

/** The nearest reply that a host can carry out. Every fallback is here. */
export function fitReply({ context, notices, continueWith, stop }: Reply, abilities: Abilities): Reply {
  return {
    context: context || undefined,
    notices: abilities.showsNotices && notices?.length ? notices : undefined,
    continueWith: (abilities.continuesTurns && continueWith) || undefined,
    // A host that cannot ask would let the call run.
    stop: stop && !abilities.asks ? { action: 'deny', reason: withoutAsking(stop) } : stop,
  };
}

/** The agent's own `mute` would be a question too, so only the user can lift a guard there. */
function withoutAsking({ action, reason, lessons = [] }: NonNullable<Reply['stop']>): string {
  if (action === 'deny') return `${reason}\nThis agent cannot ask for that, so the user has to run such a command themselves.`;
  const ids = inertText(lessons.map((id) => shellWord(oneLine(id))).join(' '));
  const way = ids ? `To allow it once, they run: clawlike mute ${ids} --for once` : 'If they want it, they can do it themselves.';
  return `${STOPPED} ${reason}\nThis agent cannot ask here, so put it to the user yourself. ${way}`;
}
