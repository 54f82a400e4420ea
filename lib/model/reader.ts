import type { Settings } from '../project/settings-schema.ts';
import type { RanOn } from './provider.ts';
import { PROVIDERS } from './registry.ts';

// Unless the user has chosen a provider, a session is read by its own agent's client: its vendor has seen it all already.

export type ModelSettings = Settings & {
  /** The agent whose sessions they are for. */
  host?: string;
  ranOn?: RanOn;
  /** Why the provider is `none`, where the user has not said so. */
  unread?: string;
};

const CLIENTS = ['claude', 'codex', 'copilot', 'gemini', 'opencode'] as const;

/** The settings with which a model reads one session. */
export function readerOfSession(settings: Settings, host: string, ranOn: RanOn | undefined): ModelSettings {
  const reader = readerOfAgent(settings, host);
  if (reader.provider === 'none' || reader.provider !== host) return reader;
  const unread = PROVIDERS[reader.provider].declines?.(ranOn);
  if (unread === undefined) return { ...reader, ranOn: reader.model ? undefined : ranOn };
  return settings.isProviderDefault ? { ...reader, provider: 'none', unread } : reader;
}

/** The same for an agent's sessions at large. Without a provider, `model` and `baseUrl` are those of `claude`. */
export function readerOfAgent(settings: Settings, host: string): ModelSettings {
  if (!settings.isProviderDefault || host === settings.provider) return { ...settings, host };
  const client = CLIENTS.find((name) => name === host);
  const own = { ...settings, host, isProviderDefault: false, model: '', baseUrl: '' };
  if (client && PROVIDERS[client].findClient?.()) return { ...own, provider: client };
  const unread = client ? `"${client}" is not on PATH` : 'no way is known to call its client without tools';
  return { ...own, provider: 'none', unread };
}

export function describeNoModel({ host, unread }: ModelSettings): string {
  return unread ? `built-in extraction for ${host}, since ${unread}` : 'none; built-in extraction only';
}

/** The most calls that it takes to digest these sessions. */
export function countCalls(settings: Settings, sessions: { host: string }[]): number {
  return sessions.filter(({ host }) => readerOfAgent(settings, host).provider !== 'none').length;
}
