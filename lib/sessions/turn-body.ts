import { clip, clipMiddle, oneLine } from '../base/text.ts';
import type { Turn } from './session-file.ts';

// An assistant's turn is prose, tool calls and what other agents told it, in the order they came:
//
//   - ⚙ Bash `pnpm test`
//     ✗ Exit code 1
//
//   - ✉ Report from a subagent: Find the leak
//     > The pool is never closed.

export interface ToolCall {
  tool: string;
  /** The command, path or query. */
  subject: string;
  /** The first lines of the error, if the call failed. */
  error?: string;
  rejected: boolean;
}

/** Another agent's words: a subagent's report on its task, or a message from a teammate or another session. */
export interface Relayed {
  kind: 'report' | 'message';
  /** The subagent's task, or the sender's name. */
  from: string;
  text: string;
}

export const GAP = '_(A part of the transcript could not be read: it is damaged, or one entry is over 12 MB.)_';

const CALL = '- ⚙ ';
const ERROR = '  ✗ ';
const RELAY = '- ✉ ';
const QUOTED = '  > ';
const RELAY_TITLES = { report: 'Report from a subagent', message: 'Message from another agent' };
const RELAYED = new RegExp(`^${RELAY}(.*)((?:\\n${QUOTED}.*)*)`, 'gm');
const MAX_RELAYED = 20_000;
const REJECTED = '(rejected by the user)';
const LINE_BREAK = ' ⏎ ';
const MAX_SUBJECT = 1_000;
const ERROR_LINES = 4;
const MAX_ERROR_LINE = 240;

/** The start of a line that would pass for the file's own structure, after any backslashes that already guard it. */
const STRUCTURE = String.raw`\\*(?: {0,3}##(?:[ \t]|$)|${CALL}|${ERROR}|${RELAY})`;
const TO_ESCAPE = new RegExp(`^(?=${STRUCTURE})`, 'gm');
const TO_UNESCAPE = new RegExp(String.raw`^\\(?=${STRUCTURE})`, 'gm');

export function escapeProse(text: string): string {
  return text.trim().replace(TO_ESCAPE, '\\');
}

export function unescapeProse(markdown: string): string {
  return markdown.replace(TO_UNESCAPE, '');
}

/** What was said in a turn, without its tool calls and other agents' words. */
export function proseOf(turn: Turn): string {
  if (turn.role === 'user') return unescapeProse(turn.body);
  const lines = turn.body
    .replace(RELAYED, '')
    .split('\n')
    .filter((line) => !isToolLine(line));
  return unescapeProse(
    lines
      .join('\n')
      .replace(/\n{3,}/g, '\n\n')
      .trim(),
  );
}

export function toolCallsOf(turn: Turn): ToolCall[] {
  const calls: ToolCall[] = [];
  for (const line of turn.role === 'assistant' ? turn.body.split('\n') : []) {
    const last = calls.at(-1);
    if (line.startsWith(CALL)) {
      const [opening = '', tool = '', fence = ''] = /^(\S*)(?: (`+))?/.exec(line.slice(CALL.length)) ?? [];
      const span = fence && line.trimEnd().slice(CALL.length + opening.length, -fence.length);
      calls.push({ tool, subject: span.trim().replaceAll(LINE_BREAK, '\n'), rejected: false });
    } else if (last && line === ERROR + REJECTED) last.rejected = true;
    else if (last && line.startsWith(ERROR)) last.error = [last.error, line.slice(ERROR.length)].filter(Boolean).join('\n');
  }
  return calls;
}

/** A turn's body after `rewrite` has seen each passage, each call's subject and each error by itself, as they were recorded. */
export function rewriteWords({ role, body }: Turn, rewrite: (text: string) => string): string {
  if (role === 'user') return rewrite(body);
  const markOf = (line: string): string => [CALL, ERROR, QUOTED].find((mark) => line.startsWith(mark)) ?? '';
  const blocks: { mark: string; lines: string[] }[] = [];
  for (const line of body.split('\n')) {
    const [mark, last] = [markOf(line), blocks.at(-1)];
    if (last?.mark === mark && mark !== CALL) last.lines.push(line.slice(mark.length));
    else blocks.push({ mark, lines: [line.slice(mark.length)] });
  }
  const rewriteCall = (line: string): string => {
    const { tool = '', subject = '' } = toolCallsOf({ role, at: '', body: line })[0] ?? {};
    const rewritten = rewrite(subject);
    return rewritten === subject ? line : renderCall(tool, rewritten);
  };
  return blocks
    .map(({ mark, lines }) => {
      const text = lines.join('\n');
      return mark === CALL ? rewriteCall(CALL + text) : mark + rewrite(text).replaceAll('\n', `\n${mark}`);
    })
    .join('\n');
}

export function endsWithCall(turn: Turn): boolean {
  return isToolLine(turn.body.slice(turn.body.lastIndexOf('\n') + 1));
}

/** One paragraph, with every line quoted, so that none of it can pass for the file's structure or for the agent's own words. */
export function renderRelayed({ kind, from, text }: Relayed): string {
  const title = [RELAY_TITLES[kind], clip(oneLine(from), 120)].filter(Boolean).join(': ');
  const lines = clipMiddle(text, MAX_RELAYED).split('\n');
  const cut = text.length > MAX_RELAYED ? ' (its middle is left out)' : '';
  return [RELAY + title + cut, ...lines.flatMap((line) => (line.trim() ? QUOTED + line.trimEnd() : []))].join('\n');
}

export function relayedIn(turn: Turn): Relayed[] {
  return Array.from(turn.role === 'assistant' ? turn.body.matchAll(RELAYED) : [], ([block, title = '', quoted = '']) => ({
    kind: relayOpenedBy(block) ?? 'message',
    from: title.replace(/^[^:]*(?:: |$)/, ''),
    text: quoted.replaceAll(`\n${QUOTED}`, '\n').trim(),
  }));
}

export function relayOpenedBy(line: string): Relayed['kind'] | undefined {
  if (!line.startsWith(RELAY)) return undefined;
  return line.startsWith(RELAY_TITLES.report, RELAY.length) ? 'report' : 'message';
}

/** A line of relayed words without its mark, or nothing for any other line. */
export const unquoted = (line: string): string | undefined => (line.startsWith(QUOTED) ? line.slice(QUOTED.length) : undefined);

export function endsWithRelayed({ body }: Turn): boolean {
  return body
    .slice(body.lastIndexOf('\n\n') + 1)
    .trimStart()
    .startsWith(RELAY);
}

export function renderCall(tool: string, subject: string): string {
  const text = clip(subject.trim().replaceAll('\n', LINE_BREAK), MAX_SUBJECT);
  const fence = '`'.repeat(Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  const padding = fence.length > 1 ? ' ' : '';
  return `${CALL}${clip(tool.replace(/[^\w.:-]/g, '_'), 120)}${text && ` ${fence}${padding}${text}${padding}${fence}`}`;
}

/** Puts an error, or with `undefined` the user's refusal, under the `ordinal`th call of a turn. */
export function withError(body: string, ordinal: number, error: string | undefined): string {
  const said = (error ?? REJECTED)
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
  const kept = said.slice(0, ERROR_LINES).map((line) => clip(line === REJECTED && error ? `"${line}"` : line, MAX_ERROR_LINE));
  if (said.length > ERROR_LINES) kept.push('…');
  const lines = `\n${body}\n`;
  let start = lines.indexOf(`\n${CALL}`);
  for (let passed = 0; passed < ordinal && start !== -1; passed++) start = lines.indexOf(`\n${CALL}`, start + 1);
  if (start === -1) return body;
  const end = lines.indexOf('\n', start + 1) - 1;
  const added = (kept.length > 0 ? kept : ['(failed)']).map((line) => `\n${ERROR}${line}`);
  return body.slice(0, end) + added.join('') + body.slice(end);
}

export function isToolLine(line: string): boolean {
  return line.startsWith(CALL) || line.startsWith(ERROR);
}
