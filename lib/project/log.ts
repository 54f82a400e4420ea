import { appendFileSync, mkdirSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readOwn, stat } from '../base/files.ts';
import { parseObjectLines } from '../base/json.ts';
import { clip, compareText, oneLine, timestamp } from '../base/text.ts';
import type { Project } from './project.ts';
import { storePath } from './store.ts';

export interface LogEntry {
  at: string;
  level: 'info' | 'error';
  /** Which part of clawlike speaks, such as `classifier` or `git`. */
  area: string;
  message: string;
}

const MAX_BYTES = 256 * 1024;
const NAME = 'log.jsonl';

export function logInfo(project: Project, area: string, message: string): void {
  append(project, 'info', area, message);
}

export function logError(project: Project, area: string, message: string): void {
  append(project, 'error', area, message);
}

/** Oldest first. */
export function readLog(project: Project): LogEntry[] {
  return [project.cache, project.store]
    .flatMap((folder) => [join(folder, `${NAME}.1`), join(folder, NAME)])
    .flatMap((path) => parseObjectLines(stat(path)?.isFile() ? (readOwn(path) ?? '') : ''))
    .flatMap(entryOf)
    .sort((a, b) => compareText(a.at, b.at));
}

function append(project: Project, level: LogEntry['level'], area: string, message: string): void {
  const { redact }: typeof import('../redact/redact.ts') = require('../redact/redact.ts');
  const entry: LogEntry = { at: timestamp(), level, area, message: clip(oneLine(redact(message)), 600) };
  // The store stands in when the cache cannot be written, so that `status` can still say so.
  for (const locate of [() => join(project.cache, NAME), () => storePath(project, NAME)]) {
    try {
      const path = locate();
      mkdirSync(dirname(path), { recursive: true });
      if ((stat(path)?.size ?? 0) > MAX_BYTES) renameSync(path, `${path}.1`);
      appendFileSync(path, `${JSON.stringify(entry)}\n`, { mode: 0o600 });
      return;
    } catch {}
  }
  process.stderr.write(`clawlike: ${area}: ${entry.message}\n`);
}

function entryOf({ at, level, area, message }: Record<string, unknown>): LogEntry[] {
  return typeof at === 'string'
    ? [{ at, level: level === 'info' ? 'info' : 'error', area: String(area), message: String(message) }]
    : [];
}
