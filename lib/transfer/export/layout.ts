import { failure } from '../../base/errors.ts';
import { compareText, count, oneLine } from '../../base/text.ts';
import type { OwnMemory } from '../../context/host-files.ts';
import { KINDS, type Kind, type Lesson } from '../../lessons/lesson.ts';
import { withoutImports } from '../../markdown/imports.ts';
import { redact } from '../../redact/redact.ts';
import { withoutMarkup, withoutRegion, withRegion } from './region.ts';

export interface MemoryLayout {
  /** The lines of the region in the index. */
  index: string[];
  /** The lessons that the index has no room for. */
  topics: Map<Kind, Lesson[]>;
}

const HEADING = '## Lessons learned';

export const topicName = (kind: Kind): string => `clawlike-${kind}s.md`;

/** The order depends on nothing but the lessons, so that every clone writes the same lines. */
export function inExportOrder(lessons: Lesson[]): Lesson[] {
  const key = ({ kind, created = '', id }: Lesson): string => `${KINDS.indexOf(kind)} ${created} ${id}`;
  return lessons.toSorted((a, b) => compareText(key(a), key(b)));
}

export function regionLines(lessons: Lesson[]): string[] {
  return lessons.length > 0 ? [HEADING, ...lessons.map(bullet)] : [];
}

/** Fills the index as far as the host loads it, and moves the rest to a topic file for each kind. */
export function layOutMemory(indexText: string, lessons: Lesson[], { loadedLines, loadedBytes }: OwnMemory): MemoryLayout {
  const frame = withRegion(indexText, []);
  const room = { lines: loadedLines - 1 - frame.trimEnd().split('\n').length, bytes: loadedBytes - Buffer.byteLength(frame) };
  const lines = regionLines(lessons);
  for (let inIndex = Math.min(lessons.length, Math.max(0, room.lines)); inIndex >= 0; inIndex--) {
    const topics = byKind(lessons.slice(inIndex));
    const links = [...topics].map(
      ([kind, rest]) => `- [${topicName(kind)}](${topicName(kind)}) — ${count(rest.length, `more ${kind}`)}`,
    );
    const index = [...lines.slice(0, inIndex + 1), ...links];
    if (index.length === 0 || (index.length <= room.lines && Buffer.byteLength(index.join('\n')) < room.bytes))
      return { index, topics };
  }
  const own = count(withoutRegion(indexText).trimEnd().split('\n').length, 'line');
  throw failure(
    `Claude Code loads only its first ${loadedLines} lines or ${loadedBytes / 1000} KB, and its own ${own} leave no room. Shorten it, or export to CLAUDE.local.md`,
  );
}

function byKind(lessons: Lesson[]): Map<Kind, Lesson[]> {
  const groups = KINDS.map((kind): [Kind, Lesson[]] => [kind, lessons.filter((lesson) => lesson.kind === kind)]);
  return new Map(groups.filter(([, group]) => group.length > 0));
}

/** Other agents have no triggers, so a lesson says in words which files it is about. */
function bullet({ text, paths }: Lesson): string {
  const scope = paths.length > 0 ? ` (Files: ${paths.map((glob) => `\`${glob}\``).join(', ')})` : '';
  return `- ${withoutImports(withoutMarkup(oneLine(redact(text + scope))))}`;
}
