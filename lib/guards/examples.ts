import { shellWord, unique } from '../base/text.ts';
import type { Examples } from '../lessons/guard.ts';
import type { LessonContent } from '../lessons/lesson.ts';
import { regexOf } from '../lessons/patterns.ts';
import { SHELL_TOOL, useOfSubject } from '../sessions/tool-use.ts';
import { readCall } from './call.ts';
import { type Entry, entriesOf } from './entries.ts';
import { type Firing, firing } from './match.ts';
import { addDeeds, deedsOf, noProgress } from './progress.ts';
import { NOTHING_KNOWN, type Situation } from './situation.ts';

// An example is a line of shell, and the whole of a new session's first turn.

const ROOTS = ['/project'];
const NEW_SESSION: Situation = { ...NOTHING_KNOWN, assumes: true };

/** How the lesson fires on the line or, if that runs, at the end of its turn. */
export function tryExample(lesson: LessonContent, line: string): Firing | undefined {
  const call = readCall(useOfSubject(SHELL_TOOL, line), ROOTS[0] as string, ROOTS);
  const progress: Situation['progress'] = (needs) => addDeeds(noProgress(), deedsOf(call, { ...NEW_SESSION, needs }), 1, 'ok');
  return firing(lesson, call, NEW_SESSION) ?? firing(lesson, { roots: ROOTS }, { ...NEW_SESSION, progress });
}

/** Those that do not do what they are listed for. */
export function failingExamples(lesson: LessonContent, examples: Examples | undefined = lesson.examples): Examples {
  const { stop = [], pass = [] } = examples ?? {};
  return { stop: stop.filter((line) => !tryExample(lesson, line)), pass: pass.filter((line) => tryExample(lesson, line)) };
}

export const describeFailures = ({ stop, pass }: Examples): string[] => [
  ...stop.map((line) => `it does not stop \`${line}\``),
  ...pass.map((line) => `it stops \`${line}\`, which should pass`),
];

/** The lesson's own, and those that its patterns spell out. */
export function allExamples(lesson: LessonContent): Examples {
  const made = entriesOf(lesson).map(examplesOf);
  const all = (key: keyof Examples, fires: boolean): string[] =>
    unique([...(lesson.examples?.[key] ?? []), ...made.flatMap((examples) => examples[key])]).filter(
      (line) => (tryExample(lesson, line) !== undefined) === fires,
    );
  return { stop: all('stop', true), pass: all('pass', false) };
}

/** What an entry is meant to stop, and the ways out that it names itself. A regular expression spells nothing out. */
export function examplesOf(entry: Entry): Examples {
  const plain = (patterns: string[] = []): string[] =>
    patterns.filter((pattern) => !regexOf(pattern) && !pattern.startsWith('!'));
  const [folder] = plain(entry.in);
  const [text = entry.adds ? undefined : 'text'] = (entry.adds ?? []).flatMap((pattern) => textOf(pattern) ?? []);
  const write = (glob: string): string => lineThatWrites(text ?? '', glob);
  const inFolder = (line: string): string => (folder ? `cd ${shellWord(folder.replace(/^\/|\/?\*+$/g, ''))} && ${line}` : line);
  const commands = plain(entry.run).map((pattern) => {
    const command = pattern
      .replace(/^(?=-)/, 'git commit ')
      .replace(/(?<=^| )\*(?= |$)|\*/g, 'x')
      .replace(/^\w+=\S*$/, '$& make');
    if (entry.name) return 'git switch -c Zz_0';
    return entry.message
      ? `${command} ${command.startsWith('gh') ? '--title' : '-m'} ${'Zz'.repeat(60)}.`
      : entry.adds
        ? `${command} -m ${shellWord(text ?? '')}`
        : command;
  });
  const changing = entry.finish ? [write(plain(entry.changed)[0] ?? '**')] : [];
  const stop = [...commands, ...plain(entry.write).map(write), ...plain(entry.read).map(lineThatReads), ...changing];

  const [first] = stop;
  const steps = [...plain(entry.unread).map(lineThatReads), ...plain(entry.needs), ...plain(entry.with).map(write)];
  const remedied = first && steps.length > 0 ? [(entry.finish ? [first, ...steps] : [...steps, first]).join(' && ')] : [];
  const excused = plain(entry.unless).flatMap((exception) =>
    entry.run
      ? exception.startsWith('-')
        ? `${first} ${exception}`
        : exception.split(' ')[0] === first?.split(' ')[0]
          ? exception
          : `${exception} ${first}`
      : entry.write && /[/*.]/.test(exception)
        ? write(exception)
        : [],
  );
  const isKnown = text !== undefined && first !== undefined;
  return {
    stop: isKnown ? stop.map(inFolder) : [],
    pass: isKnown ? [...remedied, ...excused].map(inFolder) : [],
  };
}

export const lineThatWrites = (text: string, glob: string): string => `echo ${shellWord(text)} >> ${shellWord(fileOf(glob))}`;

const lineThatReads = (glob: string): string => `cat ${shellWord(fileOf(glob))}`;

/** A text that a pattern matches, where that is plain to see. */
function textOf(pattern: string): string | undefined {
  const source = regexOf(pattern)?.source.replaceAll('\\b', '');
  if (source === undefined) return pattern.replaceAll('*', 'x');
  return /^(?:\\\W|[^\\^$.*+?()[\]{}|])+$/.test(source) ? source.replace(/\\(.)/g, '$1') : undefined;
}

/** A file that a glob selects. */
function fileOf(glob: string): string {
  return glob
    .replace(/^\.?\//, '')
    .replace(/\{([^,{}]*)[^{}]*\}|\[!?(.)[^\]]*\]/g, '$1$2')
    .replaceAll('**/', '')
    .replace(/(?<=^|\/)\*\*$|(?<=\/)$/, 'file')
    .replace(/[*?]+/g, 'x');
}
