import type { Settings } from '../project/settings-schema.ts';
import type { Provider } from './provider.ts';
import { anthropic } from './providers/anthropic.ts';
import { claude } from './providers/claude.ts';
import { codex } from './providers/codex.ts';
import { copilot } from './providers/copilot.ts';
import { gemini } from './providers/gemini.ts';
import { google } from './providers/google.ts';
import { moonshotai } from './providers/moonshotai.ts';
import { ollama } from './providers/ollama.ts';
import { openai } from './providers/openai.ts';
import { opencode } from './providers/opencode.ts';

export const PROVIDERS: Record<Exclude<Settings['provider'], 'none'>, Provider> = {
  claude,
  codex,
  copilot,
  gemini,
  opencode,
  anthropic,
  openai,
  google,
  moonshotai,
  ollama,
};
