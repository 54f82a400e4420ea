import { join } from 'node:path';
import { shellWord } from '../base/text.ts';
import { uptime } from '../base/wait.ts';
import type { Changes, FileDiff } from '../git/diff.ts';
import type { Action } from '../lessons/guard.ts';
import type { Lesson } from '../lessons/lesson.ts';
import { matchesText } from '../lessons/patterns.ts';
import { withinBudget } from '../lessons/work.ts';
import { SHELL_TOOL, useOfSubject } from '../sessions/tool-use.ts';
import { type Call, NO_DISK, readCall } from './call.ts';
import { changedFiles, type Occasion } from './conditions.ts';
import { type Entry, entriesOf } from './entries.ts';
import { globPieces } from './globs.ts';
import { beforeTests, sparesInlineTests } from './inline-tests.ts';
import { requiredPieces } from './literals.ts';
import { firingOf } from './match.ts';
import { NOTHING_KNOWN, type Situation } from './situation.ts';

// Guards applied to changes that are made already, by whoever. Each file is put to the matcher as an edit, each commit's message as a
// commit, and all the files together as one.

export interface Finding {
  lesson: Lesson;
  action: Action;
  /** A change to a protected path is only a note, since a generator may have made it. */
  level: 'error' | 'warning' | 'note';
  path?: string;
  line?: number;
  commit?: string;
  details: string[];
}

/** For one lesson on one file. */
const BUDGET_MS = 5_000;

/** One lesson, as it is tried on the changes. */
interface Trial extends Pick<Occasion, 'situation' | 'roots'> {
  lesson: Lesson;
  entries: Entry[];
  top: string;
}

/** A lesson's `base` is its memory's folder from `top`. */
export function checkChanges(lessons: Lesson[], { files, commits }: Changes, top: string, branch: string | undefined): Finding[] {
  const own = files.filter(({ path }) => !/(?:^|\/)\.clawlike\//.test(path));
  const added = new Set(own.flatMap(({ path, status }) => (status === 'added' ? join(top, path) : [])));
  const paths = own.map(({ path }) => join(top, path));
  const situation: Situation = {
    ...NOTHING_KNOWN,
    disk: { ...NO_DISK, kindOf: (path) => (added.has(path) ? 'none' : 'file') },
    branch: () => branch,
    taken: () => paths,
  };
  const edits = own
    .map((file) => ({ file, call: editOf(file, top) }))
    .map((edit) => ({ ...edit, text: `${edit.file.path.normalize()}\n${edit.call.content}`.toLowerCase() }));
  const words = ` ${[...wordsIn(edits)].join(' ')} `;
  const names = paths.join('\n').normalize();
  const mayHaveChanged = ({ changed = [] }: Entry): boolean => {
    const globs = changed.filter((glob) => !glob.startsWith('!'));
    return globs.length === 0 || globs.some((glob) => globPieces(glob).every((piece) => names.includes(piece)));
  };

  return lessons.flatMap((lesson) => {
    // What a session did first, a diff does not show.
    const entries = entriesOf(lesson).filter(({ needs, unread, read }) => !needs && !unread && !read);
    const trial: Trial = { lesson, entries, top, situation, roots: [join(top, lesson.base ?? '.')] };
    const ways = requiredPieces(lesson, 'other').filter((pieces) => pieces.every((piece) => words.includes(piece)));
    const likely = (ways.length > 0 ? edits : []).filter(({ text }) =>
      ways.some((pieces) => pieces.every((piece) => text.includes(piece))),
    );
    const all = [
      ...likely.flatMap(({ file, call }) => checkFile(trial, file, call)),
      ...checkMessages(trial, commits),
      ...checkTogether({ ...trial, entries: entries.filter(mayHaveChanged) }, own),
    ];
    return [...new Map(all.map((one) => [[one.path, one.line, one.commit, one.level].join(), one])).values()];
  });
}

function wordsIn(edits: { text: string }[]): Set<string> {
  const words = new Set<string>();
  for (const { text } of edits) for (const word of text.match(/[\w.-]+/g) ?? []) words.add(word);
  return words;
}

function tryOn({ lesson, situation, roots }: Trial, entry: Entry, call: Call): Finding | undefined {
  const found = withinBudget(uptime() + BUDGET_MS, () => firingOf(entry, { situation, roots, call }));
  if (found === 'undecided') return { lesson, action: 'ask', level: 'warning', details: ['It is too large to check.'] };
  return found && { lesson, action: found.action, level: found.action === 'deny' ? 'error' : 'warning', details: found.details };
}

const atFirstLine = (finding: Finding, { path, added }: FileDiff): Finding => ({ ...finding, path, line: added[0]?.line ?? 1 });

function checkFile(trial: Trial, file: FileDiff, call: Call): Finding[] {
  const { path } = file;
  return trial.entries.flatMap((entry): Finding[] => {
    const found = (entry.write || entry.paths || (entry.tool && entry.adds)) && tryOn(trial, entry, call);
    if (!found) return [];
    if (!entry.adds) return [atFirstLine(entry.new ? found : { ...found, level: 'note' }, file)];
    if (!sparesInlineTests(entry, path)) return linesWith(entry.adds, file).map((line) => ({ ...found, path, line }));
    // The changed lines of a file do not show whether its tests start above them.
    const level = file.status === 'added' ? found.level : 'warning';
    const guarded = { ...file, added: file.added.slice(0, beforeTests(call.content).split('\n').length) };
    return linesWith(entry.adds, guarded).map((line) => ({ ...found, level, path, line }));
  });
}

function checkMessages(trial: Trial, commits: Changes['commits']): Finding[] {
  const { entries, top } = trial;
  return entries
    .filter(({ run, loose, message, adds }) => run && !loose && (message || adds))
    .flatMap((entry) =>
      commits.flatMap(({ id, message }) => {
        const found = tryOn(trial, entry, readCall(useOfSubject(SHELL_TOOL, `git commit -m ${shellWord(message)}`), top, [top]));
        return found ? { ...found, commit: id } : [];
      }),
    );
}

function checkTogether(trial: Trial, files: FileDiff[]): Finding[] {
  const { entries, situation, roots, top } = trial;
  return entries
    .filter((entry) => (entry.with || (entry.run && entry.changed)) && !entry.message && !entry.adds)
    .flatMap((entry) => {
      const call = readCall(useOfSubject(SHELL_TOOL, 'git commit'), roots[0] ?? top, [top]);
      const found = tryOn(
        trial,
        entry.finish ? { ...entry, finish: undefined, run: ['git commit'], in: undefined } : entry,
        call,
      );
      if (!found) return [];
      const [cause] = changedFiles(entry.changed ?? ['**'], { situation, roots, call, step: call.shell.steps[0] });
      const file = files.find(({ path }) => join(top, path) === cause);
      return file ? atFirstLine(found, file) : [];
    });
}

function editOf({ path, status, added, removed }: FileDiff, top: string): Call {
  const content = added.map(({ text }) => text).join('\n');
  const name = status === 'added' ? 'Write' : 'Edit';
  return readCall(
    { kind: 'edit', name, paths: [join(top, path)], content, before: removed.join('\n'), removes: status === 'removed' },
    top,
    [top],
  );
}

/** Not those that were merely moved or indented. A pattern that spans lines is put at the first. */
function linesWith(patterns: string[], { added, removed }: FileDiff): number[] {
  const old = new Set(removed.map((text) => text.trim()));
  const holds = (text: string): boolean =>
    withinBudget(Number.POSITIVE_INFINITY, () => patterns.some((pattern) => matchesText(pattern, text))) === true;
  const holding = added.filter(({ text }) => holds(text));
  const fresh = holding.filter(({ text }) => !old.has(text.trim()));
  return (fresh.length > 0 ? fresh : holding.length > 0 ? holding.slice(-1) : added.slice(0, 1)).map(({ line }) => line);
}
