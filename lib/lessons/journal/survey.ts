import { dirname } from 'node:path';
import { decodeText } from '../../base/encoding.ts';
import type { Repository } from '../../base/repository.ts';
import { unique } from '../../base/text.ts';
import { DAY } from '../../base/units.ts';
import { peekGit } from '../../git/git.ts';
import { peekCommits, peekMoves } from '../../git/log.ts';
import { filesOf, peekObjects } from '../../git/objects.ts';
import { JOURNAL_REF } from '../../git/side-ref.ts';
import type { DefaultBranch } from '../../git/tips.ts';
import { peekForks, peekMergeBase, peekTips, teamTip } from '../../git/tips.ts';
import { listPlaces, memoryPath, placeSince } from '../../project/places.ts';
import { sayTheSame } from '../lesson.ts';
import type { BranchCommit, DefaultBranchFacts, Turn } from './follow.ts';
import { adoptCommits, followDefault } from './follow.ts';
import type { Ledger, Version } from './format.ts';
import { KEY_WORDS, keysIn, LEDGER_FILE, NONE, parseLedger } from './format.ts';

/** The lessons of a commit, by path from the top. */
export type Tree = Map<string, Version>;

/** All that git has to say about a checkout's team lessons. Taking one changes nothing. */
export interface Survey {
  repository: Repository;
  places: string[];
  head: string | undefined;
  main: DefaultBranch | undefined;
  /** The journal's commit, and its ledger as that has it. */
  journal: string | undefined;
  stored: Ledger;
  /** The ledger with what has happened since. */
  ledger: Ledger;
  turns: Turn[];
  /** At HEAD; where HEAD left the default branch; on that, locally and as fetched; and where those two parted. */
  trees: Record<'head' | 'fork' | 'local' | 'team' | 'parted', Tree>;
  /** The commit of the remote's copy of the branch that `publish` made. */
  inReview: string | undefined;
  /** The first memory's settings on the default branch. */
  teamSettings: Buffer | undefined;
  /** The content of versions that the ledger names and git does not have yet. */
  unwritten: Map<Version, Buffer>;
}

/** Far more commits than anybody makes between two turns. */
const MAX_MOVES = 200;

export const versionIn = (tree: Tree, path: string): Version => tree.get(path) ?? NONE;

/** `own` are the memories that are asked about, as folders from the top. The clone's others are followed too. */
export function takeSurvey(repository: Repository, own: string[]): Survey {
  const { top } = repository;
  const places = unique([...own, ...listPlaces(repository)]);
  const folders = places.map((place) => memoryPath(place, 'lessons'));
  const tips = peekTips(repository);
  const { refs, main } = tips;
  const [local, team] = [main?.local, teamTip(main)];
  const { fork, parted } = peekForks(repository, tips);

  const commits = ['HEAD', fork ?? team, local ?? team, team, parted ?? local];
  const names = unique(commits).flatMap((commit) => (commit ? folders.map((folder) => `${commit}:${folder}`) : []));
  const [journal, ledgerFile, head, ...objects] = peekObjects(top, [
    JOURNAL_REF,
    `${JOURNAL_REF}:${LEDGER_FILE}`,
    'HEAD',
    ...names,
    ...(team ? [`${team}:${memoryPath(own[0] ?? '', 'config.json')}`] : []),
  ]);
  const treeOf = memoisedTrees(folders, (name) => objects[names.indexOf(name)]);
  // A clone without trees cannot look into what it has only fetched, which is not the same as finding no lesson there.
  const isUnread = (commit: string): boolean =>
    treeOf(commit).size === 0 && treeOf(fork).size > 0 && peekGit(top, ['ls-tree', commit, '--', ...folders]).code !== 0;
  const readable = commits.map((commit) => treeOf(commit && isUnread(commit) ? fork : commit));
  const [headTree, forkTree, localTree, teamTree, partedTree] = readable as [Tree, Tree, Tree, Tree, Tree];
  const trees = { head: headTree, fork: forkTree, local: localTree, team: teamTree, parted: partedTree };

  const stored = parseLedger(journal && (ledgerFile?.content ?? Buffer.alloc(0)));
  const branch = stored.publication?.branch;
  const inReview = [...refs].find(([ref]) => ref.startsWith('refs/remotes/') && ref.endsWith(`/${branch}`))?.[1];
  const survey = {
    repository,
    places,
    head: head?.id,
    main,
    journal: journal?.id,
    stored,
    trees,
    inReview,
    teamSettings: objects[names.length]?.content,
  };
  return followGit({ ...survey, ledger: stored, turns: [], unwritten: new Map() }, folders);
}

/** Whether the ledger has to be written. Once a day it is, so that no survey has far to look back. */
export function lagsBehind({ stored, ledger, journal }: Survey): boolean {
  const gist = ({ entries, publication }: Ledger): string => JSON.stringify([entries, publication]);
  return gist(stored) !== gist(ledger) || (journal !== undefined && (ledger.since ?? 0) - (stored.since ?? 0) > DAY / 1000);
}

function memoisedTrees(folders: string[], read: (name: string) => Parameters<typeof filesOf>[0]): (commit?: string) => Tree {
  const known = new Map<string, Tree>();
  return (commit) => {
    const objects = folders.map((folder) => read(`${commit}:${folder}`));
    const ids = objects.map((object) => object?.id).join();
    if (!known.has(ids)) {
      const tree: Tree = new Map();
      for (const [index, object] of objects.entries())
        for (const [name, blob] of filesOf(object)) tree.set(`${folders[index]}/${name}`, blob);
      known.set(ids, tree);
    }
    return known.get(ids) as Tree;
  };
}

function followGit(survey: Survey, folders: string[]): Survey {
  const { repository, places, stored, trees, main } = survey;
  const since = stored.since ?? placeSince(repository, places);
  const moves = peekMoves(repository.top, MAX_MOVES).filter(({ seconds }) => seconds >= since);
  const made = moves.filter(({ how }) => /^(?:commit(?: \(amend\))?|revert|cherry-pick):/.test(how)).reverse();
  const watched = [...folders, ...places.map((place) => memoryPath(place, 'context/MEMORY.md'))];
  const ids = unique(made.map(({ commit }) => commit)).filter((id) => !stored.seen.includes(id));
  const own = ids.length > 0 ? peekCommits(repository.top, ['--no-walk=unsorted', ...ids, '--', ...watched]) : [];
  const isNew = (id: string): boolean => made.some(({ commit, how }) => commit === id && !how.startsWith('commit (amend)'));
  const commits = [
    ...own.map((commit): BranchCommit => ({ ...commit, how: isNew(commit.id) ? 'new' : 'amended' })),
    ...broughtCommits(survey, folders).filter(({ id }) => !made.some(({ commit }) => commit === id)),
  ];
  const adopted = adoptCommits(stored, commits, (path) => versionIn(trees.team, path));

  const ledger = withPush(survey, {
    ...adopted.ledger,
    seen: unique([...adopted.ledger.seen, ...ids]).slice(-2 * MAX_MOVES),
    since: Math.max(since, ...moves.map(({ seconds }) => seconds)),
  });
  const open = openPaths(ledger, folders);
  const followed = followDefault(ledger, open, askDefault({ ...survey, ledger }, open, folders, commits));
  return { ...survey, ledger: { ...followed.ledger, tip: teamTip(main) }, turns: [...adopted.turns, ...followed.turns] };
}

const openPaths = ({ entries }: Ledger, folders: string[]): string[] =>
  Object.keys(entries).filter((path) => !entries[path]?.closed && folders.includes(dirname(path)));

/** Bounds a walk to the time of the decisions, with a day for clocks that differ. */
function sinceDecided({ entries }: Ledger, paths: string[]): string {
  const earliest = Math.min(Date.now(), ...paths.map((path) => Date.parse(entries[path]?.at ?? '') || 0));
  return `--since=${Math.max(1e9, Math.floor((earliest - DAY) / 1000))}`;
}

/** What a reviewer of the user's own branch has done to its lessons. */
function broughtCommits({ repository, head, main, stored, trees }: Survey, folders: string[]): BranchCommit[] {
  const differing = openPaths(stored, folders).filter((path) => {
    const entry = stored.entries[path];
    return entry?.onBranch && entry.version !== versionIn(trees.head, path);
  });
  const team = teamTip(main);
  if (!head || head === team || differing.length === 0) return [];
  const range = [head, ...(team ? [`^${team}`] : []), sinceDecided(stored, differing)];
  const commits = peekCommits(repository.top, ['--reverse', ...range, '--', ...folders]);
  return commits.map((commit) => ({ ...commit, how: 'brought' }));
}

/** The user may have pushed the branch themselves. */
function withPush({ repository, inReview }: Survey, ledger: Ledger): Ledger {
  const { publication } = ledger;
  if (!publication || !inReview || publication.pushed === publication.round) return ledger;
  const isThere = peekMergeBase(repository, inReview, [publication.commit]) === publication.commit;
  return isThere ? { ...ledger, publication: { ...publication, pushed: publication.round } } : ledger;
}

function askDefault(
  { repository: { top }, main, ledger, trees, inReview }: Survey,
  open: string[],
  folders: string[],
  own: BranchCommit[],
): DefaultBranchFacts {
  const versionOf = (path: string): Version => versionIn(trees.team, path);
  const entryAt = (path: string): Ledger['entries'][string] => ledger.entries[path] as Ledger['entries'][string];
  const waiting = open.filter((path) => entryAt(path).version !== versionOf(path));
  const team = teamTip(main);
  // A decision that has never left the journal cannot have come and gone.
  const mayBeTouched = (path: string): boolean => {
    const { onBranch, sent, base, version, keys } = entryAt(path);
    return onBranch === true || sent !== undefined || keys.length > 1 || base === version || base !== versionOf(path);
  };
  const hasMoved = team !== undefined && team !== ledger.tip && (main?.remote ? open : waiting).some(mayBeTouched);
  const range = ['--ignore-missing', `${team}`, ...(ledger.tip ? [`^${ledger.tip}`] : []), sinceDecided(ledger, open)];
  const isOut = waiting.some((path) => entryAt(path).onBranch || entryAt(path).sent);
  const messages = hasMoved && isOut ? peekGit(top, ['log', '--format=%b', `--grep=${KEY_WORDS}`, ...range, '--']).stdout : '';

  const adopted = own.filter(({ id }) => hasMoved && open.some((path) => id.startsWith(entryAt(path).keys[0] ?? NONE)));
  const later = new Map(adopted.map(({ id }) => [id.slice(0, 8), peekGit(top, ['rev-list', ...range, `^${id}^`, '--']).stdout]));

  const changed = waiting.filter((path) => versionOf(path) !== entryAt(path).base);
  const blobs = changed.flatMap((path) => [entryAt(path).version, versionOf(path)]).filter((version) => version !== NONE);
  const asked = waiting.some((path) => entryAt(path).sent) && inReview ? folders.map((folder) => `${inReview}:${folder}`) : [];
  const objects = peekObjects(top, [...asked, ...blobs]);
  const textOf = (version: Version): string | undefined => {
    const content = blobs.includes(version) ? objects[asked.length + blobs.indexOf(version)]?.content : undefined;
    return content && decodeText(content);
  };
  const reviewed = memoisedTrees(folders, (name) => objects[asked.indexOf(name)]);
  return {
    isRemote: main?.remote !== undefined,
    versionOf,
    areAlike: (one, other) => sayTheSame(textOf(one), textOf(other)),
    commits: hasMoved ? peekCommits(top, ['--first-parent', '-m', ...range, '--', ...folders]) : [],
    keys: new Set(keysIn(messages.toString())),
    precedes: ({ id }, key) => later.get(key)?.includes(id) === false,
    review: asked.length > 0 ? { versionOf: (path) => versionIn(reviewed(inReview), path) } : inReview ? undefined : 'gone',
  };
}
