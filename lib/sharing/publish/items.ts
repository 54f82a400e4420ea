import { basename } from 'node:path';
import { decodeText } from '../../base/encoding.ts';
import { failure } from '../../base/errors.ts';
import { clip, compareText, oneLine, unique } from '../../base/text.ts';
import { withoutQuote } from '../../curation/commit-message.ts';
import { blobId, readBlobs } from '../../git/objects.ts';
import type { Entry, Version } from '../../lessons/journal/format.ts';
import { NONE } from '../../lessons/journal/format.ts';
import type { Survey, Tree } from '../../lessons/journal/survey.ts';
import { versionIn } from '../../lessons/journal/survey.ts';
import type { LessonContent } from '../../lessons/lesson.ts';
import { parseLesson, renderLesson } from '../../lessons/lesson.ts';

/** One lesson's net change. */
export interface Item {
  id: string;
  path: string;
  /** The folder of its memory, such as `web/`. Empty for the one at the top. */
  memory: string;
  change: 'learn' | 'edit' | 'forget';
  /** As it is decided or as a reviewer has left it, or for `forget` as it was. */
  lesson: LessonContent;
  version: Version;
  key: string;
  /** Words of the person's that the change makes public. */
  quote: string | undefined;
}

const idOf = (path: string): string => basename(path, '.md');
export const entryAt = ({ ledger }: Survey, path: string): Entry => ledger.entries[path] as Entry;

/** The decisions that `tree` lacks, oldest first. */
export function pathsLacking({ ledger }: Survey, tree: Tree): string[] {
  return Object.entries(ledger.entries)
    .filter(([path, { closed, version }]) => !closed && version !== versionIn(tree, path))
    .sort(([, a], [, b]) => compareText(a.at, b.at))
    .map(([path]) => path);
}

/** Those of `paths` that the ids name, each with the lessons that the same decision replaced. With no id, all. */
export function selectPaths(survey: Survey, paths: string[], ids: string[]): string[] {
  const named = ids.flatMap((typed) => {
    const exact = paths.filter((path) => idOf(path) === typed.replace(/\.md$/, ''));
    const found = exact.length > 0 ? exact : paths.filter((path) => typed !== '' && idOf(path).startsWith(typed));
    const [shown, names] = [clip(oneLine(typed), 80), unique(found.map(idOf))];
    if (names.length === 0)
      throw failure(`No unpublished team lesson has the id "${shown}". "clawlike publish --dry-run" lists them.`, 'not-found');
    if (names.length > 1)
      throw failure(`"${shown}" starts ${names.length} ids: ${names.slice(0, 5).join(', ')}. Type more of it.`, 'ambiguous');
    return found;
  });
  const keys = named.map((path) => entryAt(survey, path).keys[0]);
  const goesAlong = (path: string): boolean => {
    const {
      keys: [key],
      base,
    } = entryAt(survey, path);
    return keys.includes(key) && base !== NONE;
  };
  return ids.length === 0 ? paths : paths.filter((path) => named.includes(path) || goesAlong(path));
}

/** What each decision changes in `tree`. */
export async function readItems(survey: Survey, paths: string[], tree: Tree): Promise<Item[]> {
  const lessonOf = await readVersions(
    survey,
    paths.flatMap((path) => [entryAt(survey, path).version, versionIn(tree, path)]),
  );
  return paths.map((path): Item => {
    const { version, keys } = entryAt(survey, path);
    const [before, after] = [lessonOf(versionIn(tree, path)), lessonOf(version)];
    const quote = after?.source.quote === before?.source.quote ? undefined : after?.source.quote;
    const change = version === NONE ? 'forget' : versionIn(tree, path) === NONE ? 'learn' : 'edit';
    return {
      id: idOf(path),
      path,
      memory: path.replace(/\.clawlike\/lessons\/[^/]+$/, ''),
      change,
      lesson: after ?? before ?? parseLesson(idOf(path)),
      version,
      key: keys[0] ?? '',
      quote,
    };
  });
}

/** The survey with the same decisions, in versions that hold no quote. The journal's history keeps those that did. */
export async function withoutQuotes(survey: Survey, paths: string[]): Promise<Survey> {
  const lessonOf = await readVersions(
    survey,
    paths.map((path) => entryAt(survey, path).version),
  );
  const [entries, unwritten] = [{ ...survey.ledger.entries }, new Map(survey.unwritten)];
  for (const path of paths) {
    const { sent: _sent, ...entry } = entryAt(survey, path);
    const lesson = lessonOf(entry.version);
    if (!lesson?.source.quote) continue;
    const content = Buffer.from(renderLesson(withoutQuote(lesson)));
    const version = blobId(content, entry.version);
    unwritten.set(version, content);
    entries[path] = { ...entry, version, known: unique([version, ...entry.known]) };
  }
  return { ...survey, ledger: { ...survey.ledger, entries }, unwritten };
}

async function readVersions(survey: Survey, versions: Version[]): Promise<(version: Version) => LessonContent | undefined> {
  const names = unique(versions).filter((version) => version !== NONE);
  const blobs = await readBlobs(survey.repository.top, names);
  const contents = new Map([...names.map((name, index) => [name, blobs[index]] as const), ...survey.unwritten]);
  return (version) => {
    const content = contents.get(version);
    return content && parseLesson(decodeText(content));
  };
}
