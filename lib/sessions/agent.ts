import { type Fields, textField } from '../markdown/frontmatter.ts';

/** The agent that a session file or a lesson's source names. One without `host` is Claude Code's, and a teammate's may hold anything. */
export function agentOf({ host }: Fields): string {
  const name = textField(host)?.toLowerCase() ?? 'claude';
  return /^[a-z][\w-]{0,29}$/.test(name) ? name : 'unknown';
}

/** Nothing for a lesson that was typed in a terminal, imported or written by hand. */
export const taughtIn = (source: { session?: string; host?: string }): string | null =>
  source.session || source.host ? agentOf(source) : null;

/** With no agents named, all are. */
export function isAmong(agent: string | null | undefined, agents: readonly string[] | undefined): boolean {
  return agents === undefined || agents.some((one) => one === agent);
}
