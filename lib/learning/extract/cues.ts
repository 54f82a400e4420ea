import { readCache, writeCache } from '../../project/cache.ts';
import type { Project } from '../../project/project.ts';
import type { Transcripts } from '../../recording/transcripts.ts';
import type { SessionRef } from '../../sessions/session-ref.ts';

/**
 * Words that plainly state a rule.
 * Built-in extraction knows more ways, but its patterns take twice as long to compile as Node takes to start.
 */
const CUES = [
  'always|never|remember|from now on|going forward|in (the )?future|#lesson',
  "don('|’)?t ever|i prefer|told you",
  "we (don('|’)t |do not |only )?use|we(('|’)ve| have)? (moved|switched|migrated)",
  "use [^ ]+( here)?,? (not|instead of)|(don('|’)?t|do not) use [^ ]+, use",
  '(every time|whenever) you|before (every|each) (commit|push|merge|release)',
].join('|');

/** Whether the user has plainly stated a rule since the last Stop, so that the classifier is worth waiting for. */
export function hasCue(project: Project, transcripts: Transcripts, session: SessionRef): boolean {
  const end = transcripts.revision(session)?.position;
  if (!end) return false;
  const last = readCache<number>(project, `glances/${session.id}`);
  const reader = transcripts.readLatest(session, last !== undefined && last <= end ? last : undefined);
  let cue = false;
  for (const event of reader.events((text) => text)) cue ||= event.type === 'prompt' && !event.scripted && statesRule(event.text);
  // What has come meanwhile is the next turn's.
  writeCache(project, `glances/${session.id}`, Math.min(reader.position(), end));
  return cue;
}

function statesRule(prompt: string): boolean {
  return new RegExp(`(?<![\\w&])(${CUES})\\b`).test(prompt.toLowerCase().replace(/never ?mind/g, '_'));
}
