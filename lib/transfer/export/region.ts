import { failure } from '../../base/errors.ts';

// The part of somebody else's file that `export` owns: two marker lines and what is between them.

export const BEGIN = '<!-- clawlike:begin (written by "clawlike export"; edits up to the end marker are lost) -->';
export const END = '<!-- clawlike:end -->';

const MARKER = /^ {0,3}<!--\s*clawlike:(begin|end)\b/i;
const WHOLE_MARKER = /^ {0,3}<!--(?:(?!-->).)*-->\s*$/;
const FENCE = /^ {0,3}(`{3,}(?=[^`]*$)|~{3,})/;

/** The indexes of the marker lines. */
interface Region {
  begin: number;
  end: number;
}

export const hasRegion = (text: string): boolean => findMarkers(text.split('\n')).length > 0;

export function withoutRegion(text: string): string {
  const lines = text.split('\n');
  const region = findRegion(lines);
  return region ? lines.toSpliced(region.begin, region.end - region.begin + 1).join('\n') : text;
}

/** Replaces what is between the markers, or adds the region at the end. */
export function withRegion(text: string, content: string[]): string {
  const lines = text.split('\n');
  const region = findRegion(lines);
  if (region) return [...lines.slice(0, region.begin + 1), ...content, ...lines.slice(region.end)].join('\n');
  const gap = text === '' || text.endsWith('\n\n') ? '' : text.endsWith('\n') ? '\n' : '\n\n';
  return `${text}${gap}${[BEGIN, ...content, END].join('\n')}\n`;
}

/** Text that can neither pass for a marker nor comment one out. */
export function withoutMarkup(line: string): string {
  return line.replaceAll('<!--', '&lt;!--').replaceAll('-->', '--&gt;');
}

function findRegion(lines: string[]): Region | undefined {
  const markers = findMarkers(lines);
  const [first, second] = markers;
  if (!first) return undefined;
  const damaged = markers.find(({ index }) => !WHOLE_MARKER.test(lines[index] ?? ''));
  if (damaged) throw failure(`the marker on line ${damaged.index + 1} is damaged. It must end in "-->" and be alone on its line`);
  if (markers.length === 2 && first.kind === 'begin' && second?.kind === 'end') return { begin: first.index, end: second.index };
  const found = markers.slice(0, 6).map(({ kind, index }) => `${kind} on line ${index + 1}`);
  throw failure(
    `its markers do not pair up (${found.join(', ')}). Leave one "clawlike:begin" above one "clawlike:end", or delete them with the lessons between`,
  );
}

/** A marker in a block of code is an example. A fence that is never closed hides nothing, or no region could follow it. */
function findMarkers(lines: string[]): { kind: string; index: number }[] {
  const markers: { kind: string; index: number }[] = [];
  let open: { fence: string; markersBefore: number } | undefined;
  lines.forEach((line, index) => {
    const [kind, fence] = [MARKER.exec(line)?.[1], FENCE.exec(line)?.[1]];
    if (kind) markers.push({ kind: kind.toLowerCase(), index });
    else if (fence && !open) open = { fence, markersBefore: markers.length };
    else if (open && fence?.startsWith(open.fence) && line.trim() === fence) {
      markers.length = open.markersBefore;
      open = undefined;
    }
  });
  return markers;
}
