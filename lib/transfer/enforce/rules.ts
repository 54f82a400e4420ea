import { basename, dirname, join, relative } from 'node:path';
import { messageOf } from '../../base/errors.ts';
import { isInside, realPath } from '../../base/files.ts';
import { clip } from '../../base/text.ts';
import { readTextFile } from '../../base/text-file.ts';
import { MEGABYTE } from '../../base/units.ts';
import { loadContext } from '../../context/files.ts';
import type { HostFiles } from '../../context/host-files.ts';
import { withoutPending } from '../../context/pending.ts';
import { findIgnored } from '../../git/git.ts';
import { isGuard, type Lesson, lessonId, lessonLine, MAX_LESSON_LENGTH } from '../../lessons/lesson.ts';
import { finderIn } from '../../markdown/find-lines.ts';
import type { Project } from '../../project/project.ts';
import { redact } from '../../redact/redact.ts';
import { onlyDescribes } from '../import/descriptions.ts';
import { type Found, findSources, namedSources } from '../import/find.ts';
import { readSource, type Source } from '../import/source.ts';
import { readStatements } from '../import/statements.ts';

/** Something that the project asks for in words. */
export interface Rule {
  /** That of the lesson which has its guards, or would. */
  id: string;
  /** What the compiler reads. */
  words: string;
  /** The same, with where it applies. */
  text: string;
  /** `FILE:LINE`, or a lesson's id. */
  place: string;
  /** For a line of a file. */
  line?: Pick<Source, 'paths' | 'folder'> & { file: string; text: string; isPersonal: boolean };
  lesson?: Lesson;
  /** It describes, so no model is asked about it. */
  describes: boolean;
}

export interface RuleFile {
  path: string;
  rules: Rule[];
  /** Why it cannot be read. */
  fault?: string;
  /** Why it is passed over. */
  note?: string;
}

/** The files that are named or, with none, the project's instruction files with what they import, and its context files. */
export async function readRuleFiles(project: Project, host: HostFiles, named: string[]): Promise<RuleFile[]> {
  const context = loadContext(project).files.map(({ path }) => path);
  const isContext = (path: string): boolean => context.map(realPath).includes(realPath(path));
  const found =
    named.length > 0
      ? namedSources(
          project,
          named.filter((path) => !isContext(path)),
        )
      : await findInstructions(project, host);
  const own = context.filter((path) => named.length === 0 || named.map(realPath).includes(realPath(path)));
  const all = [...found, ...own.map((path) => loadContextFile(project, path))];
  const inProject = all.map(({ path }) => path).filter((path) => isInside(project.workFolder, path));
  const ignored = project.repository ? await findIgnored(project.workFolder, inProject) : [];
  return all.map((one): RuleFile => {
    const { path } = one;
    if ('fault' in one) return { path, rules: [], fault: one.fault };
    if ('unrecognised' in one) return { path, rules: [], note: 'it does not look like a rule file; name it to read it anyway' };
    const isPersonal = /\.local\./i.test(basename(path)) || ignored.includes(path) || !inProject.includes(path);
    try {
      const source = readSource(one.file);
      if (source.switchedOff) return { path, rules: [], note: `it is switched off, by ${source.switchedOff}` };
      if (source.triggers) return { path, rules: [], note: 'it has a trigger of its own, which "clawlike import" takes over' };
      const file = inProject.includes(path) ? relative(project.workFolder, path) : path;
      return { path, rules: rulesOf(source, one.file.text, { file, isPersonal }) };
    } catch (error) {
      return { path, rules: [], fault: messageOf(error) };
    }
  });
}

/** What an agent has noted for itself is nobody's rule. */
async function findInstructions(project: Project, host: HostFiles): Promise<Found[]> {
  const isOwn = (path: string): boolean =>
    isInside(project.workFolder, path) &&
    !['.clawlike', '.claude/memory'].some((name) => isInside(join(project.workFolder, name), path));
  const found = (await findSources(project, await host.ownMemory.folder(project))).filter(({ path }) => isOwn(path));
  const known = found.map(({ path }) => realPath(path));
  const imported = [...host.instructions(project).keys()].filter((path) => isOwn(path) && !known.includes(path));
  return [...found, ...namedSources(project, imported)];
}

/** A pending line is a candidate, and a candidate never guards. */
function loadContextFile(project: Project, path: string): Found {
  try {
    const whole = readTextFile(path, MEGABYTE, project.boundary);
    const kept = new Set(withoutPending(whole).split('\n'));
    const text = whole.replace(/[^\n]+/g, (line) => (kept.has(line) ? line : ''));
    return { path, named: false, file: { path: join(dirname(path), 'AGENTS.md'), text, siblings: [], parentSiblings: [] } };
  } catch (error) {
    return { path, named: false, fault: messageOf(error) };
  }
}

function rulesOf(source: Source, whole: string, origin: { file: string; isPersonal: boolean }): Rule[] {
  const { paths, folder } = source;
  const finder = finderIn(whole);
  const where =
    paths.length > 0 ? `In ${clip(paths.map((glob) => `\`${glob.replace(/\/\*\*$/, '/')}\``).join(', '), 150)}: ` : '';
  return readStatements(source.body).flatMap((statement): Rule[] => {
    const passage = finder.next(statement.own);
    const text = where + statement.text;
    // A lesson holds no secret, so it could not say which line it is about.
    if (!passage || redact(passage.text) !== passage.text || text.length > MAX_LESSON_LENGTH) return [];
    return [
      {
        id: lessonId(text),
        words: statement.text,
        text,
        place: `${origin.file}:${passage.number}`,
        line: { ...origin, paths, folder, text: passage.text },
        describes: onlyDescribes(statement, 'loaded'),
      },
    ];
  });
}

/** The lessons that nothing enforces. An inherited one is its own memory's to change. */
export function rulesOfLessons(lessons: Lesson[]): Rule[] {
  return lessons
    .filter((lesson) => lesson.status === 'active' && !isGuard(lesson) && !lesson.base && !lesson.enforces)
    .map((lesson) => {
      const text = lessonLine(lesson);
      return { id: lesson.id, words: text, text, place: lesson.id, lesson, describes: lesson.kind === 'fact' };
    });
}
