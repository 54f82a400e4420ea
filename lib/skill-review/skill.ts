export const SKILL_SCOPES = ['project', 'user', 'plugin'] as const;

/** A skill, or a command file, which the host runs in the same way. */
export interface Skill {
  /** As it is typed after the slash: `name`, or `plugin:name`. */
  name: string;
  scope: (typeof SKILL_SCOPES)[number];
  path: string;
  /** It lies where the host replaces it on an update, so nothing is written there. */
  managed: boolean;
}

/** Those with exactly this name or, failing that, those that have it after a colon. */
export function matchSkills(skills: Skill[], name: string): Skill[] {
  const exact = skills.filter((skill) => skill.name === name);
  return exact.length > 0 ? exact : skills.filter((skill) => skill.name.endsWith(`:${name}`));
}
