import { clip, oneLine } from '../base/text.ts';
import { terms } from '../base/tokens.ts';
import { visibleLines } from '../context/files.ts';
import type { Knowledge } from '../curation/curator.ts';
import { lessonLine, type Status } from '../lessons/lesson.ts';
import { inertText } from '../markdown/prose.ts';

const KNOWN_CHARACTERS = 8_000;
const REJECTED_CHARACTERS = 3_000;

/** The contracts, and as much of what is known or rejected as fits, nearest to `topic` first. */
export function showMemory({ files, lessons }: Knowledge, topic: string): string {
  const withStatus = (...statuses: Status[]): typeof lessons => lessons.filter(({ status }) => statuses.includes(status));
  const known = [
    ...withStatus('active', 'candidate', 'disabled').map((lesson) => `${lessonLine(lesson, 240)} (id: ${lesson.id})`),
    ...files
      .flatMap(visibleLines)
      .filter((line) => /^[^#]/.test(line))
      .map((line) => clip(oneLine(line).replace(/^[-*] /, ''), 240)),
  ];
  const rejected = withStatus('rejected').map((lesson) => lessonLine(lesson, 240));
  const section = (title: string, lines: string[]): string =>
    `# ${title}\n${lines.map((line) => `- ${line}`).join('\n') || '(none)'}`;
  const sections = [
    section(
      'Context files and their contracts',
      files.map(({ name, contract }) => `${name}: ${contract}`),
    ),
    section('Already known', nearest(known, topic, KNOWN_CHARACTERS)),
    section('Rejected before', nearest(rejected, topic, REJECTED_CHARACTERS)),
  ];
  return inertText(sections.join('\n\n'));
}

function nearest(lines: string[], topic: string, characters: number): string[] {
  const wanted = new Set(terms(topic));
  const ranked = lines
    .map((line) => ({ line, shared: new Set(terms(line).filter((term) => wanted.has(term))).size }))
    .sort((a, b) => b.shared - a.shared);
  let left = characters;
  return ranked.flatMap(({ line }) => {
    left -= line.length;
    return left >= 0 ? line : [];
  });
}
