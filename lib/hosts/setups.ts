import { HOST_IDS, type HostId } from '../sessions/session-ref.ts';
import { claudeSetup } from './claude/setup.ts';
import { codexSetup } from './codex/setup.ts';
import { copilotSetup } from './copilot/setup.ts';
import { cursorSetup } from './cursor/setup.ts';
import { geminiSetup } from './gemini/setup.ts';
import { opencodeSetup } from './opencode/setup.ts';
import type { AgentSetup, Setup } from './setup.ts';

export type AgentId = Exclude<HostId, 'claude'>;
export const AGENT_IDS = HOST_IDS.filter((id): id is AgentId => id !== 'claude');

export const SETUPS: { claude: Setup } & Record<AgentId, AgentSetup> = {
  claude: claudeSetup,
  codex: codexSetup,
  copilot: copilotSetup,
  gemini: geminiSetup,
  opencode: opencodeSetup,
  cursor: cursorSetup,
};
