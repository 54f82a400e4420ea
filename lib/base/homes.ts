import { isAbsolute, join } from 'node:path';

const APP = 'clawlike-code';

export const userHome = (): string => process.env.HOME || require('node:os').homedir();
export const expandHome = (path: string): string => path.replace(/^~(?=\/)/, userHome);

function xdg(variable: string, fallback: string): string {
  const value = process.env[variable];
  return value && isAbsolute(value) ? join(value, APP) : join(userHome(), fallback, APP);
}

export const cacheHome = (): string => xdg('XDG_CACHE_HOME', '.cache');
export const configHome = (): string => xdg('XDG_CONFIG_HOME', '.config');

// Both a host's adapter and its provider read these.
export const copilotHome = (): string => process.env.COPILOT_HOME || join(userHome(), '.copilot');
export const geminiHome = (): string => join(process.env.GEMINI_CLI_HOME || userHome(), '.gemini');
