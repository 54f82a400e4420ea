import { basename } from 'node:path';
import { oneLine } from '../base/text.ts';
import { findTarget, loadContext, loadInherited, visibleLines } from '../context/files.ts';
import { type Lesson, lessonLine } from '../lessons/lesson.ts';
import { findStale, HOOK_TIME_MS } from '../lessons/stale.ts';
import { loadLessons } from '../lessons/store.ts';
import { inertText } from '../markdown/prose.ts';
import { readCache, writeCache, writeCacheText } from '../project/cache.ts';
import { displayPath } from '../project/display-path.ts';
import type { Project } from '../project/project.ts';
import type { Settings } from '../project/settings-schema.ts';
import { lessonBullet, recalledMemory } from '../recall/for-model.ts';
import { type Mute, mutesIn } from '../recall/mutes.ts';
import { claimShowing } from '../recall/shown.ts';
import type { Transcripts } from '../recording/transcripts.ts';
import { redact } from '../redact/redact.ts';
import type { SessionRef } from '../sessions/session-ref.ts';
import { fitLayers } from './truncate.ts';

const RULES = 'AGENTS.md';
/** Leaves room for recall within one hook's 10,000 characters. */
const MAX_TOKENS = 1_200;
/** During a long run of tool calls there is no prompt, so a call is let through to Node this often to look. */
const LOOK_AGAIN_MS = 90_000;

/** Only hooks within a turn are told the window's size, and the prompt's hook needs it too. */
export function recordWindow(project: Project, session: string, window: number | undefined): void {
  if (window && readCache<number>(project, `windows/${session}`) !== window) writeCache(project, `windows/${session}`, window);
}

/** The hard rules, if the context has just grown past one of the marks. Early text weighs less as the window fills. */
export async function refreshRules(
  project: Project,
  settings: Settings,
  transcripts: Transcripts,
  { session: ref, window }: { session: SessionRef; window?: number },
): Promise<string | undefined> {
  const marks = settings['refresh.at'];
  const session = ref.id;
  recordWindow(project, session, window);
  writeCacheText(project, `look-again/${session}`, '', new Date(Date.now() + LOOK_AGAIN_MS));
  if (marks.length === 0) return undefined;
  const { tokens, window: assumed } = transcripts.contextUse(ref);
  if (tokens === 0) return undefined;
  const size = settings['refresh.windowTokens'] || (window ?? readCache<number>(project, `windows/${session}`) ?? assumed);
  const percent = (100 * tokens) / size;
  const passed = marks.filter((mark) => percent >= mark && claimShowing(project, session, `refresh ${mark}`));
  const lines = passed.length > 0 ? await hardRules(project, mutesIn(project, session)) : [];
  return lines.length > 0
    ? recalledMemory(`The context is ${Math.round(percent)}% full, so here are the project's hard rules again:`, lines)
    : undefined;
}

async function hardRules(project: Project, muted: Map<string, Mute>): Promise<string[]> {
  const files = [...loadInherited(project), ...loadContext(project).files].filter(({ name }) => basename(name) === RULES);
  const isHard = ({ status, kind, target, action, enforces }: Lesson): boolean =>
    status === 'active' &&
    !enforces &&
    (action !== 'warn' || (target !== undefined && (kind === 'rule' || findTarget([RULES], target) !== undefined)));
  // A guard enforces itself, so a rule that has none needs the room more.
  const rules = loadLessons(project)
    .filter((lesson) => isHard(lesson) && !muted.has(lesson.id))
    .sort((a, b) => Number(!a.target) - Number(!b.target))
    .slice(0, 200);
  const stale = await findStale(project, rules, HOOK_TIME_MS);
  const bullet = (lesson: Lesson): string => lessonBullet({ ...lesson, text: oneLine(redact(lessonLine(lesson))) }, stale);
  const own = inertText(redact(files.flatMap(visibleLines).join('\n')))
    .split('\n')
    .filter(Boolean);
  const layer = { name: RULES, path: `${displayPath(project, project.context)}/${RULES}`, contract: '', room: 'this reminder' };
  const { layers } = fitLayers(
    [
      { ...layer, body: own, lessons: [] },
      { ...layer, body: [], lessons: rules.map(bullet) },
    ],
    MAX_TOKENS,
  );
  return layers.flatMap(({ body, lessons }) => [...body, ...lessons]);
}
