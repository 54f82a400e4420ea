import type * as z from 'zod/mini';
import { clip, count, oneLine } from '../../base/text.ts';
import { isGuard, type LessonContent, lessonLine, SCOPES } from '../../lessons/lesson.ts';
import type { ImportedSourceJson, ImportJson } from '../../memory/json/transfer.ts';
import { displayPath } from '../../project/display-path.ts';
import type { Project } from '../../project/project.ts';
import type { Restoration, RestorePlan } from '../../transfer/backup/restore.ts';
import type { Copy } from '../../transfer/import/copies.ts';
import { type JudgedSource, MAX_WAITING_AFTER_IMPORT, type Outcome } from '../../transfer/import/judge.ts';
import type { Line } from '../print.ts';
import { table } from '../table.ts';

export interface Report {
  json: z.input<typeof ImportJson>;
  details: string[];
  summary: string[];
  /** There is something to write. */
  changes: boolean;
  /** A source could not be read. */
  failed: boolean;
}

const LINE = 110;
const present = (lines: Line[]): string[] => lines.filter((line) => typeof line === 'string');

export function sourcesReport(project: Project, sources: JudgedSource[], done: boolean): Report {
  const total = (wanted: Outcome['outcome']): number =>
    sources.flatMap(({ outcomes }) => outcomes).filter(({ outcome }) => outcome === wanted).length;
  const written = sources.flatMap(({ copy }) => (copy?.markdown ? copy : []));
  const tokens = written.reduce((sum, copy) => sum + (copy.isContext ? copy.tokens : 0), 0);
  const [candidates, deferred] = [total('candidate'), total('deferred')];
  const changes = candidates + written.length > 0;
  const nothing =
    sources.length > 0 ? 'There is nothing new to import.' : 'Found nothing to import. Name a rule file, or a folder of them.';
  return {
    json: { imported: done, sources: sources.map((source) => sourceJson(project, source)) },
    details: sources.flatMap((source) => describeSource(project, source)),
    summary: present([
      changes
        ? `${done ? 'Made' : 'Would make'} ${count(candidates, 'candidate')} and ${count(written.length, 'file')}.`
        : nothing,
      tokens > 0 && `The context files add about ${count(tokens, 'token')} to every session; trim what the agent does not need.`,
      written.length > 0 && 'The files are left for you to read and commit. Everyone with the repository can read them then.',
      deferred > 0 &&
        `${count(deferred, 'statement')} must wait, as an import stops at ${MAX_WAITING_AFTER_IMPORT} waiting candidates. Settle some, then import again.`,
      done && candidates > 0 && 'Settle the candidates with "clawlike review", or accept and reject.',
    ]),
    changes,
    failed: sources.some(({ fault }) => fault !== undefined),
  };
}

function sourceJson(
  project: Project,
  { path, format, fault, copy, outcomes, notes }: JudgedSource,
): z.input<typeof ImportedSourceJson> {
  return {
    path: displayPath(project, path),
    format: format ?? null,
    fault: fault ?? null,
    file: copy ? { path: displayPath(project, copy.path), outcome: copy.outcome, tokens: copy.tokens } : null,
    lessons: outcomes.map((one) => {
      const { text, kind, target = null, paths, commands, content, action } = one.lesson;
      const id = one.outcome === 'candidate' ? one.id : null;
      return { outcome: one.outcome, id, text, kind, target, paths, commands, content, action, reason: reasonOf(one) ?? null };
    }),
    notes,
  };
}

function describeSource(project: Project, { path, format, fault, copy, outcomes, notes }: JudgedSource): string[] {
  const having = (wanted: Outcome['outcome']): Outcome[] => outcomes.filter(({ outcome }) => outcome === wanted);
  const paths = having('candidate')[0]?.lesson.paths ?? [];
  const listed = (one: Outcome): string[] => {
    const reason = reasonOf(one);
    return [one.outcome, `${lessonLine(one.lesson, reason ? LINE / 2 : LINE)}${reason ? ` (${reason})` : ''}`];
  };
  const rows = [
    fault === undefined ? [] : [['not read', fault]],
    copy ? [[copy.isContext ? 'context' : 'copy', describeCopy(project, copy)]] : [],
    having('candidate').map(listed),
    paths.length > 0 ? [['paths', clip(paths.join(', '), LINE)]] : [],
    format === 'hookify' ? having('candidate').flatMap(({ lesson }) => triggerRows(lesson)) : [],
    having('refused').map(listed),
    having('known').length > 0 ? [['known', `${count(having('known').length, 'statement')} that the memory has already`]] : [],
    having('deferred').length > 0 ? [['deferred', `${count(having('deferred').length, 'statement')} for a later import`]] : [],
    notes.map((note) => ['note', note]),
  ].flat();
  const padded = rows.map(([label = '', text = '']) => [label.padEnd('candidate'.length), text]);
  return [`${oneLine(displayPath(project, path))}${format ? ` (${format})` : ''}`, ...table(padded, '  ')];
}

function triggerRows(lesson: LessonContent): string[][] {
  const lists = (['commands', 'tools', 'content', 'unless', 'keywords'] as const).filter((name) => lesson[name].length > 0);
  return [
    ...lists.map((name) => [name, clip(lesson[name].join(', '), LINE)]),
    ...(isGuard(lesson) ? [['action', lesson.action]] : []),
  ];
}

function reasonOf(one: Outcome): string | undefined {
  if (one.outcome === 'refused') return one.reason;
  if (one.outcome === 'known') return `known as ${one.as}`;
  return one.outcome === 'candidate' && one.lesson.supersedes.length > 0
    ? `contradicts ${one.lesson.supersedes.join(', ')}`
    : undefined;
}

function describeCopy(project: Project, { path, outcome, tokens }: Copy): string {
  const states: Record<Copy['outcome'], string> = {
    new: `about ${count(tokens, 'token')}`,
    updated: `updated, about ${count(tokens, 'token')}`,
    same: 'imported already',
    kept: 'kept as it is, since both it and the source were edited; delete it to import afresh',
  };
  return `${displayPath(project, path)}: ${states[outcome]}`;
}

export function restoreReport({ files, ratings, inJournal }: RestorePlan, done: boolean): Report {
  const fresh = files.filter(({ outcome }) => outcome === 'new');
  const amount = (test: (file: Restoration) => boolean): number => fresh.filter(test).length;
  const scopes = SCOPES.map((scope) => `${amount((file) => file.scope === scope)} ${scope}`).join(', ');
  const ofType = (...types: Restoration['type'][]): number => amount(({ type }) => types.includes(type));
  const restored = [
    `${count(ofType('lesson'), 'lesson')} (${scopes})`,
    count(ofType('context', 'imported'), 'context file'),
    count(ofType('session'), 'session'),
    count(ratings.length, 'rating'),
  ];
  const same = files.filter(({ outcome }) => outcome === 'same').length;
  const changes = fresh.length + ratings.length > 0;
  const rows = files.flatMap(({ type, name, scope, stops, outcome, reason }) => {
    if (outcome === 'kept') return [['skipped', `${type} ${name}: ${reason}`]];
    if (outcome === 'same' || !(stops || scope === 'global')) return [];
    return [
      [
        stops ? 'guard' : 'global',
        `${name} ${present([stops && 'can stop tool calls', scope === 'global' && 'applies in every repository']).join(' and ')}`,
      ],
    ];
  });
  return {
    json: { imported: done, files, ratings: ratings.length },
    details: table(rows),
    summary: present([
      changes ? `${done ? 'Restored' : 'Would restore'} ${restored.join(', ')}.` : 'There is nothing to restore.',
      same > 0 && `Here already: ${count(same, 'file')}.`,
      ofType('context') > 0 && 'The context files are left for you to commit.',
      amount(({ scope }) => scope === 'team') > 0 &&
        `The team's lessons ${inJournal ? 'wait for "clawlike publish"' : 'are left for you to commit'}.`,
    ]),
    changes,
    failed: false,
  };
}
