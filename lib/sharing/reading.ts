import type { Settings } from '../project/settings-schema.ts';

/**
 * How teammates' sessions arrive. `background`: the worker fetches them. `on-fetch`: only `sync` and the user's own
 * `git fetch` go to the remote.
 */
export type Reading = 'background' | 'on-fetch' | 'off';

/** Whoever shares has chosen background traffic already. */
export function readingOf(settings: Settings): Reading {
  const chosen = settings['team.readSessions'];
  if (chosen !== 'auto') return chosen;
  return settings.share ? 'background' : 'on-fetch';
}
