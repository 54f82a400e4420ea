import { shellWord } from '../../base/text.ts';
import { NONE } from '../../lessons/journal/format.ts';
import type { Survey, Tree } from '../../lessons/journal/survey.ts';
import type { Item } from './items.ts';
import { entryAt, readItems } from './items.ts';

export interface Publishing {
  /** None means all. */
  ids: string[];
  push?: boolean;
  pr?: boolean;
  here?: boolean;
  quotes?: boolean;
  /** Whose version stays where a teammate has changed the same lesson. */
  keep?: 'mine' | 'theirs';
  dryRun?: boolean;
}

/** `unchanged`: the branch had it already. `yielded`: the teammate's version was kept. */
export type Outcome = Item & { state: 'new' | 'unchanged' | 'conflict' | 'yielded' };

export interface Published {
  lessons: Outcome[];
  branch?: string;
  base?: string;
  /** Those that this run made. */
  commits: string[];
  pushed: boolean;
  pullRequest?: string;
  /** Each names its cause and the way out. */
  failures: string[];
}

export const NOTHING_PUBLISHED: Readonly<Published> = { lessons: [], commits: [], pushed: false, failures: [] };

interface Sorted {
  held: string[];
  conflicts: Map<string, string>;
  yielded: string[];
  isNew(path: string): boolean;
}

/** `found` is the survey from before any conflict was settled. */
export async function listOutcomes(
  found: Survey,
  survey: Survey,
  tree: Tree,
  { held, conflicts, yielded, isNew }: Sorted,
): Promise<Outcome[]> {
  const [going, staying] = await Promise.all([
    readItems(
      asReviewed(
        survey,
        held.filter((path) => !isNew(path)),
      ),
      held.filter((path) => !yielded.includes(path)),
      tree,
    ),
    readItems(found, [...conflicts.keys(), ...yielded], tree),
  ]);
  return [
    ...going.map((item): Outcome => ({ ...item, state: isNew(item.path) ? 'new' : 'unchanged' })),
    ...staying.map((item): Outcome => ({ ...item, quote: undefined, state: conflicts.has(item.path) ? 'conflict' : 'yielded' })),
  ];
}

/** The pull request's text must say what merging it would do. */
function asReviewed(survey: Survey, paths: string[]): Survey {
  const entries = { ...survey.ledger.entries };
  for (const path of paths) {
    const entry = entryAt(survey, path);
    entries[path] = { ...entry, version: entry.sent?.reviewed ?? entry.version };
  }
  return { ...survey, ledger: { ...survey.ledger, entries } };
}

export function conflictFailures(lessons: Outcome[], conflicts: Map<string, string>): string[] {
  return lessons.flatMap(({ id, path, version }) => {
    const rival = conflicts.get(path);
    if (rival === undefined) return [];
    const [theirs, mine] = [rival, version].map((blob) => blob.slice(0, 12));
    const look =
      rival === NONE ? '' : version === NONE ? ` See it: git show ${theirs}.` : ` Compare: git diff ${theirs} ${mine}.`;
    const did = rival === NONE ? 'removed' : 'changed';
    return `${id} is left out: it is in conflict, since a teammate has ${did} it meanwhile. Yours stays in force here.${look} Then choose: clawlike publish ${shellWord(id)} --keep mine, or --keep theirs`;
  });
}
