import { join } from 'node:path';
import { dropCache } from '../base/cache.ts';
import { writeNote } from '../base/late.ts';
import type { Project } from '../base/project.ts';
import { settingsPaths } from '../base/settings.ts';
import { addContext } from '../host/output.ts';
import { lessonFolders } from '../lessons/stamp.ts';
import { type Audience, SLOTS } from './envelope.ts';
import { listContextNames } from './files.ts';

// What hooks/idle.sh and hooks/slots.sh answer from. They look over the context files and the lessons themselves.

const EVENTS: Record<Audience, string> = { session: 'SessionStart', subagent: 'SubagentStart' };

export interface Basis {
  /** What else a part was made from. Nothing if bash cannot tell when the part stops holding. */
  sources: string[] | undefined;
  asOf: Date;
}

/** Leaves the number of parts, and all of them but the first, whose slot has more to do than print. */
export function noteSlots(project: Project, audience: Audience, parts: string[], mostParts: number, basis: Basis): void {
  for (let slot = 2; slot <= SLOTS[audience]; slot++) notePart(project, audience, slot, parts[slot - 1], basis);
  const files = listContextNames(project).map((name) => join(project.context, name));
  const watched = [project.context, ...files, ...lessonFolders(project)];
  writeNote(project, `envelope-${audience}.slots`, [String(mostParts)], watched, basis.asOf);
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
  // The folders are listed since `find` does not see that one is gone.
  const watched = [...basis.sources, ...settingsPaths(project), ...lessonFolders(project)];
  writeNote(project, name, [madeFor, output], watched, basis.asOf);
}
