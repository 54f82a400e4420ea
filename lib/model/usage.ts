import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import * as z from 'zod/mini';
import { listFolder, readOwn } from '../base/files.ts';
import { parseObjectLines } from '../base/json.ts';
import { timestamp } from '../base/text.ts';
import type { Project } from '../project/project.ts';
import { storePath } from '../project/store.ts';
import type { Usage } from './provider.ts';

export interface CallRecord extends Usage {
  at: string;
  purpose: string;
  /** The agent whose session it was about. */
  host?: string;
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

/** Every recorded call. A line that a crash cut short is passed over. */
export function readUsage(project: Project): CallRecord[] {
  const amount = z.catch(z.optional(z.number().check(z.gte(0))), undefined);
  const words = { at: z.string(), purpose: z.string(), provider: z.string(), model: z.string() };
  const Line = z.object({
    ...words,
    host: z.optional(z.string()),
    ok: z.boolean(),
    inputTokens: amount,
    outputTokens: amount,
    costUsd: amount,
  });
  return listFolder(storePath(project, 'usage'), '.jsonl')
    .flatMap((name) => parseObjectLines(readOwn(storePath(project, 'usage', name)) ?? ''))
    .flatMap((line) => Line.safeParse(line).data ?? []);
}
