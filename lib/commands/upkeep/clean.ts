import { Command, Option } from 'commander';
import type * as z from 'zod/mini';
import { localDate, parseWhen } from '../../base/dates.ts';
import { usageError } from '../../base/errors.ts';
import { count, timestamp } from '../../base/text.ts';
import { SIDE_REF } from '../../git/side-ref.ts';
import { CleanJson } from '../../memory/json/upkeep.ts';
import { cleanMemory } from '../../memory/upkeep.ts';
import type { Cleaning } from '../../upkeep/clean.ts';
import type { KeepReason, OldSession } from '../../upkeep/old-sessions.ts';
import { memoryHere } from '../context.ts';
import { dryRunOption, jsonOption, type Line, type OutputOptions, printResult } from '../print.ts';
import { table } from '../table.ts';

interface Options extends OutputOptions {
  olderThan: string;
  before?: string;
  force?: boolean;
  dryRun?: boolean;
}

const KEPT: Record<KeepReason, string> = {
  cited: 'an active lesson cites it',
  running: 'it is running, or has work queued ("clawlike sync" finishes that)',
  tracked: 'the branch tracks it ("git rm" removes it)',
  symlink: 'it is reached through a symlink',
  'only-copy': 'git does not have it (--force deletes it for good)',
};

export const command = (): Command =>
  new Command('clean')
    .summary('prune old session files and caches')
    .description(
      `Remove old session files and what was derived from them. They stay in git, and sync does not bring them back.
It keeps a session that an active lesson cites, that is running, that the branch tracks, or that git does not have.

  clawlike clean --dry-run
  clawlike clean --older-than 12w
  clawlike clean --before 2026-03-01`,
    )
    .addOption(new Option('--older-than <age>', 'such as 36h, 30d, 12w, 6mo or 1y').default('30d').conflicts('before'))
    .option('--before <date>', 'such as 2026-03-01 or "last month"')
    .option('--force', 'also delete sessions that git does not have')
    .addOption(dryRunOption())
    .addOption(jsonOption())
    .action(async (options: Options) => {
      const before = options.before === undefined ? timeAgo(options.olderThan) : parseWhen(unambiguous(options.before), 'start');
      const cleaning = await cleanMemory(memoryHere(), {
        before,
        force: options.force ?? false,
        dryRun: options.dryRun ?? false,
      });
      printResult(options, CleanJson, toJson(cleaning, before, !options.dryRun), () =>
        describe(cleaning, before, options.dryRun ?? false),
      );
    });

/** Elsewhere `6m` is six minutes. Here that guess would remove nearly everything. */
function timeAgo(typed: string): number {
  const age = typed.trim().replace(/^\d+$/, '$&d');
  return parseWhen(unambiguous(age), 'start');
}

function unambiguous(typed: string): string {
  const age = typed.trim().toLowerCase();
  if (/^[\d.]+ ?m$/.test(age)) throw usageError(`"${age}" could be minutes or months. Write ${age}in or ${age}o.`);
  return typed;
}

function toJson({ sessions, leftovers }: Cleaning, before: number, done: boolean): z.input<typeof CleanJson> {
  const json = ({ id, ended, bytes }: OldSession): { session: string; ended: string; bytes: number } => ({
    session: id,
    ended: timestamp(ended),
    bytes,
  });
  return {
    cleaned: done,
    before: timestamp(before),
    removed: sessions.filter(({ kept }) => !kept).map((session) => ({ ...json(session), inGit: session.held !== 'nowhere' })),
    kept: sessions.flatMap((session) => (session.kept ? { ...json(session), reason: session.kept } : [])),
    leftovers,
  };
}

function describe({ sessions, leftovers }: Cleaning, before: number, dryRun: boolean): Line[] {
  const removed = sessions.filter(({ kept }) => !kept);
  const heldBy = (...places: OldSession['held'][]): number => removed.filter(({ held }) => places.includes(held)).length;
  const [onRef, teammates, lost] = [heldBy('side-ref', 'uncommitted'), heldBy('teammate'), heldBy('nowhere')];
  const bytes = [...removed, ...leftovers].reduce((sum, file) => sum + file.bytes, 0);
  const what = `${count(removed.length, 'session')} from before ${localDate(before)} and ${count(leftovers.length, 'leftover')}`;
  const rows = sessions.map(({ id, ended, kept, held }) => [
    localDate(ended),
    id,
    kept ? `kept: ${KEPT[kept]}` : `${dryRun ? 'to remove' : 'removed'}${held === 'nowhere' ? ' for good' : ''}`,
  ]);
  return [
    ...table(rows),
    removed.length + leftovers.length === 0
      ? `There is nothing to remove from before ${localDate(before)}.`
      : `${dryRun ? 'Would remove' : 'Removed'} ${what} (${formatSize(bytes)}).`,
    onRef > 0 &&
      `Git keeps ${count(onRef, 'session')} on ${SIDE_REF}, and any shared copy. "clawlike purge SESSION" erases one there too.`,
    teammates > 0 && `Your teammates' branches keep ${count(teammates, 'session')} of theirs.`,
    lost > 0 && `Git has no current copy of ${count(lost, 'session')}.`,
  ];
}

function formatSize(bytes: number): string {
  return bytes < 1_000_000 ? `${Math.ceil(bytes / 1_000)} KB` : `${(bytes / 1_000_000).toFixed(1)} MB`;
}
