import { clip } from '../../base/text.ts';
import { inert } from '../../curation/commit-message.ts';
import { askGit, COMMITTER } from '../../git/git.ts';
import { readBlobs } from '../../git/objects.ts';
import type { Person } from '../../git/person.ts';
import { keysIn, withKey } from '../../lessons/journal/format.ts';
import type { Item } from './items.ts';

export interface Style {
  /** What a subject starts with, such as `chore: `. With none, it is a sentence. */
  prefix: string;
  signOff: string | undefined;
}

const WIDTH = 72;
const SAMPLE = 50;
const CONVENTIONAL = /^(?:feat|fix|chore|docs|refactor|test|build|ci|perf|style|revert)(?:\([^)]+\))?!?: /;
const COMMITLINT_FILE = /^(?:\.commitlintrc(?:\.\w+)?|commitlint\.config\.\w+)$/m;

/** How the commits up to `tip` are written, or have to be. */
export async function readStyle(top: string, tip: string, { author }: Person): Promise<Style> {
  const [log = '', names = '', [manifest]] = await Promise.all([
    askGit(top, ['log', '--no-merges', `--max-count=${SAMPLE}`, '--format=%x00%ae %B', tip, '--']),
    askGit(top, ['ls-tree', '--name-only', tip]),
    readBlobs(top, [`${tip}:package.json`]),
  ]);
  const commits = log
    .split('\0')
    .slice(1)
    .filter((entry) => !entry.startsWith(`${COMMITTER.email} `) && keysIn(entry).length === 0);
  const messages = commits.map((entry) => entry.slice(entry.indexOf(' ') + 1));
  const isUsual = (pattern: RegExp): boolean => messages.filter((message) => pattern.test(message)).length > messages.length / 2;
  const isLinted = COMMITLINT_FILE.test(names) || /"@?commitlint["/]/.test(manifest?.toString('utf8') ?? '');
  return {
    // No scope, since a repository may allow only its own.
    prefix: isLinted || isUsual(CONVENTIONAL) ? 'chore: ' : isUsual(/^[a-z][\w./-]*: /) ? 'clawlike: ' : '',
    signOff: isUsual(/^Signed-off-by: /m) ? author.replace(/>[^>]*$/, '>') : undefined,
  };
}

/** commitlint wants a subject in lower case with no full stop, and no line over 100 characters. */
export function subjectOf({ prefix }: Style, verb: string, text: string): string {
  if (prefix === '') return clip(`${verb.charAt(0).toUpperCase()}${verb.slice(1)}: ${inert(text)}`, WIDTH);
  const lead = `${prefix}${verb} "`;
  return `${lead}${clip(inert(text).replace(/\.$/, '').replaceAll('"', "'"), WIDTH - lead.length - 1)}"`;
}

export function publishedMessage(style: Style, { id, change, lesson, key, quote }: Item): string {
  const verb = change === 'edit' && lesson.status === 'archived' ? 'retire' : change;
  const subject = subjectOf(style, verb, lesson.text);
  const trailers = [
    ['Lesson', id],
    ['Session', change === 'learn' ? lesson.source.session : undefined],
    ['Taught-by', lesson.source.author],
    ...(change === 'forget' ? [] : lesson.supersedes.map((old) => ['Supersedes', old])),
    ['Signed-off-by', style.signOff],
  ];
  const paragraphs = [
    subject,
    subject.includes('…') ? quoted(clip(lesson.text, 1_000)) : '',
    quote ? `In their words:\n${quoted(clip(quote, 600))}` : '',
    trailers.flatMap(([name, value]) => (value ? clip(`${name}: ${inert(value)}`, 100) : [])).join('\n'),
  ];
  return withKey(paragraphs.filter(Boolean).join('\n\n'), key);
}

/** Behind a mark, no line of the user's can pass for a trailer such as BREAKING CHANGE. */
const quoted = (text: string): string =>
  Array.from(inert(text).matchAll(/\S.{0,69}(?= |$)|\S{1,69}[\udc00-\udfff]?/g), ([line]) => `> ${line}`).join('\n');
