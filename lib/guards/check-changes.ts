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
import { beforeTests, sparesInlineTests } from './inline-tests.ts';
import { requiredPieces } from './literals.ts';
import { type Firing, firingOf } from './match.ts';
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
  const words = ` ${[...new Set(edits.flatMap(({ text }) => text.match(/[\w.-]+/g) ?? []))].join(' ')} `;
  const commitOf = (message: string): Call =>
    readCall(useOfSubject(SHELL_TOOL, `git commit -m ${shellWord(message)}`), top, [top]);

  return lessons.flatMap((lesson) => {
    const roots = [join(top, lesson.base ?? '.')];
    const tryOn = (entry: Entry, call: Call): Firing | undefined => {
      const found = withinBudget(uptime() + BUDGET_MS, () => firingOf(entry, { situation, roots, call }));
      return found === 'undecided' ? { action: 'ask', trigger: '', details: ['It is too large to check.'], entry } : found;
    };
    const finding = ({ action, details }: Firing): Finding => ({
      lesson,
      action,
      level: action === 'deny' ? 'error' : 'warning',
      details,
    });
    // What a session did first, a diff does not show.
    const entries = entriesOf(lesson).filter(({ needs, unread, read }) => !needs && !unread && !read);
    const ways = requiredPieces(lesson, 'other').filter((pieces) => pieces.every((piece) => words.includes(piece)));
    const likely =
      ways.length > 0 ? edits.filter(({ text }) => ways.some((pieces) => pieces.every((piece) => text.includes(piece)))) : [];

    const ofFiles = likely.flatMap(({ file, call }) =>
      entries.flatMap((entry): Finding[] => {
        const found = (entry.write || entry.paths || (entry.tool && entry.adds)) && tryOn(entry, call);
        if (!found) return [];
        if (!entry.adds)
          return [{ ...finding(found), path: file.path, line: file.added[0]?.line ?? 1, ...(!entry.new && { level: 'note' }) }];
        if (!sparesInlineTests(entry, file.path))
          return linesWith(entry.adds, file).map((line) => ({ ...finding(found), path: file.path, line }));
        // The changed lines of a file do not show whether its tests start above them.
        const doubt: Partial<Finding> = file.status === 'added' ? {} : { level: 'warning' };
        const guarded = { ...file, added: file.added.slice(0, beforeTests(call.content).split('\n').length) };
        return linesWith(entry.adds, guarded).map((line) => ({ ...finding(found), ...doubt, path: file.path, line }));
      }),
    );
    const ofCommits = entries
      .filter(({ run, loose, message, adds }) => run && !loose && (message || adds))
      .flatMap((entry) =>
        commits.flatMap(({ id, message }) =>
          [tryOn(entry, commitOf(message))].flatMap((found) => (found ? { ...finding(found), commit: id } : [])),
        ),
      );
    const ofAll = entries
      .filter((entry) => (entry.with || (entry.run && entry.changed)) && !entry.message && !entry.adds)
      .flatMap((entry): Finding[] => {
        const call = readCall(useOfSubject(SHELL_TOOL, 'git commit'), roots[0] ?? top, [top]);
        const found = tryOn(entry.finish ? { ...entry, finish: undefined, run: ['git commit'], in: undefined } : entry, call);
        const at: Occasion = { situation, roots, call, step: call.shell.steps[0] };
        const [cause] = found ? changedFiles(entry.changed ?? ['**'], at) : [];
        const file = own[paths.indexOf(cause ?? '')];
        return found && file ? [{ ...finding(found), path: file.path, line: file.added[0]?.line ?? 1 }] : [];
      });
    const all = [...ofFiles, ...ofCommits, ...ofAll];
    return [...new Map(all.map((one) => [[one.path, one.line, one.commit, one.level].join(), one])).values()];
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
