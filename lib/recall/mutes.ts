import { unlinkSync } from 'node:fs';
import { codeOf } from '../base/errors.ts';
import { listFolder, readState, remove, writeState } from '../base/files.ts';
import { fingerprint } from '../base/text.ts';
import type { Project } from '../project/project.ts';
import { storePath } from '../project/store.ts';
import { shortSessionId } from '../sessions/session-ref.ts';

// A file for each mute, so that hooks need no lock: of several racing calls, one alone can delete it.

export const SPANS = ['once', 'session', 'timed', 'indefinite'] as const;
export type Span = (typeof SPANS)[number];

export interface Mute {
  lesson: string;
  span: Span;
  /** When a timed one ends, as an ISO time. */
  until?: string;
  /** It holds in this session alone, and ends with it. */
  session?: string;
  /**
   * In `clawlike mute ID --for once && go test` the hook lets the call through before the mute is made. It leaves this
   * record, which mutes nothing, so that the command makes no mute for a second call.
   */
  spent?: true;
}

export const mutesFolder = (project: Project): string => storePath(project, 'mutes');

const fileOf = (project: Project, { lesson, session = '', spent }: Mute): string =>
  storePath(project, 'mutes', `${fingerprint(`${lesson}\n${session}`)}${spent ? '-spent' : ''}.json`);

/** Every record, those that have ended or are spent included. */
export function readMuteRecords(project: Project): Mute[] {
  const folder = mutesFolder(project);
  return listFolder(folder, '.json')
    .flatMap((name) => readState<Mute>(`${folder}/${name}`) ?? [])
    .filter(({ lesson, span }) => typeof lesson === 'string' && SPANS.includes(span));
}

export const isInForce = ({ spent, span, until = '' }: Mute): boolean =>
  !spent && (span !== 'timed' || Date.now() < Date.parse(until));

/** The mutes in force, in whichever session. */
export const listMutes = (project: Project): Mute[] => readMuteRecords(project).filter(isInForce);

/** By lesson, the mute that holds in a session, or outside any. Of two, the one that lasts longer. */
export function mutesIn(project: Project, session: string | undefined): Map<string, Mute> {
  const mutes = listMutes(project)
    .filter((mute) => mute.session === undefined || mute.session === session)
    .sort((a, b) => SPANS.indexOf(a.span) - SPANS.indexOf(b.span));
  return new Map(mutes.map((mute) => [mute.lesson, mute]));
}

export function writeMute(project: Project, mute: Mute): void {
  writeState(fileOf(project, mute), mute);
}

export function removeMutes(project: Project, goes: (mute: Mute) => boolean): void {
  for (const mute of readMuteRecords(project).filter(goes)) remove(fileOf(project, mute));
}

/** Uses all of these up and returns nothing, or uses none and returns the one that another call has had first. */
export function useUp(project: Project, mutes: Mute[]): Mute | undefined {
  // In one order, so that two calls cannot take one each.
  const ordered = mutes.toSorted((a, b) => (a.lesson < b.lesson ? -1 : 1));
  for (const [index, mute] of ordered.entries()) {
    try {
      unlinkSync(fileOf(project, mute));
    } catch (error) {
      if (codeOf(error) !== 'ENOENT') throw error;
      for (const taken of ordered.slice(0, index)) writeMute(project, taken);
      return mute;
    }
  }
  return undefined;
}

/** A spent record that is still there belongs to a call that the user declined. */
export function dropSpent(project: Project, session: string): void {
  removeMutes(project, (mute) => mute.spent === true && mute.session === session);
}

/** Completes "muted …". */
export function describeMute({ span, until, session }: Omit<Mute, 'lesson'>): string {
  const where = session && `session ${shortSessionId(session)}`;
  if (span === 'once') return `for one call${where ? ` in ${where}` : ''}`;
  return span === 'session' ? `for ${where}` : `until ${until ?? 'it is unmuted'}`;
}

/** How often each lesson has been muted in this clone. */
export function readMuteCounts(project: Project): Map<string, number> {
  const stored = readState(storePath(project, 'mute-counts.json'));
  const isCount = (entry: unknown): entry is [string, number] => Array.isArray(entry) && Number.isInteger(entry[1]);
  return new Map(Array.isArray(stored) ? stored.filter(isCount) : []);
}

/** A guard that has been muted so often is offered for narrowing. */
export const OFTEN_MUTED = 3;

/** No id has a slash, so this stands beside a lesson's count for what that was when somebody last decided on the lesson. */
const settledKey = (id: string): string => `${id}/settled`;

export function mutesSinceDecision(project: Project): (id: string) => number {
  const counts = readMuteCounts(project);
  return (id) => (counts.get(id) ?? 0) - (counts.get(settledKey(id)) ?? 0);
}

export function settleMutes(project: Project, id: string): void {
  const counts = readMuteCounts(project);
  const total = counts.get(id);
  if (total) writeState(storePath(project, 'mute-counts.json'), [...counts.set(settledKey(id), total)]);
}
