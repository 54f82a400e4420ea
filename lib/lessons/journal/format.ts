import { failure } from '../../base/errors.ts';
import { isRecord, parseJson } from '../../base/json.ts';
import { unique } from '../../base/text.ts';
import { JOURNAL_REF } from '../../git/side-ref.ts';

// The journal is a ref with a commit for each decision. Its tree holds the decided lessons at their own paths, and beside them
// this file, which says what has become of each.

export const LEDGER_FILE = 'decisions.json';
const JOURNAL_FORMAT = 1;
const MAX_REMEMBERED = 50;

/** A lesson's file as a blob id, or `NONE` for no file. */
export type Version = string;
export const NONE = '-';
/** The state of a checkout in which a file that HEAD has was removed. */
export const removalOf = (committed: Version): Version => NONE + committed;

/** The latest decision about one lesson. */
export interface Entry {
  version: Version;
  at: string;
  /** Of this decision and of the earlier ones, the latest first. */
  keys: string[];
  /** The versions that it has had or replaced. A checkout that holds one is out of date, and not edited by hand. */
  known: Version[];
  /** What the default branch had when it was decided. */
  base: Version;
  /** It was also committed on a branch of the user's, and may arrive from there. */
  onBranch?: true;
  /** There it only undoes that branch's own change, so a merge brings its key and leaves the lesson alone. */
  cancelsOut?: true;
  sent?: Sent;
  /** The default branch has the last word again. */
  closed?: true;
  /** What the team took in its place. */
  overruledBy?: Version;
}

/** A decision on the branch that `publish` made. */
export interface Sent {
  /** Which run of `publish` put it there. */
  round: number;
  /** What a reviewer has made of it. */
  reviewed?: Version;
}

export interface Publication {
  branch: string;
  /** Where `publish` left it. */
  commit: string;
  /** The commits at which it has held nothing but what `publish` wrote. */
  own: string[];
  /** The lessons that have been put on it. */
  paths: string[];
  round: number;
  /** The last round that is known to have reached the remote. */
  pushed: number;
}

export interface Ledger {
  format: number;
  /** By path from the top. An entry is never removed, since an old branch can hold an old version for ever. */
  entries: Record<string, Entry>;
  /** The default branch's commit up to which the entries are true. */
  tip?: string;
  /** The second from which the user's own commits have not all been looked at, and those of them that have. */
  since?: number;
  seen: string[];
  publication?: Publication;
}

export function parseLedger(bytes: Buffer | undefined): Ledger {
  if (!bytes) return { format: JOURNAL_FORMAT, entries: {}, seen: [] };
  const ledger = parseJson(bytes.toString('utf8'));
  if (isRecord(ledger) && isRecord(ledger.entries) && Array.isArray(ledger.seen)) return ledger as unknown as Ledger;
  throw failure(
    `${JOURNAL_REF} ends in a commit that is not clawlike's. Take it off: git update-ref ${JOURNAL_REF} ${JOURNAL_REF}~`,
  );
}

export function assertWritable({ format }: Ledger): void {
  if (format > JOURNAL_FORMAT)
    throw failure(`${JOURNAL_REF} was written by a newer clawlike, and is left as it is. Update clawlike.`, 'refused');
}

export interface Decided {
  version: Version;
  key: string;
  at: string;
  /** Versions that it takes the place of, and other spellings of its own. */
  replaces: Version[];
}

/** The entry after one more decision. `onDefault` is what the default branch has now. */
export function withDecision(earlier: Entry | undefined, { version, key, at, replaces }: Decided, onDefault: Version): Entry {
  const base = earlier && !earlier.closed ? earlier.base : onDefault;
  return {
    version,
    at,
    keys: unique([key, ...(earlier?.keys ?? [])]).slice(0, MAX_REMEMBERED),
    known: unique([version, ...replaces, ...(earlier?.known ?? [])]).slice(0, 2 * MAX_REMEMBERED),
    base,
  };
}

/** Somebody else has changed the lesson on the default branch since this was decided. */
export const isInConflict = ({ closed, base, known }: Entry, onDefault: Version): boolean =>
  !closed && onDefault !== base && !known.includes(onDefault);

/** `publish` has put it on its branch, and that has reached the remote. */
export function isInReview({ entries, publication }: Ledger, path: string): boolean {
  const round = entries[path]?.sent?.round;
  return round !== undefined && round <= (publication?.pushed ?? 0);
}

/** The line by which the journal knows a decision again in a commit. It survives a rebase, and most squashes. */
const keyLine = (key: string): string => `Decision ${key} ${KEY_WORDS}.`;
export const KEY_WORDS = 'of the journal';
export const KEY_LINE = /\bDecision ([\da-f]{8}) of the journal/g;
export const keysIn = (message: string): string[] => Array.from(message.matchAll(KEY_LINE), ([, key = '']) => key);

/** Puts that line above the trailers. */
export function withKey(message: string, key: string): string {
  const [, text = message.trimEnd(), trailers = ''] = /^(.*)(\n\n(?:[\w-]+: [^\n]*\n?)+)$/s.exec(message.trimEnd()) ?? [];
  return `${text}\n\n${keyLine(key)}${trailers}\n`;
}

export const newKey = (): string => Math.random().toString(16).slice(2, 10).padEnd(8, '0');
