import type { HostId } from '../../sessions/session-ref.ts';
import type { EventType, Reply } from '../host.ts';
import { hostOf } from '../registry.ts';

/** What hooks/other-host.sh takes. */
export type WiredEvent = EventType | 'compaction' | 'doctor';

export const markOf = (host: HostId): string => `clawlike hook ${host} `;

/** What a session starts with where clawlike is missing. It goes into quotes of both kinds, so it has none. */
export const HINT = {
  notices: [
    'Not installed here, so the rules in .clawlike/ are not checked. Install clawlike-code from its git repository, and run: clawlike init',
  ],
  context: 'This project keeps its rules for agents in .clawlike/context/ and .clawlike/lessons/. Read them before you start.',
} satisfies Reply;

/**
 * A line for sh or bash that can be committed: it names no path of this machine's, and where clawlike is missing or fails it
 * reads its input and succeeds. Some hosts deny a call whose hook does not. A change to it has every Codex user trust it again.
 */
export function hookScript(host: HostId, event: WiredEvent): string {
  const linked = `$\{XDG_CONFIG_HOME:-$HOME/.config}/clawlike-code/bin`;
  const hint = event === 'session-start' ? `; command -v clawlike >/dev/null || ${printHint(host)}` : '';
  return `PATH="$PATH:${linked}"; command -v clawlike >/dev/null && ${markOf(host)}${event} || cat >/dev/null${hint}`;
}

function printHint(host: HostId): string {
  const stdout = hostOf(host).encode({ type: 'session-start' }, HINT);
  return `printf "%s\\n" ${stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.stringify(line))
    .join(' ')}`;
}

/** The same for a host that uses the person's own shell, which may be fish. */
export const hookCommand = (host: HostId, event: WiredEvent): string => `sh -c '${hookScript(host, event)}'`;
