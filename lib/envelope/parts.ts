import { clip, head, printable } from '../base/text.ts';
import { attribute } from '../markdown/prose.ts';
import type { Layer } from './truncate.ts';

const FRAME = 220;
const CLOSE = '</layer>';

/** Escaping can make a value six times as long, and the tag must leave room in its part. */
function openingTag({ name, path, contract }: Layer): string {
  const value = (text: string, length: number): string => clip(attribute(printable(text)), length);
  return `<layer name="${value(name.replace(/\.md$/i, ''), 500)}" path="${value(path, 1_500)}" contract="${value(contract, 6_000)}"`;
}

/**
 * Splits the envelope into parts that the host delivers whole. They arrive in any order, so each stands alone.
 * The first leaves `reserved` characters free.
 */
export function packParts(introduction: string, layers: Layer[], partLength: number, reserved: number = 0): string[] {
  const free = partLength - FRAME;
  const parts: string[] = [];
  const room = (): number => (parts.length === 0 ? free - reserved : free);
  let current = `${introduction}\n`;
  const flush = (): void => {
    parts.push(current);
    current = '';
  };
  for (const layer of layers) {
    const opening = openingTag(layer);
    const continued = `${opening.slice(0, opening.indexOf(' contract="'))} continued="true">\n`;
    const longest = free - continued.length - CLOSE.length - 2;
    const lines = [...layer.body, ...layer.lessons].flatMap((line) => splitLine(line, longest));
    if (current.length + opening.length + CLOSE.length + 3 > room()) flush();
    current += `${opening}>${lines.length > 0 ? '\n' : ''}`;
    for (const line of lines) {
      if (current.length + line.length + CLOSE.length + 2 > room()) {
        current += `${CLOSE}\n`;
        flush();
        current = continued;
      }
      current += `${line}\n`;
    }
    current += `${CLOSE}\n`;
  }
  flush();
  return parts;
}

/** On resume the host keeps old parts beside new ones, and does not repeat a part that is unchanged. */
export function labelParts(parts: string[]): string[] {
  return parts.map((content, index) => {
    const [number, total] = [index + 1, parts.length];
    const label = `Project memory, part ${number} of ${total}. It replaces any earlier part ${number}; parts past ${total} no longer hold.`;
    return `<persistent-memory part="${number}" of="${total}">\n${label}\n${content}</persistent-memory>`;
  });
}

function splitLine(line: string, longest: number): string[] {
  const pieces: string[] = [];
  let rest = line;
  while (rest.length > longest) {
    const space = rest.lastIndexOf(' ', longest);
    const piece = head(rest, space > longest * 0.9 ? space : longest);
    pieces.push(piece);
    rest = rest.slice(piece.length);
  }
  return [...pieces, rest];
}
