import type { Period } from '../base/dates.ts';
import { fold } from '../base/tokens.ts';
import { type Fields, listField, textField } from '../markdown/frontmatter.ts';
import { agentOf, isAmong } from '../sessions/agent.ts';
import type { Part } from './outline.ts';

export interface Facts {
  agent: string;
  branch?: string;
  author?: string;
  files: string[];
}

export interface Filters {
  since?: number;
  until?: number;
  branch?: string;
  author?: string;
  agent?: readonly string[];
  /** A file or folder, from the project's root, or the end of such a path. */
  file?: string;
  role?: Exclude<Part, 'other'>;
}

const YEAR_3000 = Date.UTC(3000);

export function factsOf(fields: Fields): Facts {
  return {
    agent: agentOf(fields),
    branch: textField(fields.branch),
    author: textField(fields.author),
    files: listField(fields.files),
  };
}

/** From a session's first turn to its last. A file from elsewhere may hold no time but that of its last change. */
export function spanOf(fields: Fields, turns: { at?: string }[], modified: number): Period {
  const times = [textField(fields.started), ...turns.map(({ at }) => at)]
    .map((text) => (text && /\b[12]\d{3}\b/.test(text) ? Date.parse(text) : Number.NaN))
    .filter((time) => time > 0 && time < YEAR_3000)
    .sort((a, b) => a - b);
  return { start: times[0] ?? Math.floor(modified), end: times.at(-1) ?? Math.floor(modified) };
}

export function isInTime({ start, end }: Period, { since, until }: Filters): boolean {
  return end >= (since ?? end) && start <= (until ?? start);
}

export function asksForFacts({ branch, author, agent, file }: Filters): boolean {
  return (branch ?? author ?? agent ?? file) !== undefined;
}

export function hasFacts(facts: Facts, { branch, author, agent, file }: Filters): boolean {
  return (
    isAmong(facts.agent, agent) &&
    (branch === undefined || facts.branch === branch) &&
    (author === undefined || fold(facts.author ?? '').includes(fold(author))) &&
    (file === undefined || facts.files.some((edited) => `/${edited}/`.includes(`/${file}/`)))
  );
}
