import { addsText, matchesRegex, matchesText, regexOf } from '../lessons/patterns.ts';
import { type Call, namedPaths, readsOf, type Touch, writesOf } from './call.ts';
import type { Occasion } from './conditions.ts';
import { type Entry, matchingTool } from './entries.ts';
import { globOfFile, holdsGlob, matchingGlob, namesOf } from './globs.ts';
import { beforeTests, isAmongTests, sparesInlineTests } from './inline-tests.ts';

type AtCall = Occasion & { call: Call };

/** The files that a call writes or reads and an entry names, each with the pattern that does. */
export function* fileOccasions(entry: Entry, at: AtCall): Generator<[string, Occasion]> {
  const { call, roots, situation } = at;
  const globs = entry.write ?? entry.read ?? [];
  for (const touch of (entry.write ? writesOf : readsOf)(call, situation.disk)) {
    const { path, step, removes } = touch;
    const holding = (): string | undefined => globs.find((glob) => namesOf(path, roots).some((name) => holdsGlob(name, glob)));
    const glob = globOfFile(globs, path, roots) ?? (removes ? holding() : undefined);
    if (glob === undefined || (entry.new !== undefined && !isAsNew(entry.new, touch, at))) continue;
    // `**` in a released list also selects what lies outside the project.
    if (!entry.loose && glob.startsWith('*') && namesOf(path, roots).every((name) => name.startsWith('/'))) continue;
    const added = addedBy(entry, touch, at);
    if (added !== false && !isExcused(entry, at, globs, [path], touch.text ?? ''))
      yield [added !== true && !(entry.loose && glob !== '**') ? added : glob, { ...at, step, path }];
  }
}

/** A call of a tool that an entry names. */
export function* toolOccasions(entry: Entry, at: AtCall): Generator<[string, Occasion]> {
  const { call, roots } = at;
  const tool = matchingTool(entry.tool ?? [], call.name, call.kind === 'shell');
  if (tool === undefined) return;
  const named = namedPaths(call);
  const added = addedBy(entry, { ...call, path: named[0] ?? '', text: call.content }, at);
  if (added === false) return;
  if (!entry.paths && !isExcused(entry, at, [], named, call.content)) yield [added === true ? tool : added, at];
  for (const path of entry.paths ? named : []) {
    const glob = globOfFile(entry.paths ?? [], path, roots);
    if (glob && !isExcused(entry, at, entry.paths ?? [], [path], call.content)) yield [glob, { ...at, path }];
  }
}

function isAsNew(isNew: boolean, { path, removes }: Touch, { situation }: Occasion): boolean {
  const kind = situation.disk.kindOf(path);
  return removes ? !isNew : kind === undefined ? situation.assumes === true : isNew === (kind === 'none');
}

/** The pattern of `adds` that the change introduces, or `true` if the entry has none. */
function addedBy(entry: Entry, touch: Touch, { situation: { disk } }: Occasion): string | boolean {
  if (!entry.adds) return true;
  const { path, text = '', before, whole } = touch;
  const hasTests = sparesInlineTests(entry, path);
  if (hasTests && isAmongTests(touch, disk.textOf(path) ?? '')) return false;
  const guarded = (all: string): string => (hasTests ? beforeTests(all) : all);
  const old = (): string => guarded(before ?? (whole ? disk.textOf(path) : undefined) ?? '');
  return entry.adds.find((pattern) => addsText(pattern, guarded(text), old)) ?? false;
}

/** An exception that is a path excuses that path, and not the others in the same call. In the released fields, any other is text that is written. */
function isExcused({ unless = [], loose, tool }: Entry, at: AtCall, guarded: string[], paths: string[], text: string): boolean {
  const { call, roots } = at;
  const isPath = (exception: string): boolean =>
    (/\.\w+$/.test(exception) && matchingGlob(guarded, exception) !== undefined) ||
    namedPaths(call).some((path) => globOfFile([exception], path, roots) && globOfFile(guarded, path, roots));
  return unless.some((exception) => {
    const names = paths.flatMap((path) => namesOf(path, roots));
    if (regexOf(exception) && [...names, text].some((one) => matchesRegex(exception, one))) return true;
    if (paths.some((path) => globOfFile([exception], path, roots))) return true;
    if (!loose && !tool) return false;
    return (
      !/[*/]/.test(exception) && matchesText(exception, text) && !(guarded.some((glob) => glob !== '**') && isPath(exception))
    );
  });
}
