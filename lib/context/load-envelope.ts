import { join } from 'node:path';
import { readCache, scanTime, writeCache, writeCacheText } from '../base/cache.ts';
import { signature } from '../base/files.ts';
import { displayPath, type Project } from '../base/project.ts';
import type { Settings } from '../base/settings-schema.ts';
import { withPending } from '../lessons/find.ts';
import { citedFiles, findStale, HOOK_TIME_MS } from '../lessons/stale.ts';
import { listLessonFiles, loadLessons, stampOf } from '../lessons/store.ts';
import { type Audience, type Envelope, renderEnvelope } from './envelope.ts';
import { listContextNames, loadContext } from './files.ts';
import { recapSlot } from './recap-part.ts';

interface Cached {
  stamp: string;
  /** The files that its lessons cite, each with its signature. */
  cited: [string, string][];
  envelope: Envelope;
}

/** The envelope, rendered again only if a context file, a lesson, a cited file or the cap has changed. */
export async function loadEnvelope(
  project: Project,
  settings: Settings,
  audience: Audience,
  timeMs: number = HOOK_TIME_MS,
): Promise<Envelope> {
  const asOf = scanTime();
  const files = listLessonFiles(project);
  const maxTokens = settings['envelope.maxTokens'];
  const folder = displayPath(project, project.context);
  const contextStamps = listContextNames(project).map((name) => name + signature(join(project.context, name)));
  const stamp = [stampOf(files), maxTokens, folder, ...contextStamps].join();

  const name = `envelope-${audience}`;
  const cached = readCache<Cached>(project, name);
  let envelope =
    cached?.stamp === stamp && cached.cited.every(([path, known]) => signature(path) === known) ? cached.envelope : undefined;
  if (!envelope) {
    const context = loadContext(project);
    const lessons = withPending(project, loadLessons(project, files), context.files);
    const targeted = lessons.filter(({ target }) => target !== undefined);
    const cited = targeted
      .flatMap((lesson) => citedFiles(project, lesson))
      .map((path): [string, string] => [path, signature(path)]);
    const started = performance.now();
    const stale = await findStale(project, targeted, timeMs);
    const complete = performance.now() - started < timeMs;
    envelope = renderEnvelope({ context, lessons, stale, folder, maxTokens, audience });
    if (complete) writeCache(project, name, { stamp, cited, envelope } satisfies Cached);
  }
  const slots = audience === 'session' ? Math.max(envelope.mostParts, recapSlot(envelope)) : envelope.mostParts;
  // Tells hooks/slots.sh how many slots have work. It trusts the number while the memory is older than this file.
  writeCacheText(project, `${name}.slots`, `${slots}\n`, asOf);
  return envelope;
}
