import { join } from 'node:path';
import { failure } from '../../base/errors.ts';
import { assertNoSymlink } from '../../base/files.ts';
import { isRecord, recordOf } from '../../base/json.ts';
import { editJsonFile, readJsonFile } from '../../base/json-file.ts';
import type { Project } from '../../project/project.ts';
import type { WiredFile } from '../setup.ts';

/** With any flag, these change no memory, call no model and open no connection. */
export const READ_ONLY = ['search', 'show', 'recap', 'recall', 'check', 'lessons', 'log', 'why', 'backtest', 'stats', 'status'];

const RULES = READ_ONLY.map((name) => `Bash(clawlike ${name}:*)`);

/** In the person's own settings for this repository, which Claude Code reads from the main checkout. */
export function readPermission({ repository, workFolder }: Project): WiredFile {
  const path = join(repository?.mainTop ?? workFolder, '.claude/settings.local.json');
  const permissions = (): unknown => readJsonFile(path).permissions ?? {};
  const allowed = (): unknown[] => [recordOf(permissions()).allow ?? []].flat();
  const missing = (): string[] => RULES.filter((rule) => !allowed().includes(rule));
  return {
    path,
    state: () => (missing().length === 0 ? 'current' : missing().length === RULES.length ? 'absent' : 'outdated'),
    check() {
      assertNoSymlink(path);
      if (!isRecord(permissions()) || !Array.isArray(recordOf(permissions()).allow ?? []))
        throw failure(`"permissions.allow" in ${path} must be a list. Fix it, and run this again.`);
    },
    add: () => editJsonFile(path, ['permissions', 'allow'], [...allowed(), ...missing()]),
    remove() {
      const rest = allowed().filter((rule) => !RULES.some((own) => own === rule));
      editJsonFile(path, ['permissions', 'allow'], rest.length > 0 ? rest : undefined);
      if (Object.keys(recordOf(permissions())).length === 0) editJsonFile(path, ['permissions'], undefined);
    },
  };
}
