import type { Capacity } from '../envelope/delivery.ts';
import type { Transcripts } from '../recording/transcripts.ts';
import type { SessionRef } from '../sessions/session-ref.ts';
import type { ToolUse } from '../sessions/tool-use.ts';

// The seam between clawlike and the agents that it serves. Only hosts/<name>/ knows a host's payloads, tool names, variables,
// limits, transcripts and set-up.

export type Environment = Record<string, string | undefined>;

/**
 * Who is there, which decides how much an event does before it returns. `headless`: a script reads the output.
 * `cloud`: the machine is thrown away with all that is not pushed. `unknown`: the client does not say.
 */
export type Attendance = 'attended' | 'headless' | 'cloud' | 'unknown';

/** What each event adds to `Circumstances`. */
export interface EventFacts {
  /** A `resumed` context keeps what it held. A `continued` one, after a compaction or a fork, has the talk and no memory. */
  'session-start': { start: 'new' | 'resumed' | 'continued' };
  'subagent-start': object;
  /** Only what a person typed, so `''` for a machine's prompt. */
  prompt: { text: string };
  /** One patch gives several uses. `call` is its id in the transcript. */
  'tool-use': { uses: ToolUse[]; call?: string };
  /** The person is being asked whether a call may run. */
  permission: object;
  /** Where a host defers context, this also follows a call that has not failed, and `error` is then empty. */
  'tool-failure': { tool: string; error: string };
  /** `continued`: this turn was itself asked for by a hook. */
  'turn-end': { reply?: string; continued: boolean };
  'session-end': object;
}

export type EventType = keyof EventFacts;

export interface Circumstances {
  session: SessionRef;
  attendance: Attendance;
  cwd?: string;
  /** The folder in which the session started. */
  sessionFolder?: string;
  /** The host's process, or `NO_PROCESS`. */
  pid?: number;
  /** The subagent that acts, if one does. */
  agent?: string;
  /** When it happened, where the host writes its transcript in batches. One that has changed since holds all that came before. */
  time?: number;
  /** The size of the context window, in tokens. */
  window?: number;
  /**
   * At a prompt or a call, where the host has a context that no `session-start` has filled: after a compaction, for one.
   * The envelope is given once for each `name`.
   */
  bareContext?: { name: string; start: EventFacts['session-start']['start'] };
}

export type HostEvent<Type extends EventType = EventType> = { [T in Type]: { type: T } & Circumstances & EventFacts[T] }[Type];

export interface Reply {
  /** For the model. */
  context?: string;
  /** For the user. */
  notices?: string[];
  /** Gives the agent another turn. */
  continueWith?: string;
  /** `lessons` are the ids of the guards that ask. */
  stop?: { action: 'deny' | 'ask'; reason: string; lessons?: string[] };
}

export interface Abilities {
  /** It can put a tool call to the user. */
  asks: boolean;
  /** It would wait for an answer even with nobody there. */
  waitsForAnswer?: boolean;
  /** It takes no context before a call, only with the result. */
  defersContext?: boolean;
  /** Its transcript cannot be relied on, during a turn, for what has been run and read. */
  hidesProgress?: boolean;
  continuesTurns: boolean;
  /** When a candidate is put to the agent. At `turn-end` that takes another turn. */
  raisesAt: 'turn-end' | 'prompt' | 'never';
  showsNotices: boolean;
  /** It puts `clawlike` on its agent's PATH. */
  lendsCommand: boolean;
  capacity: Capacity;
}

/** What a command can tell from its environment. */
export interface Caller {
  /** This host's agent runs it. */
  isAgent: boolean;
  session?: SessionRef;
  inCloud: boolean;
  /** If the command may be in the host's sandbox, what to do about a write that is refused. */
  sandboxAdvice?: string;
}

/** What a hook needs of a host. */
export interface Host {
  abilities: Abilities;
  caller(env: Environment): Caller;
  /** Nothing if the payload is not this host's for that event, or there is nothing in it to act on. */
  decode<Type extends EventType>(type: Type, payload: unknown, env: Environment): HostEvent<Type> | undefined;
  /** Keeps what the host's transcript will lack of an event. */
  supplement?(event: { type: EventType; session: SessionRef }, payload: unknown): void;
  /** What the hook prints, for a reply that has been fitted to the abilities. It always exits 0: some hosts deny on a failure. */
  encode(event: { type: EventType; session?: SessionRef }, reply: Reply): string;
  transcripts: Transcripts;
}
