import { remove } from '../base/files.ts';
import type { HostEvent, Reply } from '../hosts/host.ts';
import { cachePath, readCache, writeCache } from '../project/cache.ts';
import type { Project } from '../project/project.ts';

/** For a host that takes no context before a call. It waits in a file, which hooks/other-host.sh looks for after each call. */
export function deferContext(project: Project, { type, session }: Pick<HostEvent, 'type' | 'session'>, reply: Reply): Reply {
  const name = `deferred/${session.id}` as const;
  const all = (): string => [readCache<string>(project, name), reply.context].filter(Boolean).join('\n');
  if (type === 'tool-use' && reply.context) {
    if (reply.stop?.action !== 'deny') writeCache(project, name, all());
    return { ...reply, context: undefined };
  }
  // A call that the user has refused has no result.
  if (type !== 'tool-failure' && type !== 'prompt') return reply;
  const context = all();
  remove(cachePath(project, name));
  return { ...reply, context };
}
