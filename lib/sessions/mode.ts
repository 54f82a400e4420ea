import type { Settings } from '../base/settings-schema.ts';
import { hostMode } from '../host/environment.ts';

/** A cloud sandbox loses whatever is not pushed, and may push nothing but its working branch. */
export function sessionMode(settings: Settings): Settings['git.sessions'] {
  const chosen = settings['git.sessions'];
  return hostMode() === 'cloud' && settings.share && chosen !== 'off' ? 'branch' : chosen;
}
