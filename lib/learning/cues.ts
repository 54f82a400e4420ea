import { readOwn, stat } from '../base/files.ts';
import { writeNote } from '../base/late.ts';
import type { Project } from '../base/project.ts';
import { MEGABYTE } from '../base/units.ts';
import { readTranscript, startReading, TYPED_LINES } from '../host/transcript.ts';

const CUE =
  /\b(?:always|never(?! ?mind)|remember|from now on|going forward|in (?:the )?future|don['’]?t ever|we (?:don['’]t |do not |only )?use|we(?:['’]ve| have)? (?:moved|switched|migrated)|I prefer)\b|(?<![\w&])#lesson\b/i;

/** Words that a rule without a cue holds. Built-in extraction tells whether it is one. */
const MAYBE = "use|don('|’)?t|do not|no|stop|must|should|before|after|every|only|told|asked";

/** Whatever states a rule holds one of these words, so hooks/stop.sh can tell that a turn states none. */
const HINTS = `${MAYBE}|always|never|remember|from now on|forward|future|moved|switched|migrated|prefer|lesson`;

/** How far back to look when the last Stop is not known. */
const LOOK_BACK = 2 * MEGABYTE;

export interface TurnGlance {
  /** The user's words plainly state a rule, so the classifier is worth waiting for. */
  cue: boolean;
  version: string | undefined;
  /** How far the transcript has been looked over. */
  offset: number;
}

/** Looks over what the transcript has gained since the last Stop. */
export function glanceAtTurn(project: Project, session: string, transcript: string): TurnGlance {
  const size = stat(transcript)?.isFile() ? (stat(transcript)?.size ?? 0) : 0;
  if (size === 0) return { cue: false, version: undefined, offset: 0 };
  const [, offset, version] = /^(\d+) ([\w.-]+)?\n/.exec(readOwn(`${project.cache}/glances/${session}`) ?? '') ?? [];
  const isKnown = Number(offset) <= size;
  const reader = startReading(isKnown ? Number(offset) : Math.max(0, size - LOOK_BACK));
  let cue = false;
  for (const event of readTranscript(transcript, reader, (text) => text))
    cue ||= event.type === 'prompt' && statesRule(event.text);
  return { cue, version: reader.version ?? version, offset: reader.offset };
}

/** With `quietUntil`, bash ends the next turn by itself if that states no rule and none of those paths has changed. */
export function noteGlance(project: Project, session: string, glance: TurnGlance, asOf: Date, quietUntil?: string[]): void {
  // In JSON, a line end is a backslash and a letter.
  const patterns = quietUntil ? [TYPED_LINES, `([^a-z_]|\\\\[bfnrt]|u00..)(${HINTS})[^a-z_]`] : [];
  writeNote(project, `glances/${session}`, [`${glance.offset} ${glance.version ?? ''}`, ...patterns], quietUntil ?? [], asOf);
}

function statesRule(prompt: string): boolean {
  if (CUE.test(prompt)) return true;
  if (!new RegExp(`\\b(${MAYBE})\\b`, 'i').test(prompt)) return false;
  // Its patterns take milliseconds to compile.
  const { extractRules }: typeof import('./rules.ts') = require('./rules.ts');
  return extractRules(prompt).length > 0;
}
