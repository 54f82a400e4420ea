import { readCache, writeCache } from '../base/cache.ts';
import { stat } from '../base/files.ts';
import type { Project } from '../base/project.ts';
import { MEGABYTE } from '../base/units.ts';
import { readTranscript, startReading } from '../host/transcript.ts';

const CUE =
  /\b(?:always|never(?! ?mind)|remember|from now on|going forward|in (?:the )?future|don['’]?t ever|we (?:don['’]t |do not |only )?use|we(?:['’]ve| have)? (?:moved|switched|migrated)|I prefer)\b|(?<![\w&])#lesson\b/i;

/** Words that a rule without a cue holds. Built-in extraction tells whether it is one. */
const MAYBE = /\b(?:use|don['’]?t|do not|no|stop|must|should|before|after|every|only|told|asked)\b/i;

/** How far back to look when the last Stop is not known. */
const LOOK_BACK = 2 * MEGABYTE;

export interface TurnGlance {
  /** The user's words plainly state a rule, so the classifier is worth waiting for. */
  cue: boolean;
  version: string | undefined;
}

/** Looks over what the transcript has gained since the last Stop. */
export function glanceAtTurn(project: Project, session: string, transcript: string): TurnGlance {
  const size = stat(transcript)?.isFile() ? (stat(transcript)?.size ?? 0) : 0;
  const last = readCache<{ offset: number; version?: string }>(project, `glances/${session}`);
  const known = last && last.offset <= size ? last : undefined;
  if (size === 0) return { cue: false, version: undefined };
  const reader = startReading(known?.offset ?? Math.max(0, size - LOOK_BACK));
  let cue = false;
  for (const event of readTranscript(transcript, reader, (text) => text))
    cue ||= event.type === 'prompt' && statesRule(event.text);
  const version = reader.version ?? known?.version;
  writeCache(project, `glances/${session}`, { offset: reader.offset, version });
  return { cue, version };
}

function statesRule(prompt: string): boolean {
  if (CUE.test(prompt)) return true;
  if (!MAYBE.test(prompt)) return false;
  // Its patterns take milliseconds to compile.
  const { extractRules }: typeof import('./rules.ts') = require('./rules.ts');
  return extractRules(prompt).length > 0;
}
