import { dirname, join, relative } from 'node:path';
import { decodeText } from '../../base/encoding.ts';
import { stat } from '../../base/files.ts';
import type { Repository } from '../../base/repository.ts';
import { fingerprint, unique } from '../../base/text.ts';
import { peekBlobs } from '../../git/objects.ts';
import { teamTip } from '../../git/tips.ts';
import { memoryPath } from '../../project/places.ts';
import type { Project } from '../../project/project.ts';
import { isBinary, MAX_FILE_BYTES, MAX_TOTAL_BYTES } from '../totals.ts';
import { isLessonPath } from './follow.ts';
import type { Entry, Version } from './format.ts';
import { isInReview, NONE, removalOf } from './format.ts';
import { withCarried } from './migrate.ts';
import type { Cover, Resolved } from './overlay.ts';
import { checkoutOf } from './overlay.ts';
import type { Survey, Tree } from './survey.ts';
import { lagsBehind, takeSurvey, versionIn } from './survey.ts';
import { findTurnedDown } from './turned-down.ts';

// The team lessons in force in a checkout are its own files; over them, what the default branch has changed since this branch
// left it; and over those, the journal's open decisions. A hand edit or a deletion in the checkout wins over both.

export const placesOf = ({ place, above, boundary }: Project): string[] => [
  place,
  ...above.map((root) => relative(boundary, root)),
];

/** A survey for the project's memory and those above it, which must be in a repository. */
export const surveyProject = (project: Project): Survey =>
  withCarried(takeSurvey(checkoutOf(project) as Repository, placesOf(project)));

/** The paths of the project's lessons that the journal knows, or that the default branch has changed. */
function disputedPaths(project: Project, { ledger, trees }: Survey): string[] {
  const folders = placesOf(project).map((place) => memoryPath(place, 'lessons'));
  const { fork } = trees;
  const paths = new Set(Object.keys(ledger.entries));
  for (const tree of new Set([trees.local, trees.team])) {
    if (tree === fork) continue;
    for (const [path, version] of tree) if (fork.get(path) !== version) paths.add(path);
    for (const path of fork.keys()) if (!tree.has(path)) paths.add(path);
  }
  return [...paths].filter((path) => folders.includes(dirname(path)) && isLessonPath(path));
}

/** Where a sparse checkout leaves a whole memory out, its files are absent and not removed. */
function asCheckedOut(survey: Survey): Survey {
  const { repository, places, trees } = survey;
  const absent = places
    .map((place) => memoryPath(place, 'lessons'))
    .filter((folder) => !stat(join(repository.top, folder)) && !stat(join(repository.top, folder, '../context')));
  if (absent.length === 0) return survey;
  const present = (tree: Tree): Tree => new Map([...tree].filter(([path]) => !absent.includes(dirname(path))));
  return { ...survey, trees: { ...trees, head: present(trees.head), fork: present(trees.fork) } };
}

/** `earlier` are covers that were worked out before, whose texts need not be read again. */
export function resolveOverlay(project: Project, earlier: Cover[] = []): Resolved {
  const survey = asCheckedOut(surveyProject(project));
  const { repository, head, main, ledger, trees } = survey;
  const covers = disputedPaths(project, survey).flatMap((path) => coverOf(survey, path) ?? []);
  covers.sort((a, b) => Number(b.from === 'journal') - Number(a.from === 'journal'));
  const blobs = unique(covers.map(({ version }) => version).filter((version) => version !== NONE));
  const known = new Map(earlier.map(({ version, text }) => [version, text]));
  const texts = blobs.every((blob) => known.has(blob)) ? known : readTexts(survey, blobs);
  const readable = covers.flatMap((cover): Cover[] => {
    const [path, text] = [join(repository.top, cover.path), texts.get(cover.version)];
    if (cover.version === NONE) return [{ ...cover, path }];
    // A partial clone may lack the blob, or it may be past the limits. Then the checkout's file holds until a pull.
    return text === undefined || isBinary(text) ? [] : [{ ...cover, path, text }];
  });

  const tips = unique([teamTip(main), main?.local, head].filter((tip) => tip !== undefined));
  const turnedDown = findTurnedDown(project, repository, tips);
  const isWaiting = ({ path, from, version }: Cover): boolean =>
    from === 'journal' &&
    ![trees.team, trees.head].some((tree) => versionIn(tree, path) === version) &&
    !isInReview(ledger, path);
  const gist = [...readable.map(({ text: _text, ...cover }) => JSON.stringify(cover)), ...turnedDown];
  return {
    overlay: { covers: readable, turnedDown },
    summary: {
      digest: gist.length > 0 ? fingerprint(gist.join()) : '',
      tips,
      lags: lagsBehind(survey) || turnedDown.length > 0,
      waiting: covers.filter(isWaiting).length,
    },
  };
}

function readTexts({ repository, unwritten }: Survey, blobs: Version[]): Map<Version, string> {
  const contents = [...peekBlobs(repository.top, blobs, MAX_FILE_BYTES, MAX_TOTAL_BYTES), ...unwritten];
  return new Map(contents.map(([version, content]) => [version, decodeText(content)]));
}

/** The default branch's version. A change on the local branch counts before it is pushed, unless the journal has outdated it. */
export function defaultVersion({ trees }: Survey, path: string, entry: Entry | undefined): Version {
  const [local, team, parted] = [trees.local, trees.team, trees.parted].map((tree) => versionIn(tree, path)) as [
    Version,
    Version,
    Version,
  ];
  return local !== parted && !entry?.known.includes(local) ? local : team;
}

function coverOf(survey: Survey, path: string): Cover | undefined {
  const { trees, main, ledger } = survey;
  const entry = ledger.entries[path];
  const [head, fork] = [versionIn(trees.head, path), versionIn(trees.fork, path)];
  const onDefault = main ? defaultVersion(survey, path, entry) : head;
  const isOpen = entry !== undefined && !entry.closed;
  const version = isOpen ? entry.version : onDefault;
  if (!entry && onDefault === fork) return undefined;
  // HEAD has it, so whatever else is in its place is a hand edit.
  if (version === head && (!entry || (version !== NONE && version === onDefault))) return undefined;

  const known = entry?.known ?? [];
  const others = [fork, versionIn(trees.local, path), versionIn(trees.team, path)];
  const fillsGap = head === NONE ? fork === NONE || known.includes(NONE) : known.includes(removalOf(head));
  const outdates = unique([...others, ...known]).filter((other) => !other.startsWith(NONE));
  return {
    path,
    from: isOpen && version !== versionIn(trees.team, path) ? 'journal' : 'default-branch',
    version,
    outdates,
    fillsGap,
  };
}
