import { isAbsolute, join } from 'node:path';

const APP = 'clawlike-code';

function xdg(variable: string, fallback: string): string {
  const value = process.env[variable];
  if (value && isAbsolute(value)) return join(value, APP);
  return join(process.env.HOME || require('node:os').homedir(), fallback, APP);
}

export const cacheHome = (): string => xdg('XDG_CACHE_HOME', '.cache');
export const configHome = (): string => xdg('XDG_CONFIG_HOME', '.config');
