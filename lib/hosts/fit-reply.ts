import type { Abilities, Attendance, Reply } from './host.ts';

/** In a headless run nobody would see a notice, and another turn would replace the printed result. */
export function abilitiesIn(attendance: Attendance, abilities: Abilities): Abilities {
  return attendance === 'headless' ? { ...abilities, continuesTurns: false, showsNotices: false } : abilities;
}

/** The nearest reply that a host can carry out. Every fallback is here. */
export function fitReply({ context, notices, continueWith, stop }: Reply, abilities: Abilities): Reply {
  // A host that cannot ask would let the call run.
  const mustDeny = stop?.action === 'ask' && !abilities.asks;
  return {
    context: context || undefined,
    notices: abilities.showsNotices && notices?.length ? notices : undefined,
    continueWith: (abilities.continuesTurns && continueWith) || undefined,
    stop: mustDeny
      ? { action: 'deny', reason: `${stop.reason}\nThis agent cannot ask here, so put it to the user yourself.` }
      : stop,
  };
}
