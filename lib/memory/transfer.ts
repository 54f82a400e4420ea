import { resolve } from 'node:path';
import { usageError } from '../base/errors.ts';
import { clip, count, unique } from '../base/text.ts';
import { DEFAULT_HOST } from '../hosts/registry.ts';
import { SETUPS } from '../hosts/setups.ts';
import { loadKnowledge } from '../learning/submit.ts';
import { displayPath } from '../project/display-path.ts';
import { backupText } from '../transfer/backup/make.ts';
import { isJsonFile, readBackup } from '../transfer/backup/read.ts';
import type { RestorePlan } from '../transfer/backup/restore.ts';
import { applyRestore, planRestore } from '../transfer/backup/restore.ts';
import type { Export } from '../transfer/export/plan.ts';
import { applyExport, planExports } from '../transfer/export/plan.ts';
import type { JudgedSource } from '../transfer/import/judge.ts';
import { applyImport, judge } from '../transfer/import/judge.ts';
import { planSources } from '../transfer/import/plan.ts';
import { isRuleFile } from '../transfer/import/source.ts';
import { autoTargets } from './auto-export.ts';
import type { Memory } from './open.ts';
import { changeSetting } from './setup/settings.ts';
import { tellIfAgent, write } from './write.ts';

/** What an import would do, and then the way to do it. */
export interface Import<Result> {
  planned: Result;
  apply(): Promise<Result>;
}

export const isBackup = ({ cwd }: Memory, path: string): boolean =>
  !isRuleFile(resolve(cwd, path)) && isJsonFile(resolve(cwd, path));

/** Without `paths`, it finds the project's sources itself. */
export async function planImport(memory: Memory, paths: string[]): Promise<Import<JudgedSource[]>> {
  const { project } = memory;
  const known = loadKnowledge(project);
  const planned = judge(await planSources(project, SETUPS[DEFAULT_HOST].files, paths, known.lessons), known);
  return {
    planned,
    apply: () => write(memory, { apply: () => applyImport(project, planned), changed: () => true, notice: importNotice }),
  };
}

function importNotice(sources: JudgedSource[]): string | undefined {
  const copies = sources.filter(({ copy }) => copy?.markdown).length;
  const candidates = sources.flatMap(({ outcomes }) => outcomes).filter(({ outcome }) => outcome === 'candidate').length;
  if (copies + candidates === 0) return undefined;
  return `The agent ran "clawlike import", which copied ${count(copies, 'file')} into .clawlike/ and proposed ${count(candidates, 'lesson')}.`;
}

export function planRestoration(memory: Memory, path: string): Import<RestorePlan> {
  const planned = planRestore(memory.project, readBackup(path));
  const restore = (): Promise<RestorePlan> => applyRestore(memory.project, planned).then(() => planned);
  return { planned, apply: () => write(memory, { apply: restore, changed: () => true, notice: restorationNotice }) };
}

/** Restored lessons come back with their status, so nobody is asked to accept them. */
function restorationNotice({ files }: RestorePlan): string | undefined {
  const restored = files.filter(({ type, outcome }) => type !== 'session' && outcome === 'new');
  if (restored.length === 0) return undefined;
  const names = clip(restored.map(({ name }) => name).join(', '), 300);
  const guards = restored.filter(({ stops }) => stops).length;
  const stopping = guards > 0 ? ` ${count(guards, 'guard')} can now stop tool calls.` : '';
  return `The agent restored ${count(restored.length, 'file')} from a backup: ${names}.${stopping} Undo a lesson: clawlike forget ID`;
}

/** Writes the lessons into other agents' files, which are no part of the memory. With `auto`, they are kept current. */
export async function exportLessons(
  memory: Memory,
  targets: string[],
  { dryRun, auto }: { dryRun?: boolean; auto?: boolean },
): Promise<Export[]> {
  const exports = await planExports(memory.project, SETUPS[DEFAULT_HOST].files, targets, auto);
  const kept = auto ? exports.map(({ target }) => target) : [];
  if (kept.some((target) => target.includes(',')))
    throw usageError('A file with a comma in its path cannot be kept current. Leave out --auto.');
  if (dryRun) return exports;
  exports.forEach(applyExport);
  const changed = exports.flatMap(({ changes }) => changes).map(({ path }) => displayPath(memory.project, path));
  if (changed.length > 0) tellIfAgent(memory, `The agent ran "clawlike export", which changed ${clip(changed.join(', '), 300)}.`);
  if (auto) {
    const typed = unique([...autoTargets(memory.settings), ...kept]).join(',');
    changeSetting(memory, { key: 'export.auto', typed, scope: 'clone' });
  }
  return exports;
}

/** The backup as JSON, a piece at a time. `tell` hears of all that is left out or redacted. */
export function backUp({ project }: Memory, withSessions: boolean, tell: (message: string) => void): AsyncGenerator<string> {
  return backupText(project, withSessions, tell);
}
