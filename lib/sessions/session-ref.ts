import { fingerprint } from '../base/text.ts';

export const HOST_IDS = ['claude', 'codex', 'copilot', 'gemini', 'opencode', 'cursor'] as const;
export type HostId = (typeof HOST_IDS)[number];

/** A session of some host. */
export interface SessionRef {
  host: HostId;
  id: string;
  /** Where the host keeps it, in that host's own terms. */
  transcript?: string;
}

/** A session as jobs and open sessions store it. */
export interface StoredRef {
  host?: string;
  session: string;
  transcript?: string;
}

export const storeRef = ({ host, id, transcript }: SessionRef): StoredRef => ({ host, session: id, transcript });

/** A record without `host` is Claude Code's. One that is damaged, or from a host that this release lacks, gives nothing. */
export function readRef({ host: name = 'claude', session: id, transcript }: StoredRef): SessionRef | undefined {
  const host = HOST_IDS.find((known) => known === name);
  const isWhole = typeof id === 'string' && /^\w[\w-]*$/.test(id) && (transcript === undefined || typeof transcript === 'string');
  return host && isWhole ? { host, id, transcript } : undefined;
}

/** A session id names files, so an odd one is mapped to a plain one. */
export function safeSessionId(id: string): string {
  if (/^[A-Za-z0-9][\w-]{0,99}$/.test(id)) return id;
  const slug = id.replace(/[^A-Za-z0-9]+/g, '-').replace(/^-|-$/g, '');
  return `${slug.slice(0, 40) || 'session'}-${fingerprint(id).slice(0, 8)}`;
}

/** As much of an id as tells it from others. One that opens with the time, as Codex's do, shares its start with its neighbours. */
export function shortSessionId(id: string): string {
  const version = /^[\da-f]{8}-[\da-f]{4}-([\da-f])/i.exec(id)?.[1];
  return version === undefined ? id : id.slice(0, version === '7' ? 18 : 8);
}
