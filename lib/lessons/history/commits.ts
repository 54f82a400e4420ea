import { join } from 'node:path';
import { unique } from '../../base/text.ts';
import { git } from '../../git/git.ts';
import type { Commit } from '../../git/log.ts';
import { readCommits } from '../../git/log.ts';
import { teamTip } from '../../git/tips.ts';
import type { Project } from '../../project/project.ts';
import { teamFolders } from '../folders.ts';
import { keysIn, NONE } from '../journal/format.ts';
import type { Survey } from '../journal/survey.ts';
import type { Standing } from '../standing.ts';
import { surveyIfPossible } from '../standing.ts';

export type SourcedCommit = Commit & Required<Pick<Standing, 'published' | 'from'>>;

/** The commits that changed the memory, on this branch, on the default one and in the journal. A decision counts once. */
export async function readLessonCommits(project: Project): Promise<SourcedCommit[]> {
  const survey = project.repository && surveyIfPossible(project);
  if (!survey) return [];
  const { repository, head, main, journal } = survey;
  const paths = ['--', ...teamFolders(project), join(project.root, '.clawlike/context')];
  const team = teamTip(main);
  const tips = unique([head, main?.local, team].filter((tip) => tip !== undefined));
  const notIn = async (tip: string | undefined): Promise<(id: string) => boolean> => {
    const others = tips.filter((other) => other !== tip);
    const listed =
      tip && others.length > 0 ? await git(repository.top, ['rev-list', '--full-history', ...others, `^${tip}`, ...paths]) : '';
    return (id) => tip === undefined || listed.includes(id);
  };
  const [commits, decisions, notAtHead, notWithTeam] = await Promise.all([
    tips.length > 0 ? readCommits(repository.top, ['--no-merges', ...tips, ...paths]) : [],
    journal ? readCommits(repository.top, [journal, ...paths]) : [],
    notIn(head),
    notIn(team),
  ]);
  const onBranches = commits.map(
    (commit): SourcedCommit => ({
      ...commit,
      published: !notWithTeam(commit.id),
      from: notAtHead(commit.id) ? 'default-branch' : 'checkout',
    }),
  );
  // A decision that is on the user's branch and has also been published stands as the published commit.
  const published = onBranches.filter((commit) => commit.published);
  const others = withoutRepeats(
    onBranches.filter((commit) => !commit.published),
    published,
  );
  // Taking the quotes out for publishing is no decision.
  const decided = decisions.filter(({ subject }) => !/^(?:Prepare to publish$|Publish on )/.test(subject));
  const inJournal = withoutRepeats(decided, [...published, ...others]).map((commit) => asDecision(survey, commit));
  const shown = new Map([...published, ...others].map((commit) => [commit.id, commit]));
  return [...inJournal, ...onBranches.flatMap(({ id }) => shown.get(id) ?? [])];
}

/** Each change in `known` stands for one equal change, or for those of the decisions that it names. */
function withoutRepeats<T extends Commit>(commits: T[], known: Commit[]): T[] {
  const [named, equal] = [new Set<string>(), new Map<string, number>()];
  for (const { body, changes } of known) {
    for (const { path, after = NONE } of changes) {
      for (const key of keysIn(body)) named.add(`${key} ${path}`);
      equal.set(`${after} ${path}`, (equal.get(`${after} ${path}`) ?? 0) + 1);
    }
  }
  const isRepeat = (commit: Commit, { path, after = NONE }: Commit['changes'][number]): boolean => {
    const left = equal.get(`${after} ${path}`) ?? 0;
    equal.set(`${after} ${path}`, left - 1);
    return left > 0 || keysIn(commit.body).some((key) => named.has(`${key} ${path}`));
  };
  return commits
    .toReversed()
    .map((commit) => ({ ...commit, changes: commit.changes.filter((change) => !isRepeat(commit, change)) }))
    .filter(({ changes }) => changes.length > 0)
    .reverse();
}

/** The journal first has a lesson when it is decided here, which may be long after the team learned it. */
function asDecision({ ledger }: Survey, commit: Commit): SourcedCommit {
  const changes = commit.changes.map((change) => {
    const replaced = ledger.entries[change.path]?.known.findLast(
      (version) => !version.startsWith(NONE) && version !== change.after,
    );
    return commit.subject.startsWith('Learn: ') || change.before ? change : { ...change, before: replaced };
  });
  return { ...commit, changes, published: false, from: 'journal' };
}
