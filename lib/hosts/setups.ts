import type { HostId } from '../sessions/session-ref.ts';
import { claudeSetup } from './claude/setup.ts';
import type { Setup } from './setup.ts';

export const SETUPS: Record<HostId, Setup> = { claude: claudeSetup };
