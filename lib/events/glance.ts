import { realPath } from '../base/files.ts';
import { statesRule } from '../learning/extract/cues.ts';
import { readCache, writeCache } from '../project/cache.ts';
import type { Project } from '../project/project.ts';
import type { TranscriptEvent, Transcripts } from '../recording/transcripts.ts';
import type { SessionRef } from '../sessions/session-ref.ts';
import { kindOfTool } from '../sessions/tool-use.ts';

/** What the transcript has gained since the last Stop, as far as that decides what this one has to do. */
export interface Glance {
  /** The user has plainly stated a rule, so that the classifier is worth waiting for. */
  hasCue: boolean;
  /** A text that names every file which the agent can have changed. Nothing if it may have changed others too. */
  named: string | undefined;
}

/** Braces, $'…' and a continued line can each hide a name. */
const HIDES_NAME = /\{[^{} ]*,[^{} ]*\}|\$'|\S\\\n/;

export function glanceAtTurn(project: Project, transcripts: Transcripts, session: SessionRef): Glance {
  const end = transcripts.revision(session)?.position;
  if (!end) return { hasCue: false, named: undefined };
  const last = readCache<number>(project, `glances/${session.id}`);
  const from = last !== undefined && last <= end ? last : undefined;
  const reader = transcripts.readLatest(session, from);
  const names: string[] = [];
  let [hasCue, isWhole] = [false, false];
  for (const event of reader.events((text) => text)) {
    hasCue ||= event.type === 'prompt' && !event.scripted && statesRule(event.text);
    // Without its prompt, the turn began before what is read here.
    isWhole ||= event.type === 'prompt' && !event.midTurn;
    if (event.type === 'call') names.push(...namesIn(event));
  }
  // What has come meanwhile is the next turn's.
  writeCache(project, `glances/${session.id}`, Math.min(reader.position(), end));
  const text = names.join('\n');
  const isPlain = isWhole && !HIDES_NAME.test(text) && !transcripts.subagents?.(session).length;
  return {
    hasCue,
    named: isPlain
      ? text
          .replace(/[\\"']/g, '')
          .normalize()
          .toLowerCase()
      : undefined,
  };
}

function namesIn({ tool, subject, paths = [subject], cwd = '' }: TranscriptEvent & { type: 'call' }): string[] {
  const kind = kindOfTool(tool);
  return kind === 'shell' ? [cwd, subject] : kind === 'edit' ? [cwd, ...paths, ...paths.map(realPath)] : [];
}
