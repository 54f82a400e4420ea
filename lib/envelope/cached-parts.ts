import { dirname, join } from 'node:path';
import { listContextNames } from '../context/files.ts';
import { addContext } from '../hosts/claude/output.ts';
import { lessonFolders } from '../lessons/stamp.ts';
import { dropCache } from '../project/cache.ts';
import { watch, writeNote } from '../project/late.ts';
import type { Project } from '../project/project.ts';
import { type Audience, SLOTS } from './render-envelope.ts';

// What hooks/idle.sh and hooks/slots.sh answer from. They look over the lesson files themselves.

const EVENTS: Record<Audience, string> = { session: 'SessionStart', subagent: 'SubagentStart' };

export interface Basis {
  /** The context files and the lessons' folders, as watched. */
  memory: string[];
  /** What else a part was made from, as watched. Nothing if bash cannot tell when the part stops holding. */
  sources: string[] | undefined;
  asOf: Date;
}

/** Leaves the number of parts, and all of them but the first, whose slot has more to do than print. */
export function noteSlots(project: Project, audience: Audience, parts: string[], mostParts: number, basis: Basis): void {
  for (let slot = 2; slot <= SLOTS[audience]; slot++) notePart(project, audience, slot, parts[slot - 1], basis);
  writeNote(project, `envelope-${audience}.slots`, [String(mostParts)], basis.memory, basis.asOf);
}

export function notePart(project: Project, audience: Audience, slot: number, text: string | undefined, basis: Basis): void {
  const name = `envelope-${audience}.${slot}`;
  // A borrowed memory is named by another path, so its parts are not the main checkout's.
  if (project.borrowed) return;
  if (!text || !basis.sources) {
    dropCache(project, name);
    return;
  }
  const output = JSON.stringify(addContext(EVENTS[audience], text));
  const madeFor = `${Buffer.byteLength(output)}:${process.env.CLAWLIKE_MAX_TOKENS ?? ''}`;
  writeNote(project, name, [madeFor, output], [...basis.sources, ...basis.memory], basis.asOf);
}

export function watchMemory(project: Project): string[] {
  const files = listContextNames(project).map((name) => join(project.context, name));
  return watch([dirname(project.context), project.context, ...files, ...lessonFolders(project)]);
}
