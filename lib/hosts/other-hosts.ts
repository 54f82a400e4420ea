import type { HostId } from '../sessions/session-ref.ts';
import { codexHost } from './codex/adapter.ts';
import { copilotHost } from './copilot/adapter.ts';
import { cursorHost } from './cursor/adapter.ts';
import { geminiHost } from './gemini/adapter.ts';
import type { Host } from './host.ts';
import { opencodeHost } from './opencode/adapter.ts';

export const OTHER_HOSTS: Record<Exclude<HostId, 'claude'>, Host> = {
  codex: codexHost,
  copilot: copilotHost,
  gemini: geminiHost,
  opencode: opencodeHost,
  cursor: cursorHost,
};
