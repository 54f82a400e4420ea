import type { Project } from '../project/project.ts';
import type { Settings } from '../project/settings-schema.ts';
import { loadIndex } from '../recall/load-index.ts';
import type { Delivery } from './delivery.ts';
import { loadEnvelope } from './load-envelope.ts';

/** Rebuilds what the hooks read, after a change to the memory, so that no hook has to. */
export async function refreshCaches(project: Project, settings: Settings, delivery: Delivery): Promise<void> {
  loadIndex(project, 'full');
  await loadEnvelope(project, settings, delivery, 'session', { timeMs: Number.POSITIVE_INFINITY });
}
