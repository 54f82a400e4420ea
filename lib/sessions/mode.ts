import { hostMode } from '../hosts/claude/environment.ts';
import type { Settings } from '../project/settings-schema.ts';

/** A cloud sandbox loses whatever is not pushed, and may push nothing but its working branch. */
export function sessionMode(settings: Settings): Settings['git.sessions'] {
  const chosen = settings['git.sessions'];
  return hostMode() === 'cloud' && settings.share && chosen !== 'off' ? 'branch' : chosen;
}
