import { isAbsolute } from 'node:path';
import { clip, inWords, oneLine } from '../base/text.ts';
import { matchesRegex, matchesText, matchesWildcard, regexOf } from '../lessons/patterns.ts';
import { type Call, folderOf, writesOf } from './call.ts';
import type { Entry } from './entries.ts';
import { absolutePath, globOfFile, globPieces, matchingGlob, namesOf } from './globs.ts';
import { addDeeds, changedSince, deedsOf, mergeProgress, nextTime, type Progress, timeOf } from './progress.ts';
import { branchesActedOn, branchNamedBy, branchOutAfter, gitArguments, messageOf } from './shell/git-steps.ts';
import type { Step } from './shell/read-shell.ts';
import type { Situation } from './situation.ts';

/** An event that an entry names, for its conditions to be asked about. The end of a turn has no call. */
export interface Occasion {
  situation: Situation;
  /** Where the lesson's globs start. */
  roots: string[];
  call?: Call;
  step?: Step;
  /** The file that is written or read. */
  path?: string;
}

/** `false` if it does not hold. Otherwise what the agent should be told of it, which may be nothing. */
type Answer = string | boolean;
type Condition = (patterns: string[], at: Occasion, entry: Entry) => Answer;

/** The cheapest first: the last few may ask git, or read the transcript. */
const CONDITIONS: [keyof Entry & ('in' | 'name' | 'message' | 'branch' | 'changed' | 'with' | 'unread' | 'needs'), Condition][] =
  [
    ['in', isInFolder],
    ['name', hasWrongName],
    ['message', hasWrongMessage],
    ['branch', isOnBranch],
    ['needs', lacksCheck],
    ['unread', lacksReading],
    ['changed', (globs, at) => changedFiles(globs, at).length > 0 || (isAssumed(at) && changedFiles(['**'], at).length === 0)],
    ['with', lacksCompanion],
  ];

/** What is wrong, if all of an entry's conditions hold. */
export function whatHolds(entry: Entry, at: Occasion): string[] | undefined {
  const details: string[] = [];
  for (const [key, condition] of CONDITIONS) {
    const answer = entry[key] ? condition(entry[key], at, entry) : true;
    if (answer === false) return undefined;
    if (answer !== true) details.push(answer);
  }
  return details;
}

const isAssumed = ({ situation, call }: Occasion): boolean => situation.assumes === true && call !== undefined;
const code = (text: string): string => `\`${clip(oneLine(text), 100)}\``;
const whereOf = ({ call, step, roots }: Occasion): string =>
  call && step ? folderOf(step, call) : (call?.cwd ?? roots[0] ?? '/');

function isInFolder(folders: string[], at: Occasion): boolean {
  const globs = folders.map((folder) =>
    folder.replace(/^(!?)(?:\.?\/)?(.*?)(?:\/\**)?$/s, '$1/$2/**').replace(/\/\.?\/\*\*$/, '/**'),
  );
  const paths = at.call ? [at.path ?? `${whereOf(at)}/file`] : changedFiles(['**'], at);
  return paths.some((path) => globOfFile(withStart(globs), path, at.roots));
}

/** A list of nothing but exceptions starts from everything. */
const withStart = (globs: string[]): string[] => (globs.every((glob) => glob.startsWith('!')) ? ['**', ...globs] : globs);

const hasForm = (forms: string[], text: string): boolean =>
  forms.some((form) => (regexOf(form) ? matchesRegex(form, text) : matchesWildcard(form, text)));

function hasWrongName(forms: string[], { step }: Occasion): Answer {
  const name = step && branchNamedBy(step);
  return name !== undefined && !hasForm(forms, name) && `The name must match ${inWords(forms.map(code), 'or')}.`;
}

/** The message that a step gives, be it in a file that the same line writes. */
export function messageAt({ call, step, situation }: Occasion): string | undefined {
  const message = step && messageOf(step);
  if (!call || !step || !message || 'text' in message) return message && 'text' in message ? message.text : undefined;
  const path = absolutePath(message.file, folderOf(step, call));
  const written = writesOf(call, situation.disk).findLast(
    (write) => write.path === path && (write.step?.moment ?? 0) < step.moment,
  );
  return (written ? written.text : situation.disk.textOf(path))?.trim();
}

function hasWrongMessage(forms: string[], at: Occasion): Answer {
  const message = messageAt(at);
  // git makes these itself, for a later rebase to fold in.
  if (message === undefined || /^(?:fixup|squash|amend)! /.test(message)) return false;
  const isRight =
    hasForm(forms, message.split('\n')[0] ?? '') ||
    forms.some((form) => (regexOf(form) || !form.includes('*') ? matchesText(form, message) : matchesWildcard(form, message)));
  return !isRight && `The message must match ${inWords(forms.map(code), 'or')}.`;
}

function isOnBranch(patterns: string[], at: Occasion): boolean {
  const { call, step, situation } = at;
  const folder = at.path ?? whereOf(at);
  const earlier = call?.shell.steps.filter((other) => step && other.moment < step.moment) ?? [];
  const out = (): string | undefined => earlier.map(branchOutAfter).findLast(Boolean) ?? situation.branch(folder);
  const wanted = patterns.filter((pattern) => !pattern.startsWith('!'));
  const spared = patterns.flatMap((pattern) => (pattern.startsWith('!') ? pattern.slice(1) : []));
  return (step ? branchesActedOn(step) : ['HEAD']).some((named) => {
    const branch = named === 'HEAD' ? out() : named;
    if (branch === undefined || branch === '*') return branch === '*' || situation.assumes;
    return (wanted.length === 0 || hasForm(wanted, branch)) && !hasForm(spared, branch);
  });
}

/** The session so far, and then the steps of this call that come first. */
function progressAt({ situation, call, step }: Occasion, needs: string[] = []): Progress {
  const progress = situation.progress(needs);
  if (!call || !step) return progress;
  return addDeeds(mergeProgress(progress), deedsOf(call, { ...situation, needs }, step), nextTime(progress), 'ok');
}

/** Many guards ask about the same changed files. */
const ownNames = new WeakMap<Situation, Map<string, string[]>>();

/** The project's own files among `paths` that the globs select. */
function select(globs: string[], paths: string[], { roots, situation }: Occasion): string[] {
  const rules = withStart(globs);
  const wanted = rules.filter((glob) => !glob.startsWith('!')).map(globPieces);
  const known = ownNames.get(situation) ?? new Map<string, string[]>();
  ownNames.set(situation, known);
  const where = roots.join('\0');
  return paths.filter((path) => {
    const names =
      known.get(where + path) ??
      namesOf(path, roots).filter((name) => !isAbsolute(name) && !/(?:^|\/)\.(?:git|clawlike)\//.test(name));
    known.set(where + path, names);
    return names.some(
      (name) => wanted.some((pieces) => pieces.every((piece) => name.includes(piece))) && matchingGlob(rules, name),
    );
  });
}

/** What a commit or a push takes, what this turn has changed at its end, and otherwise what the session has changed. */
export function changedFiles(globs: string[], at: Occasion): string[] {
  const { call, step, situation } = at;
  const taken = call && step && situation.taken?.(step, call);
  if (taken) return select(globs, taken, at);
  const progress = progressAt(at);
  const since = !call ? 'prompted' : step && gitArguments(step, 'commit') ? 'committed' : undefined;
  return withoutIgnored(select(globs, changedSince(progress, since ? timeOf(progress, since) : 0), at), at);
}

function withoutIgnored(paths: string[], { situation }: Occasion): string[] {
  const ignored = paths.length > 0 ? (situation.ignored?.(paths) ?? []) : [];
  return paths.filter((path) => !ignored.includes(path));
}

function lacksCompanion(globs: string[], at: Occasion): Answer {
  const lacking = (paths: string[], among: string[]): string[] => among.filter((glob) => select([glob], paths, at).length === 0);
  let missing = lacking(at.call ? changedFiles(['**'], at) : changedSince(progressAt(at), 0), globs);
  if (!at.call && missing.length > 0) missing = lacking(at.situation.generated?.(progressAt(at)) ?? [], missing);
  return missing.length > 0 && `${inWords(missing.map(code))} must change too.`;
}

function lacksReading(globs: string[], at: Occasion): Answer {
  const { read, changed } = progressAt(at);
  const known = [...Object.keys(read), ...Object.keys(changed), ...(at.path ? [at.path] : [])];
  const missing = globs.filter((glob) => !known.some((path) => globOfFile([glob], path, at.roots)));
  return missing.length > 0 && `Read ${inWords(missing.map(code))} first.`;
}

function lacksCheck(needs: string[], at: Occasion, entry: Entry): Answer {
  const progress = progressAt(at, needs);
  // Before a write, a read or another tool, once in the session will do.
  const globs = entry.run || entry.finish ? (entry.changed ?? ['**']) : undefined;
  const reasons = needs.flatMap((need) => {
    const [passed, failed, hidden] = (['passed', 'failed', 'hidden'] as const).map((kind) => timeOf(progress, kind, need)) as [
      number,
      number,
      number,
    ];
    const later = passed > failed && globs ? withoutIgnored(select(globs, changedSince(progress, passed), at), at) : [];
    if (passed > failed && later.length === 0) return [];
    const changed = Math.max(0, ...later.map((path) => timeOf(progress, 'changed', path)));
    if (hidden > Math.max(passed, failed, changed))
      return `${code(need)} must succeed first, and a pipe or a ";" hides whether it does: run it alone, or before "&&".`;
    if (failed > passed) return `${code(need)} failed when it last ran, and must succeed first.`;
    return later[0]
      ? `Run ${code(need)} again: ${code(namesOf(later[0], at.roots)[0] ?? '')} has changed since.`
      : `Run ${code(need)} first.`;
  });
  return reasons.length > 0 && reasons.join(' ');
}
