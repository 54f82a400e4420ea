import { readOwn, stat } from '../../base/files.ts';
import { MEGABYTE } from '../../base/units.ts';
import { readTranscript, startReading } from '../../hosts/claude/transcript/read.ts';
import { writeCacheText } from '../../project/cache.ts';
import type { Project } from '../../project/project.ts';

/**
 * Words that plainly state a rule, in the syntax that JavaScript shares with POSIX, since hooks/stop.sh looks for them too.
 * Built-in extraction knows more ways, but its patterns take twice as long to compile as Node takes to start.
 */
export const CUES = [
  'always|never|remember|from now on|going forward|in (the )?future|#lesson',
  "don('|’)?t ever|i prefer|told you",
  "we (don('|’)t |do not |only )?use|we(('|’)ve| have)? (moved|switched|migrated)",
  "use [^ ]+( here)?,? (not|instead of)|(don('|’)?t|do not) use [^ ]+, use",
  '(every time|whenever) you|before (every|each) (commit|push|merge|release)',
].join('|');

/** How far back to look when the last Stop is not known. */
const LOOK_BACK = 2 * MEGABYTE;

export interface TurnGlance {
  /** The user's words plainly state a rule, so the classifier is worth waiting for. */
  cue: boolean;
  version: string | undefined;
}

/** Looks over what the transcript has gained since the last Stop. What lies past `size` is the next turn's. */
export function glanceAtTurn(project: Project, session: string, transcript: string, size: number): TurnGlance {
  if (size === 0 || !stat(transcript)?.isFile()) return { cue: false, version: undefined };
  const [, offset, version] = /^(\d+) ([\w.-]+)?\n/.exec(readOwn(`${project.cache}/glances/${session}`) ?? '') ?? [];
  const isKnown = Number(offset) <= size;
  const reader = startReading(isKnown ? Number(offset) : Math.max(0, size - LOOK_BACK));
  let cue = false;
  for (const event of readTranscript(transcript, reader, (text) => text))
    cue ||= event.type === 'prompt' && statesRule(event.text);
  writeCacheText(project, `glances/${session}`, `${Math.min(reader.offset, size)} ${reader.version ?? version ?? ''}\n`);
  return { cue, version: reader.version ?? version };
}

function statesRule(prompt: string): boolean {
  return new RegExp(`(?<![\\w&])(${CUES})\\b`).test(prompt.toLowerCase().replace(/never ?mind/g, '_'));
}
