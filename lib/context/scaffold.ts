import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { assertNoSymlink, createOnce, listFolder } from '../base/files.ts';
import type { Project } from '../base/project.ts';
import { STARTER_FILES, templatePath } from './files.ts';

/** Creates the starter files that are missing, and returns their names. */
export function scaffold(project: Project, dryRun: boolean): string[] {
  assertNoSymlink(project.context);
  const present = listFolder(project.context).map((name) => name.toLowerCase());
  const missing = STARTER_FILES.filter((name) => !present.includes(name.toLowerCase()));
  return dryRun
    ? missing
    : missing.filter((name) => createOnce(join(project.context, name), readFileSync(templatePath(name), 'utf8')));
}
