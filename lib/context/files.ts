import { join, relative } from 'node:path';
import { failure, messageOf } from '../base/errors.ts';
import { listFolder, readOwn, stat } from '../base/files.ts';
import { packageRoot } from '../base/package.ts';
import { clip, oneLine } from '../base/text.ts';
import { leadsOutside, readTextFile } from '../base/text-file.ts';
import { MEGABYTE } from '../base/units.ts';
import { listField, parseDocument } from '../markdown/frontmatter.ts';
import { conflictProblem, withoutComments } from '../markdown/prose.ts';
import { contextOf, type Project } from '../project/project.ts';
import { withoutPending } from './pending.ts';

export interface ContextFile {
  name: string;
  path: string;
  /** What belongs in the file. */
  contract: string;
  body: string;
}

export interface Context {
  files: ContextFile[];
  /** Files that are skipped or read only in part, each with the cause and the way out. */
  problems: { name: string; loaded: boolean; problem: string }[];
}

export const MEMORY = 'MEMORY.md';
/** Each with the gist of its contract, which is all that the envelope gives while the file is empty. */
export const STARTERS: Record<string, string> = {
  'IDENTITY.md': 'facts about the project',
  'SOUL.md': 'your voice and values',
  'AGENTS.md': 'hard rules',
  'USER.md': 'the people and their tastes',
  'TOOLS.md': 'commands that work',
  [MEMORY]: 'incidents and decisions',
};
export const STARTER_FILES = Object.keys(STARTERS);

const MAX_FILES = 200;
const MAX_FILE_BYTES = 8 * MEGABYTE;
/** Once this much has been read, only small files still are. */
const MAX_TOTAL_BYTES = 16 * MEGABYTE;
const SMALL_FILE_BYTES = 128 * 1024;
const TEXT_FIELDS = { contract: 'prose' } as const;
const MAX_CONTRACT = 1_500;

export const templatePath = (name: string): string => join(packageRoot(), 'context-templates', name);

/** The starter files in their usual order, then the others by name. */
function listContextNames(project: Project): string[] {
  const rank = (name: string): number => (STARTER_FILES.includes(name) ? STARTER_FILES.indexOf(name) : STARTER_FILES.length);
  if (leadsOutside(project.context, project.boundary)) return [];
  return listFolder(project.context, '.md').sort((a, b) => rank(a) - rank(b));
}

export function loadContext(project: Project): Context {
  const context: Context = { files: [], problems: [] };
  let bytesRead = 0;
  for (const name of listContextNames(project)) {
    const report = (loaded: boolean, problem: string): number => context.problems.push({ name, loaded, problem });
    try {
      if (context.files.length >= MAX_FILES) throw failure(`there are more than ${MAX_FILES} context files; merge some`);
      const path = join(project.context, name);
      const size = stat(path)?.size ?? 0;
      if (size > SMALL_FILE_BYTES && bytesRead > MAX_TOTAL_BYTES)
        throw failure(`the context files hold over ${MAX_TOTAL_BYTES / MEGABYTE} MB together; shorten them`);
      const text = readTextFile(path, MAX_FILE_BYTES, project.boundary);
      bytesRead += size;
      const { fields, body, problem } = parseDocument(text, TEXT_FIELDS);
      const own = contractOf(fields.contract);
      const contract = own || starterContract(name);
      const advice = problem ?? 'add front matter with a "contract:" that says what belongs in it';
      if (!contract) throw failure(`it has no contract; ${advice}`);
      if (!own) report(true, `it has no contract, so the default one applies; ${advice}`);
      else if (problem) report(true, problem);
      const conflict = conflictProblem(text);
      if (conflict) report(true, conflict);
      if (contract.length > MAX_CONTRACT) report(true, `its contract is cut to ${MAX_CONTRACT} characters; shorten it`);
      context.files.push({ name, path, contract: clip(contract, MAX_CONTRACT), body });
    } catch (error) {
      report(false, messageOf(error));
    }
  }
  return context;
}

/** The memories above a nested one, as far as their context files go. */
export const memoriesAbove = (project: Project): Project[] =>
  project.above.map((root) => ({ ...project, root, context: contextOf(project, root) }));

/** What the memories above say, the outermost first, under names such as `../AGENTS.md`. */
export function loadInherited(project: Project): ContextFile[] {
  return memoriesAbove(project)
    .reverse()
    .flatMap((above) =>
      loadContext(above)
        .files.map((file) => ({
          ...file,
          name: join(relative(project.root, above.root), file.name),
          body: visibleLines(file).join('\n'),
        }))
        .filter(({ body }) => body !== ''),
    );
}

/** The paths of the context files that a session gets, whether or not they can be loaded. */
export const listContextPaths = (project: Project): string[] =>
  [project, ...memoriesAbove(project)].flatMap((one) => listContextNames(one).map((name) => join(one.context, name)));

/** The body as the model gets it. A file with nothing but one-word headings has none. */
export function visibleLines(file: ContextFile): string[] {
  const body = withoutComments(file.name === MEMORY ? withoutPending(file.body) : file.body);
  const lines = body
    .trim()
    .split('\n')
    .map((line) => line.trimEnd());
  if (lines.every((line) => /^(?:#{1,6}(?: [\w.]+)?)?$/.test(line))) return [];
  return lines.filter((line, index) => line !== '' || lines[index - 1] !== '');
}

/** A bare name, or the usual path to one. Anything else could lead out of the context folder. */
export function isFileName(target: string): boolean {
  return /^[^\0\n/\\.][^\0\n/\\]*$/.test(bareName(target));
}

/** The context file that a typed target means, whatever its case and with or without `.md`. */
export function findTarget(names: string[], target: string): string | undefined {
  const bare = bareName(target);
  const key = (name: string): string => name.toLowerCase().replace(/\.md$/, '');
  return names.find((name) => name === bare) ?? names.find((name) => key(name) === key(bare));
}

export function requireTarget(project: Project, target: string): string {
  const names = loadContext(project).files.map(({ name }) => name);
  const name = findTarget(names, target);
  if (name) return name;
  throw failure(
    `"${clip(oneLine(target), 80)}" is not a context file with a contract. Pick one of ${names.join(', ')}, or create it in .clawlike/context/.`,
    'not-found',
  );
}

const bareName = (target: string): string => target.trim().replace(/^(?:\.\/)?(?:\.clawlike\/)?context\//, '');

const contractOf = (value: unknown): string => oneLine(listField(value).join('; '));

export function starterContract(name: string): string {
  const template = STARTER_FILES.includes(name) ? readOwn(templatePath(name)) : undefined;
  return contractOf(parseDocument(template ?? '', TEXT_FIELDS).fields.contract);
}
