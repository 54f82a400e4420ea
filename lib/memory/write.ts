import { refreshCaches } from '../envelope/refresh-caches.ts';
import { leaveNotice } from '../project/notices.ts';
import { keepExportsCurrent } from './auto-export.ts';
import type { Memory } from './open.ts';

/** One change to the memory. */
export interface Write<Result> {
  /** Makes the change, under the locks that it needs, and records it in git. */
  apply(): Promise<Result>;
  changed(result: Result): boolean;
  /** What the user is told if an agent did it. Nothing only where the change tells of itself. */
  notice(result: Result): string | undefined;
}

/** Every change passes here, so that no front end can leave the hooks' caches behind, or an agent's act untold. */
export async function write<Result>(memory: Memory, { apply, changed, notice }: Write<Result>): Promise<Result> {
  const { project, settings, delivery } = memory;
  const result = await apply();
  // Even with no change here, as a pull or a hook may have made one since.
  await keepExportsCurrent(memory);
  if (!changed(result)) return result;
  await refreshCaches(project, settings, delivery);
  tellIfAgent(memory, notice(result));
  return result;
}

/** For a change that no cache rests on, or that the caches notice themselves. */
export function tellIfAgent({ project, actor }: Memory, text: string | undefined): void {
  if (text && actor.by === 'agent') leaveNotice(project, text);
}
