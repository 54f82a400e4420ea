import { basename } from 'node:path';
import { failure, messageOf } from '../base/errors.ts';
import { realPath } from '../base/files.ts';
import { unique } from '../base/text.ts';
import { readTextFile } from '../base/text-file.ts';
import { MEGABYTE } from '../base/units.ts';
import type { Project } from '../project/project.ts';
import { storePath } from '../project/store.ts';
import type { Skill } from './skill.ts';
import { matchSkills } from './skill.ts';

export interface SkillFile extends Skill {
  text: string;
}

/** The skill that a typed name means. One whose file is gone can still be found in sessions. */
export interface Target {
  name: string;
  /** The names under which its uses are recorded. */
  names: string[];
  file: SkillFile | undefined;
  /** Files of the same name, whose uses cannot be told from this one's. */
  others: Skill[];
}

export function findSkill(project: Project, skills: Skill[], name: string, scope: Skill['scope'] | undefined): Target {
  const matches = matchSkills(
    skills.filter((skill) => !scope || skill.scope === scope),
    name,
  );
  const fullNames = unique(matches.map((skill) => skill.name));
  if (fullNames.length > 1) throw failure(`Several skills are named "${name}". Name one of ${fullNames.join(', ')}.`);
  const [skill] = matches;
  if (!skill && scope) throw failure(`There is no ${scope} skill "${name}". Check the name, or leave out --scope.`);
  if (!skill) return { name, names: [name], file: undefined, others: [] };

  const bare = skill.name.slice(skill.name.indexOf(':') + 1);
  const ownsBare = matchSkills(skills, bare).every((other) => other.name === skill.name);
  const text = readSkillText(project, skill, skill.path);
  return {
    name: skill.name,
    names: unique([skill.name, ...(ownsBare ? [bare] : [])]),
    file: { ...skill, path: realPath(skill.path), text },
    others: skills.filter((other) => other !== skill && other.name === skill.name),
  };
}

/** A project's skill came with the repository, so its symlinks may not lead out of it. */
export function readSkillText(project: Project, { scope }: Skill, path: string): string {
  try {
    return readTextFile(path, MEGABYTE, scope === 'project' ? (project.repository?.top ?? project.workFolder) : undefined);
  } catch (error) {
    throw failure(`${path} cannot be read: ${messageOf(error)}.`);
  }
}

/** A file about the skill, in the clone's store. */
export function inStore(project: Project, { name, path }: SkillFile, suffix: string): string {
  return storePath(project, 'skills', name.replace(/[^\w-]/g, '-'), basename(path) + suffix);
}
