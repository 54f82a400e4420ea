import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { assertNoSymlink, createOnce, listFolder } from '../base/files.ts';
import type { Project } from '../project/project.ts';
import { MEMORY, STARTER_FILES, templatePath } from './files.ts';

/** Two branches that each add a pending line at the end of MEMORY.md would conflict. */
const ATTRIBUTES = `# Keeps the pending lessons of both sides in a merge.\n/context/${MEMORY} merge=union\n`;

/** Creates the starter files that are missing, and returns their names. */
export function scaffold(project: Project, dryRun: boolean): string[] {
  assertNoSymlink(project.context);
  if (!dryRun) createOnce(join(project.root, '.clawlike/.gitattributes'), ATTRIBUTES);
  const present = listFolder(project.context).map((name) => name.toLowerCase());
  const missing = STARTER_FILES.filter((name) => !present.includes(name.toLowerCase()));
  return dryRun
    ? missing
    : missing.filter((name) => createOnce(join(project.context, name), readFileSync(templatePath(name), 'utf8')));
}
