import { clip, oneLine } from '../base/text.ts';
import { terms } from '../base/tokens.ts';
import type { Knowledge } from '../curation/curator.ts';
import { linesOfContext } from '../curation/written-lines.ts';
import { lessonLine, type Status } from '../lessons/lesson.ts';
import { inertText } from '../markdown/prose.ts';

const KNOWN_CHARACTERS = 8_000;
const WRITTEN_CHARACTERS = 2_500;
const REJECTED_CHARACTERS = 3_000;

/** A list in a prompt. */
export const section = (title: string, lines: string[]): string =>
  inertText(`# ${title}\n${lines.map((line) => `- ${line}`).join('\n') || '(none)'}`);

/** The contracts, and as much of what is known or rejected as fits, nearest to `topic` first. */
export function showMemory({ files, lessons, written = [] }: Knowledge, topic: string): string {
  const withStatus = (...statuses: Status[]): typeof lessons => lessons.filter(({ status }) => statuses.includes(status));
  const known = [
    ...withStatus('active', 'candidate', 'disabled')
      .filter(({ enforces }) => !enforces)
      .map((lesson) => `${lessonLine(lesson, 240)} (id: ${lesson.id})`),
    ...linesOfContext(files).map(({ text }) => clip(oneLine(text), 240)),
  ];
  const rejected = withStatus('rejected').map((lesson) => lessonLine(lesson, 240));
  const sections = [
    section(
      'Context files and their contracts',
      files.map(({ name, contract }) => `${name}: ${contract}`),
    ),
    section('Already known', nearest(known, topic, KNOWN_CHARACTERS)),
    section(
      'Written elsewhere, in files that the agent loads',
      nearest(
        written.map(({ name, text }) => `[${name}] ${clip(text, 400)}`),
        topic,
        WRITTEN_CHARACTERS,
        true,
      ),
    ),
    section('Rejected before', nearest(rejected, topic, REJECTED_CHARACTERS)),
  ];
  return sections.join('\n\n');
}

/** A term counts for more the fewer lines have it, and a long line has more chances. */
function nearest(lines: string[], topic: string, characters: number, onlyRelated: boolean = false): string[] {
  const wanted = new Set(terms(topic));
  const termsOfLines = lines.map((line) => new Set(terms(line)));
  const holders = new Map<string, number>();
  for (const own of termsOfLines) for (const term of own) holders.set(term, (holders.get(term) ?? 0) + 1);
  const closeness = (own: Set<string>): number =>
    [...own].reduce((sum, term) => sum + (wanted.has(term) ? Math.log(1 + lines.length / (holders.get(term) ?? 1)) : 0), 0) /
    Math.sqrt(5 + own.size);
  const ranked = lines
    .map((line, index) => ({ line, score: closeness(termsOfLines[index] ?? new Set()) }))
    .sort((a, b) => b.score - a.score);
  let left = characters;
  return ranked
    .filter(({ score }) => score > 0 || !onlyRelated)
    .flatMap(({ line }) => {
      left -= line.length;
      return left >= 0 ? line : [];
    });
}
