import { signature } from '../base/files.ts';
import { unique } from '../base/text.ts';
import { uptime } from '../base/wait.ts';
import { listContextPaths, loadContext, loadInherited } from '../context/files.ts';
import { withPending } from '../lessons/find.ts';
import { citedFiles, findStale, HOOK_TIME_MS } from '../lessons/stale.ts';
import { foldersStamp, lookAtLessons, MOST_FILES, type Scan } from '../lessons/stamp.ts';
import { listLessonFiles, loadLessons, UNSAVED } from '../lessons/store.ts';
import { readCache, scanTime, writeCache } from '../project/cache.ts';
import { displayPath } from '../project/display-path.ts';
import type { Project } from '../project/project.ts';
import { areCurrent, settingsPaths } from '../project/settings.ts';
import type { Settings } from '../project/settings-schema.ts';
import type { CacheName } from '../project/state.ts';
import { listMutes, type Mute, mutesFolder } from '../recall/mutes.ts';
import { versionOf } from '../recall/shown.ts';
import { cacheParts, watch, watched, watchMemory } from './cached-parts.ts';
import type { Audience, Delivery } from './delivery.ts';
import { recapRoom } from './recap-part.ts';
import { type Envelope, type EnvelopeInput, renderEnvelope } from './render-envelope.ts';

interface Rendered {
  /** There was time to check every cited file. */
  complete: boolean;
  /** The files that its lessons cite, each with its signature. */
  cited: [string, string][];
  envelope: Envelope;
  /** The lessons that it holds, each as the version that was read. */
  versions: string[];
}

export type LoadedEnvelope = Envelope & Pick<Rendered, 'versions'>;

/** `stamp` is the lessons', and `basis` stands for all else that it was made from. */
type Cached = Rendered & { stamp: string; basis: string };

const holds = (cached: Cached, basis: string): boolean =>
  cached.basis === basis && cached.cited.every(([path, known]) => signature(path) === known);

/** The envelope, rendered again only if a context file, a lesson, a cited file or the cap has changed. */
export async function loadEnvelope(
  project: Project,
  settings: Settings,
  delivery: Delivery,
  audience: Audience,
  { timeMs = HOOK_TIME_MS, vouchedStamp }: { timeMs?: number; vouchedStamp?: string } = {},
): Promise<LoadedEnvelope> {
  const asOf = scanTime();
  const settingsFiles = watch([...settingsPaths(project), mutesFolder(project)]);
  const muted = listMutes(project).filter(({ span }) => span === 'timed' || span === 'indefinite');
  const maxTokens = settings['envelope.maxTokens'];
  const folder = displayPath(project, project.context);
  const reserved = audience === 'session' ? recapRoom(settings) : 0;
  const readBasis = (): string =>
    [
      delivery.partLength,
      delivery.slots[audience],
      maxTokens,
      reserved,
      folder,
      ...listContextPaths(project).map((path) => path + signature(path)),
      ...muted.map(({ lesson }) => lesson),
    ].join();

  // Hosts of different capacities take turns in one clone.
  const name: CacheName = delivery.encode ? `envelope-${audience}` : `envelope-${audience}.of-${delivery.partLength}`;
  const cached = readCache<Cached>(project, name);
  if (cached && cached.stamp === vouchedStamp && holds(cached, readBasis()))
    return { ...cached.envelope, versions: cached.versions };

  const look = lookAtLessons(project, foldersStamp(project), Number.isFinite(timeMs) ? MOST_FILES.start : undefined);
  // Watched before they are compared, or a file that goes in between would stay in the parts.
  const memory = watchMemory(project, look);
  const [stamp, basis] = [look.stamp, readBasis()];
  const isCurrent = cached?.stamp === stamp && holds(cached, basis);
  const loaded = isCurrent
    ? cached
    : await render(project, { folder, maxTokens, audience, reserved, capacity: delivery }, { timeMs, muted, scan: look.scan });
  if (!isCurrent && loaded.complete) writeCache(project, name, { ...loaded, stamp, basis } satisfies Cached);
  const { envelope, versions, cited, complete } = loaded;
  const sources = [...settingsFiles, ...unique(cited.map(([path, known]) => watched(path, known !== '')))];
  cacheParts(project, delivery, audience, envelope, {
    memory,
    // bash cannot tell when a timed mute ends.
    sources: complete && areCurrent(project, settings) && !muted.some(({ until }) => until) ? sources : undefined,
    asOf,
    stamp,
  });
  return { ...envelope, versions };
}

async function render(
  project: Project,
  shape: Omit<EnvelopeInput, 'context' | 'lessons'>,
  { timeMs, muted, scan }: { timeMs: number; muted: Mute[]; scan: Scan | undefined },
): Promise<Rendered> {
  const context = loadContext(project);
  const lessons = withPending(
    project,
    loadLessons(project, listLessonFiles(project, scan), Number.isFinite(timeMs) ? UNSAVED : 0),
    context.files,
  );
  const targeted = lessons.filter(({ target }) => target !== undefined);
  const cited = targeted
    .flatMap((lesson) => citedFiles(project, lesson))
    .map((path): [string, string] => [path, signature(path)]);
  const started = uptime();
  const stale = await findStale(project, targeted, timeMs);
  const complete = uptime() - started < timeMs;
  const input = { ...shape, context: { ...context, files: [...loadInherited(project), ...context.files] }, stale };
  const whole = renderEnvelope({ ...input, lessons });
  const heard = lessons.filter(({ id }) => !muted.some(({ lesson }) => lesson === id));
  // The number of slots has to hold when a mute has ended too.
  const envelope = muted.length > 0 ? { ...renderEnvelope({ ...input, lessons: heard }), mostParts: whole.mostParts } : whole;
  const delivered = new Set(envelope.ids);
  return { cited, complete, envelope, versions: targeted.filter(({ id }) => delivered.has(id)).map(versionOf) };
}
