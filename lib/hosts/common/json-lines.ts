import { closeSync, openSync, readSync } from 'node:fs';
import { parseObject } from '../../base/json.ts';
import { MEGABYTE } from '../../base/units.ts';

export interface JsonLine {
  /** Usually one object. None if the line is damaged, and several if two writes ran together. */
  values: Record<string, unknown>[];
  /** The offset just past the line. */
  end: number;
  /** The line had content that could not be read. */
  lost: boolean;
}

const CHUNK = 256 * 1024;
/** A longer line is read with its strings shortened, which drops images and tool output and keeps the words beside them. */
const LONG_LINE = 4 * MEGABYTE;
const LONG_STRING = MEGABYTE;
const MAX_LINE = 12 * MEGABYTE;
const CUT = Buffer.from(' […cut at 1 MB]');
const [NEWLINE, QUOTE, BACKSLASH] = [0x0a, 0x22, 0x5c];

/** Streams a JSONL file in bounded memory. A last line that is still being written is left for the next read. */
export function* readJsonLines(path: string, offset: number): Generator<JsonLine> {
  const file = openSync(path, 'r');
  const chunk = Buffer.allocUnsafe(CHUNK);
  let line = new PartialLine();
  try {
    let position = offset;
    // The last read may have taken a whole entry before its line was ended. Stray bytes after it lose nothing.
    let isRemainder = offset > 0 && readSync(file, chunk, 0, 1, offset - 1) === 1 && chunk[0] !== NEWLINE;
    for (let size = readSync(file, chunk, 0, CHUNK, position); size > 0; size = readSync(file, chunk, 0, CHUNK, position)) {
      const bytes = chunk.subarray(0, size);
      let start = 0;
      for (let stop = bytes.indexOf(NEWLINE); stop !== -1; stop = bytes.indexOf(NEWLINE, start)) {
        let text: string | undefined;
        if (line.isEmpty) text = bytes.toString('utf8', start, stop);
        else {
          text = line.add(bytes.subarray(start, stop)).text();
          line = new PartialLine();
        }
        start = stop + 1;
        const values = text === undefined ? [] : parseLine(text);
        yield { values, end: position + start, lost: values.length === 0 && !isRemainder && text?.trim() !== '' };
        isRemainder = false;
      }
      line.add(bytes.subarray(start));
      position += size;
    }
    const last = line.isEmpty ? undefined : parseObject(line.text() ?? '');
    if (last) yield { values: [last], end: position, lost: false };
  } finally {
    closeSync(file);
  }
}

/** A line that spans chunks. */
class PartialLine {
  private parts: Buffer[] = [];
  private length = 0;
  private shortening = false;
  private inString = false;
  private stringLength = 0;
  /** Bytes left of the current escape sequence; -1 just after its backslash. */
  private escape = 0;
  private dropping = false;

  get isEmpty(): boolean {
    return this.length === 0;
  }

  add(bytes: Buffer): this {
    if (this.length > MAX_LINE) return this;
    const kept = this.shortening ? this.shorten(bytes) : Buffer.from(bytes);
    this.parts.push(kept);
    this.length += kept.length;
    if (!this.shortening && this.length > LONG_LINE) {
      const earlier = this.parts;
      [this.parts, this.length, this.shortening] = [[], 0, true];
      for (const part of earlier) this.add(part);
    }
    return this;
  }

  text(): string | undefined {
    return this.length > MAX_LINE ? undefined : Buffer.concat(this.parts).toString('utf8');
  }

  private shorten(bytes: Buffer): Buffer {
    if (this.dropping && this.escape === 0 && !bytes.includes(QUOTE) && !bytes.includes(BACKSLASH)) return Buffer.alloc(0);
    const kept: Buffer[] = [];
    let from = 0;
    for (let index = 0; index < bytes.length; index++) {
      const byte = bytes[index] as number;
      if (this.escape !== 0) this.escape = this.escape > 0 ? this.escape - 1 : byte === 0x75 ? 4 : 0;
      else if (byte === QUOTE) {
        if (this.dropping) from = index;
        [this.inString, this.stringLength, this.dropping] = [!this.inString, 0, false];
      } else if (this.inString) {
        const startsCharacter = (byte & 0xc0) !== 0x80;
        if (++this.stringLength > LONG_STRING && !this.dropping && startsCharacter) {
          kept.push(bytes.subarray(from, index), CUT);
          this.dropping = true;
        }
        if (byte === BACKSLASH) this.escape = -1;
      }
    }
    if (!this.dropping) kept.push(bytes.subarray(from));
    return Buffer.concat(kept);
  }
}

function parseLine(text: string): Record<string, unknown>[] {
  const whole = parseObject(text);
  if (whole) return [whole];
  // A crash can leave half an entry with the next one written straight after it.
  return text
    .trim()
    .split(/(?=\{"parentUuid":)/, 50)
    .flatMap(balancedObjects);
}

function balancedObjects(text: string): Record<string, unknown>[] {
  const found: Record<string, unknown>[] = [];
  let [depth, start, inString] = [0, 0, false];
  for (let index = 0; index < text.length; index++) {
    const character = text[index];
    if (inString) {
      if (character === '\\') index++;
      else inString = character !== '"';
    } else if (character === '{' && depth++ === 0) start = index;
    else if (character === '"') inString = depth > 0;
    else if (character === '}' && depth > 0 && --depth === 0) {
      const value = parseObject(text.slice(start, index + 1));
      // The tail of a damaged entry holds objects too, such as a subagent's messages.
      if (value && (start === 0 || 'sessionId' in value || 'parentUuid' in value)) found.push(value);
    }
  }
  return found;
}
