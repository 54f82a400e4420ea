import type { Delivery } from '../envelope/delivery.ts';
import type { PastTranscript, Transcripts } from '../recording/transcripts.ts';
import type { HostId, SessionRef } from '../sessions/session-ref.ts';
import { HOST_IDS } from '../sessions/session-ref.ts';
import type { Workspace } from '../worker/workspace.ts';
import { claudeHost } from './claude/adapter.ts';
import type { Host } from './host.ts';

type Others = typeof import('./other-hosts.ts').OTHER_HOSTS;

/** Claude Code's hooks never load the other adapters. */
export function hostOf(id: HostId): Host {
  return id === 'claude' ? claudeHost : (require('./other-hosts.ts').OTHER_HOSTS as Others)[id];
}

/** The host of hooks/hooks.json, and of a command that names none. */
export const DEFAULT_HOST = 'claude' satisfies HostId;

const transcriptsOf = ({ host }: Pick<SessionRef, 'host'>): Transcripts => hostOf(host).transcripts;
const allTranscripts = (): Transcripts[] => HOST_IDS.map((host) => transcriptsOf({ host }));

/** Every host's transcripts as one, since a repository's queue holds the sessions of all. */
const transcripts: Transcripts = {
  list: (since, folders) => allTranscripts().flatMap((own) => own.list(since, folders)),
  // Claude Code's reader takes any file, so it is asked last.
  describe: (path) =>
    allTranscripts().reduceRight<PastTranscript | undefined>((found, own) => found ?? own.describe(path), undefined),
  revision: (session) => transcriptsOf(session).revision(session),
  read: (session, cursor) => transcriptsOf(session).read(session, cursor),
  readLatest: (session, position) => transcriptsOf(session).readLatest(session, position),
  subagents: (session) => transcriptsOf(session).subagents?.(session) ?? [],
  contextUse: (session) => transcriptsOf(session).contextUse(session),
};

/** The hosts' side of a workspace, with the envelope as one of them carries it. */
export function hostAccess(id: HostId = DEFAULT_HOST): Omit<Workspace, 'project'> {
  const host = hostOf(id);
  const encode: Delivery['encode'] = (audience, context) => host.encode({ type: `${audience}-start` }, { context }).trimEnd();
  const writtenLines: Workspace['writtenLines'] = (project, agent) =>
    (require('./instruction-lines.ts') as typeof import('./instruction-lines.ts')).readWrittenLines(project, agent);
  return { transcripts, writtenLines, delivery: { ...host.abilities.capacity, ...(id === DEFAULT_HOST && { encode }) } };
}
