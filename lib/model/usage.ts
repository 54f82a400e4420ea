import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Project } from '../base/project.ts';
import { storePath } from '../base/store.ts';
import { timestamp } from '../base/text.ts';
import type { Usage } from './provider.ts';

export interface CallRecord extends Usage {
  at: string;
  purpose: string;
  provider: string;
  model: string;
  ok: boolean;
}

/** This clone's record of its model calls: a line for each, in a file for each month. */
export function recordUsage(project: Project, call: Omit<CallRecord, 'at'>): void {
  const at = timestamp();
  const path = storePath(project, 'usage', `${at.slice(0, 7)}.jsonl`);
  mkdirSync(dirname(path), { recursive: true });
  appendFileSync(path, `${JSON.stringify({ at, ...call })}\n`);
}
