import { mayHaveArrivals } from '../lessons/arrivals.ts';
import { watch } from '../project/late.ts';
import { hasNotices, noticesFolder } from '../project/notices.ts';
import type { Project } from '../project/project.ts';
import { notePart } from './cached-parts.ts';
import type { LoadedEnvelope } from './load-envelope.ts';
import type { Recap } from './recap-part.ts';

/** What a session's first slot gives the model. */
export function openingText(envelope: LoadedEnvelope | undefined, recap: Recap | undefined): string {
  return [envelope?.parts[0], recap?.text].filter(Boolean).join('\n');
}

/** Leaves that text for bash to give the next new session, unless there is something to tell the user then. */
export function noteOpening(project: Project, envelope: LoadedEnvelope, recap: Recap): void {
  const { sources } = envelope.basis;
  const isQuiet = !hasNotices(project) && !mayHaveArrivals(project);
  const all = sources && isQuiet ? [...sources, ...watch([...recap.sources, noticesFolder(project)])] : undefined;
  notePart(project, 'session', 1, openingText(envelope, recap), { ...envelope.basis, sources: all });
}
