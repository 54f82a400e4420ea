import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { readCache, writeCache, writeCacheText } from '../base/cache.ts';
import { signature, stat } from '../base/files.ts';
import { displayPath, type Project } from '../base/project.ts';
import type { Settings } from '../base/settings-schema.ts';
import { withPending } from '../lessons/find.ts';
import { listLessonFiles, loadLessons, stampOf } from '../lessons/store.ts';
import { type Audience, type Envelope, renderEnvelope } from './envelope.ts';
import { listContextNames, loadContext } from './files.ts';

/** File times come from a coarser clock than `Date.now()`. */
const CLOCK_SLACK_MS = 10;

/** The envelope, rendered again only if a context file, a lesson or the cap has changed. */
export function loadEnvelope(project: Project, settings: Settings, audience: Audience): Envelope {
  const started = new Date(Date.now() - CLOCK_SLACK_MS);
  const files = listLessonFiles(project);
  const maxTokens = settings['envelope.maxTokens'];
  const folder = displayPath(project, project.context);
  const contextStamps = listContextNames(project).map((name) => name + signature(join(project.context, name)));
  const stamp = [stampOf(files), maxTokens, folder, ...contextStamps].join();

  const name = `envelope-${audience}`;
  const cached = readCache<{ stamp: string; envelope: Envelope }>(project, name);
  let envelope = cached?.stamp === stamp ? cached.envelope : undefined;
  if (!envelope) {
    const context = loadContext(project);
    const lessons = withPending(project, loadLessons(project, files), context.files);
    envelope = renderEnvelope({ context, lessons, folder, maxTokens, audience });
    writeCache(project, name, { stamp, envelope });
  }
  noteSlots(project, `${name}.slots`, envelope.mostParts, started);
  return envelope;
}

/** Tells hooks/slots.sh how many slots have work. It trusts the number while the memory is older than the file. */
function noteSlots(project: Project, name: string, slots: number, asOf: Date): void {
  writeCacheText(project, name, `${slots}\n`);
  const path = join(project.cache, name);
  try {
    if (stat(path)) utimesSync(path, asOf, asOf);
  } catch {
    // A read-only cache, which the write has reported.
  }
}
