import type { Project } from '../project/project.ts';
import type { Settings } from '../project/settings-schema.ts';
import { loadIndex } from '../recall/load-index.ts';
import { loadEnvelope } from './load-envelope.ts';
import { noteOpening } from './opening.ts';
import { recapFor } from './recap-part.ts';

/** Rebuilds what the hooks read, after a change to the memory, so that no hook has to. */
export async function refreshCaches(project: Project, settings: Settings): Promise<void> {
  loadIndex(project, 'full');
  const envelope = await loadEnvelope(project, settings, 'session', Number.POSITIVE_INFINITY);
  noteOpening(project, envelope, recapFor(project, settings));
}
