import type { Project } from '../base/project.ts';
import type { Settings } from '../base/settings-schema.ts';
import { loadIndex } from '../lessons/load-index.ts';
import { loadEnvelope } from './load-envelope.ts';

/** Rebuilds what the hooks read, after a change to the memory, so that no hook has to. */
export async function prepareForHooks(project: Project, settings: Settings): Promise<void> {
  loadIndex(project, 'full');
  await loadEnvelope(project, settings, 'session', Number.POSITIVE_INFINITY);
}
