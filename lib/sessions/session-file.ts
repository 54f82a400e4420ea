import { type Fields, parseDocument, renderDocument } from '../markdown/frontmatter.ts';
import { applyMarks, type Marked, marksAsFields } from './turn-marks.ts';

export const SESSION_FORMAT = 1;

export type Role = 'user' | 'assistant';

export interface Turn extends Marked {
  role: Role;
  at: string;
  /** Markdown as stored. `turn-body.ts` reads and writes it. */
  body: string;
}

export interface Session {
  id: string;
  fields: Fields;
  /** Whatever stands before the first heading in a file from elsewhere. */
  preamble: string;
  /** Markdown as stored, like a turn's body. */
  summary: string;
  turns: Turn[];
}

const HEADING = /^## (User|Assistant|Summary)(?: {1,9}[—–-] (.*)| {1,9}\((.*)\) {0,9}| *)$/gm;

export function emptySession(id: string): Session {
  return { id, fields: {}, preamble: '', summary: '', turns: [] };
}

export function parseSession(id: string, text: string): Session {
  const { fields, body } = parseDocument(text);
  // One heading at a time: a session can have tens of thousands.
  const headings = new RegExp(HEADING);
  let heading = headings.exec(body);
  const session = { ...emptySession(id), fields, preamble: body.slice(0, heading?.index).trim() };
  while (heading) {
    const { 0: line, 1: name, 2: dashed, 3: bracketed, index } = heading;
    heading = headings.exec(body);
    const content = trimBlankLines(body.slice(index + line.length, heading?.index));
    if (name === 'Summary') session.summary = [session.summary, content].filter(Boolean).join('\n\n');
    else
      session.turns.push({ role: name === 'User' ? 'user' : 'assistant', at: (dashed ?? bracketed ?? '').trim(), body: content });
  }
  return { ...session, fields: applyMarks(fields, session.turns) };
}

/** As UTF-8, without first making one string of a session that may run to tens of megabytes, at two bytes a character. */
export function encodeSession(session: Session): Buffer {
  const length = session.turns.reduce((sum, { at, body }) => sum + at.length + body.length + AROUND_TURN, 0);
  let bytes: Buffer | undefined;
  let end = 0;
  for (const piece of piecesOf(session)) {
    // The first piece holds all that stands before the turns. No character takes over three bytes, and unwritten pages cost no memory.
    bytes ??= Buffer.allocUnsafe(3 * (piece.length + length));
    end += bytes.write(piece, end);
  }
  return (bytes as Buffer).subarray(0, end);
}

export const renderSession = (session: Session): string => [...piecesOf(session)].join('');

const PIECE_LENGTH = 32_000;
const AROUND_TURN = '\n\n## Assistant — \n\n'.length;

function* piecesOf({ fields, preamble, summary, turns }: Session): Generator<string> {
  const opening = [preamble, summary && `## Summary\n${summary}`].filter(Boolean).join('\n\n');
  let piece = renderDocument({ ...fields, ...marksAsFields(turns) }, opening);
  let gap = opening === '' ? '' : '\n\n';
  for (const turn of turns) {
    piece += gap + renderTurn(turn);
    gap = '\n\n';
    if (piece.length < PIECE_LENGTH) continue;
    yield piece;
    piece = '';
  }
  yield `${piece}\n`;
}

export function renderTurn(turn: Turn): string {
  return headingOf(turn) + turn.body;
}

function headingOf({ role, at }: Turn): string {
  return `## ${role === 'user' ? 'User' : 'Assistant'}${at && ` — ${at}`}\n`;
}

export function isNewerFormat(session: Session): boolean {
  return Number(session.fields.format) > SESSION_FORMAT;
}

function trimBlankLines(text: string): string {
  return text.slice(text.lastIndexOf('\n', text.length - text.trimStart().length) + 1).trimEnd();
}
