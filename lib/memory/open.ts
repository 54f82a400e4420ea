import { failure, messageOf } from '../base/errors.ts';
import { findProject } from '../context/find-project.ts';
import type { Caller } from '../hosts/host.ts';
import { hostAccess, hostOf } from '../hosts/registry.ts';
import type { Project } from '../project/project.ts';
import { loadSettings } from '../project/settings.ts';
import type { Settings } from '../project/settings-schema.ts';
import { listOpen } from '../recording/open-sessions.ts';
import type { HostId, SessionRef } from '../sessions/session-ref.ts';
import { HOST_IDS } from '../sessions/session-ref.ts';
import type { Workspace } from '../worker/workspace.ts';

/** Who is using the memory, and through what. */
export interface Actor {
  by: 'user' | 'agent';
  through: 'command' | 'console' | 'mcp';
  /** The session in which it happens, if it happens in one. */
  session?: SessionRef;
  /** The agent's client, which may be known where its session is not. */
  host?: HostId;
}

/** A project's memory, as one actor has opened it. Every function of the service takes one. */
export interface Memory extends Workspace {
  settings: Settings;
  actor: Actor;
  /** What the actor's relative paths start from. */
  cwd: string;
}

const callers = (): Caller[] => HOST_IDS.map((id) => hostOf(id).caller(process.env));

/** Whoever has started this process: an agent through its shell, or else the user. */
export function actorHere(through: Actor['through']): Actor {
  const all = callers();
  return {
    by: all.some(({ isAgent }) => isAgent) ? 'agent' : 'user',
    through,
    session: all.find(({ session }) => session)?.session,
    host: HOST_IDS[all.findIndex(({ isAgent }) => isAgent)],
  };
}

/** What an agent is told if its host's sandbox may be why a write failed. */
export function sandboxAdvice(error: unknown): string | undefined {
  const isRefusal = /\b(?:EROFS|EPERM|EACCES)\b|read-only|not permitted|cannot be written/i.test(messageOf(error));
  return isRefusal ? callers().find((caller) => caller.sandboxAdvice)?.sandboxAdvice : undefined;
}

export function findMemory(cwd: string, actor: Actor): Memory | undefined {
  const project = findProject(cwd, { thorough: true });
  return project && memoryOf(project, cwd, actor);
}

export function openMemory(cwd: string, actor: Actor): Memory {
  const memory = findMemory(cwd, actor);
  if (!memory) throw failure(`There is no memory in ${cwd} or above it. Run "clawlike init" in your project.`, 'no-memory');
  return memory;
}

/**
 * For the agent of the MCP client whose process is `pid`. A server's environment may name a session that has since been cleared,
 * so its session is the one that hooks have seen this process open, if there is just one.
 */
export function openForClient(cwd: string, { pid, name }: { pid: number; name: string }): Memory {
  const host = HOST_IDS.find((id) => name.toLowerCase().includes(id));
  const memory = openMemory(cwd, { by: 'agent', through: 'mcp', host });
  const [only, other] = listOpen(memory.project).filter((open) => open.pid === pid);
  return { ...memory, actor: { ...memory.actor, session: other ? undefined : only?.session } };
}

export function memoryOf(found: Project, cwd: string, actor: Actor): Memory {
  const project = { ...found, inCloud: callers().some(({ inCloud }) => inCloud) };
  return { ...hostAccess(), project, settings: loadSettings(project), actor, cwd };
}
