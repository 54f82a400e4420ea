import { count, oneLine, tokenWeight } from '../base/text.ts';
import { inertText } from '../markdown/prose.ts';

export interface Layer {
  name: string;
  path: string;
  contract: string;
  body: string[];
  /** Lines after `body` that lie too far into the file for any envelope to reach. */
  unread?: number;
  /** What it has to fit, where that is not the envelope's cap. */
  room?: string;
  /** One line for each lesson. These are cut last: a person accepted each one. */
  lessons: string[];
}

export interface Cut {
  name: string;
  lines: number;
  lessons: number;
}

export interface Fitted {
  layers: Layer[];
  cuts: Cut[];
}

const NOTICE_TOKENS = 45;

const weightOfLine = (line: string): number => tokenWeight(line) + 0.25;
const weightOf = (lines: string[]): number => lines.reduce((sum, line) => sum + weightOfLine(line), 0);
export const contentTokens = (layer: Layer): number => weightOf(layer.body) + weightOf(layer.lessons);

/** Cuts whole lines from the largest layers until their content fits in `budget` tokens. Each cut names itself. */
export function fitLayers(layers: Layer[], budget: number): Fitted {
  const sizes = layers.map(contentTokens);
  const ceiling = findCeiling(sizes, budget);
  const cuts: Cut[] = [];
  const fitted = layers.map((layer, index) => {
    if ((sizes[index] ?? 0) <= ceiling && !layer.unread) return layer;
    const lessons = keepWithin(layer.lessons, ceiling - NOTICE_TOKENS);
    const body = keepWithin(layer.body, ceiling - NOTICE_TOKENS - weightOf(lessons));
    const lines = layer.body.length - body.length + (layer.unread ?? 0);
    const cut = { name: layer.name, lines, lessons: layer.lessons.length - lessons.length };
    cuts.push(cut);
    return { ...layer, body, lessons: [...lessons, describeCut(layer, cut)] };
  });
  return { layers: fitted, cuts };
}

/** The layer at its longest under any budget: all of its lines, and the longest notice of a cut. */
export function withRoomForNotice(layer: Layer): Layer {
  const cut = { name: layer.name, lines: layer.body.length + (layer.unread ?? 0), lessons: layer.lessons.length };
  return cut.lines + cut.lessons === 0 ? layer : { ...layer, lessons: [...layer.lessons, describeCut(layer, cut)] };
}

/** The size to which the largest layers must be levelled so that all fit. */
export function findCeiling(sizes: number[], budget: number): number {
  let left = budget;
  const ascending = sizes.toSorted((a, b) => a - b);
  for (const [index, size] of ascending.entries()) {
    const share = left / (ascending.length - index);
    if (size > share) return Math.max(0, share);
    left -= size;
  }
  return Number.POSITIVE_INFINITY;
}

/** The leading lines that fit. One enormous line is passed over, so that it does not take the rest with it. */
function keepWithin(lines: string[], budget: number): string[] {
  const kept: string[] = [];
  let left = budget;
  for (const line of lines) {
    const weight = weightOfLine(line);
    if (weight <= left) {
      kept.push(line);
      left -= weight;
    } else if (weight <= budget / 2) break;
  }
  return kept;
}

function describeCut({ path, room = 'CLAWLIKE_MAX_TOKENS' }: Layer, { lines, lessons }: Cut): string {
  const notes = [
    lines > 0 && `${count(lines, 'line')} cut to fit ${room}; read ${inertText(oneLine(path))} for the rest`,
    lessons > 0 && `${count(lessons, 'lesson')} cut to fit; "clawlike lessons" lists all`,
  ];
  return `[Truncated: ${notes.filter(Boolean).join('. ')}.]`;
}
