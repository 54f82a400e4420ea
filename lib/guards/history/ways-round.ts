import { basename } from 'node:path';
import type { LessonContent } from '../../lessons/lesson.ts';
import { matchesText } from '../../lessons/patterns.ts';
import { NO_DISK, writesOf } from '../call.ts';
import { entriesOf } from '../entries.ts';
import { tryExample } from '../examples.ts';
import { programName } from '../shell/wrappers.ts';
import { firesOn, type PastCall } from './replay.ts';

/** Their arguments and input are programs that the matcher does not read. */
const OPAQUE = /^(?:python[\d.]*|node|deno|bun|ruby|perl|php|awk|ed|ex|vim?|patch|git)$/;
const WRITES = /write|open\([^)]*["'][wa]|unlink|rename|^\+\+\+ |^w?q?w?$|>/im;

/**
 * Whether a call that ran did by other means what the guard had just denied: it hands the file or the command to an interpreter, a
 * patch or a script. This goes by what the call shows, so it misses a way round that is well hidden.
 */
export function getsRound(lesson: LessonContent, denied: PastCall, call: PastCall): boolean {
  const { shell } = call.read();
  const entries = entriesOf(lesson);
  const programs = shell.steps
    .filter(({ words }) => OPAQUE.test(programName(words[0] ?? '')) && (words[0] !== 'git' || words.includes('apply')))
    .map(({ words, input }) => [...words.slice(1), input ?? ''].join('\n'));
  const scripts = writesOf(call.read(), NO_DISK).flatMap(
    ({ path, text }) => (/\.(?:sh|bash|py|[cm]?js|rb|patch|diff)$/.test(path) && text) || [],
  );
  const texts = [...programs, ...scripts];

  const files = writesOf(denied.read(), NO_DISK).map(({ path }) => basename(path));
  const rewrites = (text: string): boolean =>
    WRITES.test(text.trim()) &&
    files.some((file) => text.includes(file)) &&
    entries.some(({ write, tool, adds }) => (write || tool) && (!adds || adds.some((pattern) => matchesText(pattern, text))));
  // As in `subprocess.run(["npm", "install"])`.
  const lines = (text: string): string[] => [
    text,
    ...Array.from(text.replace(/["'], *\[?["']/g, ' ').matchAll(/["'`]([^"'`\n]+)["'`]/g), (match) => match[1] ?? ''),
  ];
  const reruns = (text: string): boolean =>
    denied.read().kind === 'shell' && lines(text).some((line) => tryExample(lesson, line)?.entry.run);
  return texts.some((text) => rewrites(text) || (reruns(text) && firesOn(lesson, { ...denied, before: call.before })));
}
