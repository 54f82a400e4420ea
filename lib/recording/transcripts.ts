import type { RanOn } from '../model/provider.ts';
import type { SessionRef } from '../sessions/session-ref.ts';
import type { Relayed } from '../sessions/turn-body.ts';

/** A conversation, free of any one host's format. Only the text of a prompt has been through `clean`. */
export type TranscriptEvent = { at: string } & ( // `scripted`: a program gave the prompt, with no person at the keyboard.
  | { type: 'prompt'; text: string; message?: string; midTurn?: boolean; scripted?: boolean }
  | { type: 'reply'; text: string }
  | ({ type: 'call'; id: string; tool: string; subject: string } & CallDetails)
  | { type: 'result'; id: string; outcome: 'ok' | 'failed' | 'rejected'; text: string }
  | { type: 'gap' }
  | ({ type: 'relayed' } & Relayed)
  // The user went back: the prompt that had this `message`, and all since, is abandoned.
  | { type: 'rewind'; message: string }
);

/** What guards need of an earlier call, beyond its subject. */
export interface CallDetails {
  cwd?: string;
  /** The host gives each call its folder anew, so no earlier `cd` tells of it. */
  ownFolder?: boolean;
  /** Its result says only that it was started. */
  background?: boolean;
  /** Every file that it changes, where a patch changes several. */
  paths?: string[];
}

export interface Revision {
  /** How far the transcript reaches, in the host's own measure. It grows with the conversation. */
  position: number;
  changed: number;
}

export interface PastTranscript extends SessionRef {
  /** The folder in which the session started, where the host says. */
  cwd: string | undefined;
  changed: number;
}

export interface TranscriptReader {
  /** It goes on from the cursor that it was given. Otherwise it starts at the beginning. */
  isResumed: boolean;
  /** Passes over all up to a position, and over the prompts that were still queued there. */
  skipTo(position: number): void;
  events(clean: (text: string) => string): Iterable<TranscriptEvent>;
  /** How far the events have been read, as in `Revision`. */
  position(): number;
  /** Prompts that were typed and have not reached the agent. */
  queued(): { at: string; text: string }[];
  branch(): string | undefined;
  /** What served it last, for a client that can use more than one vendor. That decides which model may read it. */
  ranOn?(): Partial<RanOn> | undefined;
  /** What it takes to go on from here. It survives JSON. */
  cursor(): unknown;
}

/** A host's own records of its sessions. A transcript need not be a file, nor only grow. */
export interface Transcripts {
  /** Those changed since a time that may have started in one of `folders` or below it; without `folders`, all. */
  list(since: number, folders?: string[]): PastTranscript[];
  /** The one in a file that somebody named, if the file is of this host's. */
  describe(path: string): PastTranscript | undefined;
  /** Nothing if there is no such transcript. */
  revision(session: SessionRef): Revision | undefined;
  read(session: SessionRef, cursor?: unknown): TranscriptReader;
  /** What came after a position or, if that is not known, the last few turns. */
  readLatest(session: SessionRef, position: number | undefined): TranscriptReader;
  /** The transcripts of a session's subagents, where the host keeps those apart. */
  subagents?(session: SessionRef): SessionRef[];
  /** The tokens in the context at the last reply, and the window's size for when no event has said it. */
  contextUse(session: SessionRef): { tokens: number; window: number };
}
