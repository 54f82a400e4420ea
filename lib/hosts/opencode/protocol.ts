import { recordsOf } from '../../base/json.ts';

// What the plugin, inside the client, and the adapter, in a hook, agree on.

/** In a prompt's stored metadata: what the client's own record of it does not say. */
export interface Noted {
  isScripted: boolean;
  /** As it was typed. The client stores a command expanded. */
  command?: string;
}

/** `opencode run` forbids its sessions to ask questions. */
export const isScriptsSession = (permission: unknown): boolean =>
  recordsOf(permission).some((rule) => rule.permission === 'question' && rule.action === 'deny');

/** The variable in which the agent's shell is given its session. */
export const SESSION_VARIABLE = 'CLAWLIKE_OPENCODE_SESSION';
