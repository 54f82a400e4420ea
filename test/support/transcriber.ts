import { appendFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { decodeText } from '../../lib/base/encoding.ts';
import { hostAccess } from '../../lib/hosts/registry.ts';
import { transcribe } from '../../lib/recording/transcribe.ts';
import { parseSession, renderSession } from '../../lib/sessions/session-file.ts';
import { proseOf } from '../../lib/sessions/turn-body.ts';
import { scratchFolder } from './scratch.ts';

const { transcripts } = hostAccess();
const folder = scratchFolder();
let made = 0;

/** A transcript and its session, which pass through text between readings as they do on disk. */
export class Transcriber {
  readonly path = join(folder, `${made++}.jsonl`);
  file = '';
  cursor: string | undefined;
  awaitsReply = false;

  constructor(
    content: string | Buffer = '',
    readonly host = 'claude',
  ) {
    this.rewrite(content);
  }

  rewrite(content) {
    writeFileSync(this.path, content);
    return this;
  }

  append(content) {
    appendFileSync(this.path, content);
    return this;
  }

  loseCache() {
    this.cursor = undefined;
    return this;
  }

  /** What Stop would report at this moment. */
  stop(text) {
    return { text, size: statSync(this.path).size };
  }

  read(reply?) {
    const source = {
      transcripts,
      session: { host: this.host, id: 's', transcript: this.path },
      folders: ['/home/dev/app'],
      reply,
    };
    const result = transcribe(this.session, this.cursor && JSON.parse(this.cursor), source);
    this.awaitsReply = result.awaitsReply;
    if (result.session.turns.length === 0) return this;
    this.file = decodeText(Buffer.from(renderSession(result.session)));
    if (result.cursor) this.cursor = JSON.stringify(result.cursor);
    return this;
  }

  get session() {
    return parseSession('s', this.file);
  }

  get typed() {
    return this.session.turns.filter(({ role }) => role === 'user').map(proseOf);
  }

  get bodies() {
    return this.session.turns.map(({ body }) => body);
  }
}

/** Entries as lines of a transcript, a second apart. */
export function linesOf(entries): string[] {
  return entries.flat().map((entry, index) => {
    const ids = entry.type === 'queue-operation' ? {} : { parentUuid: null, uuid: `u${index}`, version: '2.1.30' };
    return `${JSON.stringify({ ...ids, sessionId: 's', timestamp: new Date(Date.UTC(2026, 0, 1, 0, 0, index)), ...entry })}\n`;
  });
}

export const transcribed = (...entries) => new Transcriber(linesOf(entries).join('')).read();

export const text = (words) => ({ type: 'text', text: words });
export const user = (content, fields = {}) => ({ type: 'user', message: { role: 'user', content }, ...fields });
export const reply = (words) => ({ type: 'assistant', message: { content: [text(words)] } });
export const call = (id, name, input) => ({ type: 'assistant', message: { content: [{ type: 'tool_use', id, name, input }] } });
export const result = (id, content, fields = {}) => user([{ type: 'tool_result', tool_use_id: id, content }], fields);
export const error = (id, content, fields = {}) =>
  user([{ type: 'tool_result', tool_use_id: id, content, is_error: true }], fields);
export const queue = (operation, content?) => ({ type: 'queue-operation', operation, content });
export const attachment = (prompt, fields = {}) => ({
  type: 'attachment',
  attachment: { type: 'queued_command', prompt, ...fields },
});
export const refusal = (reason) =>
  `The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n${reason}`;
