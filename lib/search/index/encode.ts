import { parseDocument } from '../../markdown/frontmatter.ts';
import { type Facts, factsOf, spanOf } from '../facts.ts';
import { lesserRuns, outline, withMarks } from '../outline.ts';
import { type Cursor, checksum, type Extent, putNumber, reserve } from './bytes.ts';
import { type Card, cardOf } from './card.ts';
import { type Block, FORMAT, type Header, TRAILER_BYTES } from './format.ts';
import { Inverter } from './invert.ts';

export interface Source {
  id: string;
  stamp: number;
  modified: number;
  text: string;
}

const BLOCK_KEYS = 48;
const MAX_NUMBER_BYTES = 5;

export function encodeSegment(sources: Source[]): Buffer {
  const out: Cursor = { bytes: new Uint8Array(), at: 0 };
  const inverter = new Inverter();
  const sessions = sources.map(({ text, modified }, number) => {
    const lines = text.split('\n');
    const unmarked = outline(lines);
    const { fields } = parseDocument(lines.slice(0, unmarked[0]?.to).join('\n'));
    const sections = withMarks(unmarked, fields);
    const facts = factsOf(fields);
    const lineStarts = inverter.add(number, lines, sections);
    const card = putJson(out, cardOf(facts, lines, sections, lineStarts));
    return {
      ...spanOf(fields, sections, modified),
      facts,
      card,
      words: lineStarts.at(-1) ?? 0,
      lesser: lesserRuns(sections, lineStarts),
    };
  });
  const [, length, sum] = putJson(out, {
    ids: sources.map(({ id }) => id),
    stamps: sources.map(({ stamp }) => stamp),
    sizes: sources.map(({ text }) => text.length),
    wordCounts: sessions.map(({ words }) => words),
    starts: sessions.map(({ start }) => start),
    ends: sessions.map(({ end }) => end),
    lesser: sessions.flatMap(({ lesser }, number): Header['lesser'] => (lesser.length > 0 ? [[number, lesser]] : [])),
    cards: sessions.flatMap(({ card }) => card),
    root: putWords(out, inverter),
    facts: putJson(
      out,
      sessions.map(({ facts }) => facts),
    ),
  });
  const trailer = Buffer.alloc(TRAILER_BYTES);
  for (const [index, value] of [length, sum, FORMAT].entries()) trailer.writeUInt32LE(value, 4 * index);
  return Buffer.concat([out.bytes.subarray(0, out.at), trailer]);
}

/** Returns the root of the tree of keys. */
function putWords(out: Cursor, inverter: Inverter): Block {
  const places: Cursor = { bytes: new Uint8Array(), at: 0 };
  let level: Block = { leaf: true, keys: [], extents: [] };
  for (const { key, form } of inverter.sortedKeys()) {
    level.keys.push(key);
    level.extents.push(...putPostings(out, inverter, form, places));
  }
  while (level.keys.length > BLOCK_KEYS) {
    const above: Block = { leaf: false, keys: [], extents: [] };
    for (let from = 0, to = BLOCK_KEYS; from < level.keys.length; from = to, to += BLOCK_KEYS) {
      const block = { leaf: level.leaf, keys: level.keys.slice(from, to), extents: level.extents.slice(3 * from, 3 * to) };
      above.keys.push(block.keys[0] ?? '');
      above.extents.push(...putJson(out, block));
    }
    level = above;
  }
  return level;
}

/** A session's places wait in `places`, because their length is written before them. */
function putPostings(out: Cursor, inverter: Inverter, form: number, places: Cursor): Extent {
  const start = out.at;
  let current = -1;
  let count = 0;
  let last = 0;
  const finishSession = (): void => {
    if (count === 0) return;
    reserve(out, places.at + 3 * MAX_NUMBER_BYTES);
    putNumber(out, current);
    putNumber(out, count);
    putNumber(out, places.at);
    for (let at = 0; at < places.at; at++) out.bytes[out.at++] = places.bytes[at] ?? 0;
    places.at = count = last = 0;
  };
  inverter.each(form, (session, placeAndPart) => {
    if (session !== current) finishSession();
    current = session;
    count++;
    reserve(places, MAX_NUMBER_BYTES);
    putNumber(places, placeAndPart - last);
    last = placeAndPart & ~3;
  });
  finishSession();
  return extentFrom(out, start);
}

function putJson(out: Cursor, value: Block | Card | Facts[] | Header): Extent {
  const bytes = Buffer.from(JSON.stringify(value));
  reserve(out, bytes.length);
  out.bytes.set(bytes, out.at);
  out.at += bytes.length;
  return extentFrom(out, out.at - bytes.length);
}

function extentFrom(out: Cursor, start: number): Extent {
  return [start, out.at - start, checksum(out.bytes.subarray(start, out.at))];
}
