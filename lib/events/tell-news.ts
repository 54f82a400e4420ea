import { hasNews } from '../lessons/news.ts';
import { takeNotices } from '../project/notices.ts';
import type { EventContext } from './handle.ts';
import { rareWork } from './load-rare-work.ts';

/** The lines for the user: what git has changed in the lessons, and the notices that wait. */
export async function tellNews({ project, abilities, attempt }: EventContext): Promise<string[]> {
  if (!abilities.showsNotices) return [];
  const arrivals = await attempt(async () => {
    if (!hasNews(project)) return [];
    const { announceArrivals, catchUpJournal } = rareWork();
    await attempt(() => catchUpJournal(project));
    return announceArrivals(project);
  });
  return [arrivals ?? [], (await attempt(() => takeNotices(project))) ?? []].flat();
}
