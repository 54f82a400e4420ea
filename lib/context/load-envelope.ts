import { join } from 'node:path';
import { readCache, scanTime, writeCache, writeCacheText } from '../base/cache.ts';
import { signature, stat } from '../base/files.ts';
import { displayPath, type Project } from '../base/project.ts';
import type { Settings } from '../base/settings-schema.ts';
import { addContext } from '../host/output.ts';
import { withPending } from '../lessons/find.ts';
import { versionOf } from '../lessons/shown.ts';
import { citedFiles, findStale, HOOK_TIME_MS } from '../lessons/stale.ts';
import { lessonFolders, lessonsStamp } from '../lessons/stamp.ts';
import { loadLessons } from '../lessons/store.ts';
import { type Audience, type Envelope, type EnvelopeInput, renderEnvelope, SLOTS } from './envelope.ts';
import { listContextNames, loadContext } from './files.ts';
import { recapRoom } from './recap-part.ts';

interface Rendered {
  /** There was time to check every cited file. */
  complete: boolean;
  /** The files that its lessons cite, each with its signature. */
  cited: [string, string][];
  envelope: Envelope;
}

type Cached = Rendered & { stamp: string };

const EVENTS: Record<Audience, string> = { session: 'SessionStart', subagent: 'SubagentStart' };

/** The envelope, rendered again only if a context file, a lesson, a cited file or the cap has changed. */
export async function loadEnvelope(
  project: Project,
  settings: Settings,
  audience: Audience,
  timeMs: number = HOOK_TIME_MS,
): Promise<Envelope> {
  const asOf = scanTime();
  const maxTokens = settings['envelope.maxTokens'];
  const folder = displayPath(project, project.context);
  const contextStamps = listContextNames(project).map((name) => name + signature(join(project.context, name)));
  const reserved = audience === 'session' ? recapRoom(settings) : 0;
  const stamp = [lessonsStamp(project), maxTokens, reserved, folder, ...contextStamps].join();

  const name = `envelope-${audience}`;
  const cached = readCache<Cached>(project, name);
  const isCurrent = cached?.stamp === stamp && cached.cited.every(([path, known]) => signature(path) === known);
  const loaded = isCurrent ? cached : await render(project, { folder, maxTokens, audience, reserved }, timeMs);
  if (!isCurrent && loaded.complete) writeCache(project, name, { ...loaded, stamp } satisfies Cached);
  noteSlots(project, audience, loaded, asOf);
  return loaded.envelope;
}

async function render(project: Project, shape: Omit<EnvelopeInput, 'context' | 'lessons'>, timeMs: number): Promise<Rendered> {
  const context = loadContext(project);
  const lessons = withPending(project, loadLessons(project), context.files);
  const targeted = lessons.filter(({ target }) => target !== undefined);
  const cited = targeted
    .flatMap((lesson) => citedFiles(project, lesson))
    .map((path): [string, string] => [path, signature(path)]);
  const started = performance.now();
  const stale = await findStale(project, targeted, timeMs);
  const complete = performance.now() - started < timeMs;
  const envelope = renderEnvelope({ ...shape, context, lessons, stale });
  const delivered = new Set(envelope.ids);
  return { cited, complete, envelope: { ...envelope, ids: targeted.filter(({ id }) => delivered.has(id)).map(versionOf) } };
}

/** Leaves idle.sh and slots.sh the number of parts and the later parts themselves. They trust a file that is newer than the memory. */
function noteSlots(project: Project, audience: Audience, { envelope, cited }: Rendered, asOf: Date): void {
  // bash does not watch the files that lessons cite, and a borrowed memory is named by another path.
  const parts = cited.length > 0 || project.borrowed ? [] : envelope.parts;
  for (let slot = 2; slot <= SLOTS[audience]; slot++) {
    const [name, part] = [`envelope-${audience}.${slot}`, parts[slot - 1]];
    const output = JSON.stringify(addContext(EVENTS[audience], part));
    if (part)
      writeCacheText(project, name, `${Buffer.byteLength(output)}:${process.env.CLAWLIKE_MAX_TOKENS ?? ''}\n${output}\n`, asOf);
    else if (stat(join(project.cache, name))) writeCacheText(project, name, '');
  }
  const watched = [
    project.context,
    ...listContextNames(project).map((name) => join(project.context, name)),
    ...lessonFolders(project),
  ];
  // The shell reads a path to a line. Without the closing word, it trusts nothing.
  const ending = watched.some((path) => /\n|\s$/.test(path)) ? [] : [...watched, 'end'];
  writeCacheText(project, `envelope-${audience}.slots`, `${[envelope.mostParts, ...ending].join('\n')}\n`, asOf);
}
