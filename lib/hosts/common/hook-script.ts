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

const WITH_LINK = `PATH="$PATH:$\{XDG_CONFIG_HOME:-$HOME/.config}/clawlike-code/bin"`;
const IS_INSTALLED = 'command -v clawlike >/dev/null';

/**
 * A line for sh or bash that can be committed: it names no path of this machine's, and where clawlike is missing or fails it
 * reads its input and succeeds. Some hosts deny a call whose hook does not. A change to it has every Codex user trust it again.
 */
export function hookScript(host: HostId, event: WiredEvent): string {
  const script = `${WITH_LINK}; ${IS_INSTALLED} && ${markOf(host)}${event} || cat >/dev/null`;
  return event === 'session-start' ? `${script}; ${hintIfMissing(host, event, HINT)}` : script;
}

/** For a hook that has nothing else to do. The comment marks it as ours. */
export const hintScript = (host: HostId, type: EventType, hint: Reply): string =>
  `${WITH_LINK}; cat >/dev/null; ${hintIfMissing(host, type, hint)} # Goes with the ${markOf(host)}lines.`;

export function hintIfMissing(host: HostId, type: EventType, hint: Reply): string {
  const lines = hostOf(host).encode({ type }, hint).trimEnd().split('\n');
  return `${IS_INSTALLED} || printf "%s\\n" ${lines.map((line) => JSON.stringify(line)).join(' ')}`;
}

/** The same for a host that uses the person's own shell, which may be fish. */
export const hookCommand = (host: HostId, event: WiredEvent): string => `sh -c '${hookScript(host, event)}'`;
