import { resolve } from 'node:path';
import { parseJson, parseObject, recordOf, recordsOf, stringOf } from '../../base/json.ts';
import type { TranscriptEvent } from '../../recording/transcripts.ts';
import { SHELL_TOOL } from '../../sessions/tool-use.ts';
import { callsOf, exitError, type Outcome, type PastUse, resultsOf } from '../common/events.ts';
import { readJsonLines } from '../common/json-lines.ts';
import type { Reading } from '../common/line-transcripts.ts';
import { usesOfPatch } from '../common/patch.ts';
import type { Entry } from '../common/transcript-file.ts';
import type { RolloutState } from './read.ts';
import { commandOf } from './read-items.ts';

/** Its text is read again when it is needed, since the state is stored and a command may hold a secret. */
export interface Request {
  id: string;
  /** Where its line starts. */
  offset: number;
  /** How many items it has given. */
  items: number;
}

type State = Reading & RolloutState;

const MAX_OPEN = 50;
const SHELL_FUNCTIONS = ['shell', 'shell_command', 'exec_command', 'container.exec'];
/** A call in the JavaScript of the `exec` tool, where its command or patch is a plain string. */
const INNER_CALL =
  /\btools\.(?:apply_patch\(\s*|(exec_command)\(\s*\{[^}]{0,500}?\bcmd["']?\s*:\s*)("(?:[^"\\]|\\.){0,100000}"|'(?:[^'\\]|\\.){0,100000}'|`[^`]{0,100000}`)/g;
const WORKDIR = /\bworkdir["']?\s*:\s*["']([^"'\\]+)["']/;
const EXIT_CODE = /^(?:Exit code:|Process exited with code) (-?\d+)$/m;

export function noteRequest({ call_id }: Entry, state: State): void {
  if (state.requests.push({ id: stringOf(call_id), offset: state.lineStart, items: 0 }) > MAX_OPEN) state.requests.shift();
}

/** The call, if no item has told of it. */
export function readOutput({ call_id, output }: Entry, state: State): TranscriptEvent[] {
  const request = state.requests.find(({ id }) => id === call_id);
  if (!request) return [];
  state.requests = state.requests.filter((other) => other !== request);
  const text =
    stringOf(output) ||
    recordsOf(output)
      .map((part) => stringOf(part.text))
      .join('');
  const scriptError = text.startsWith('Script failed') ? text.split('Script error:\n').at(-1) : undefined;
  const isUnfinished = /^Script (?!failed)|^Process running with session/m.test(text.slice(0, 300));
  if (scriptError === undefined && (request.items > 0 || isUnfinished)) return [];

  const { name, input, arguments: json, action } = requestAt(state.path, request.offset);
  const uses =
    name === 'exec'
      ? innerUses(stringOf(input), request.items, scriptError ?? '')
      : directUses(stringOf(name), input ?? parseObject(stringOf(json)) ?? action);
  const located = uses.map((use) => ({ ...use, cwd: state.cwd ? resolve(state.cwd, use.cwd ?? '') : use.cwd }));
  const { outcome, said } = outcomeOf(scriptError ?? text, scriptError !== undefined);
  return [...callsOf(state.at, request.id, located), ...resultsOf(state.at, request.id, uses.length, outcome, said)];
}

function requestAt(path: string, offset: number): Entry {
  for (const { values } of readJsonLines(path, offset)) if (values[0]) return recordOf(values[0].payload);
  return {};
}

/** The call at which a script stopped is the first that has no item. */
function innerUses(script: string, done: number, error: string): PastUse[] {
  const calls = [...script.matchAll(INNER_CALL)];
  const [, shell, literal] = calls[done] ?? [];
  // A fault of the script's own is no call's.
  if (!literal || /^(?:Syntax|Reference|Type)Error\b/.test(error)) return [];
  const text = stringOf(parseJson(literal)) || literal.slice(1, -1).replace(/\\(.)/g, (_, sign) => (sign === 'n' ? '\n' : sign));
  const cwd = WORKDIR.exec(script.slice(calls[done]?.index, calls[done + 1]?.index).replace(literal, ''))?.[1];
  return shell ? [{ name: SHELL_TOOL, command: text, cwd, paths: [] }] : usesOfPatch(text);
}

function directUses(name: string, input: unknown): PastUse[] {
  const { cmd, command, workdir, input: patch } = recordOf(input);
  if (name === 'apply_patch') return usesOfPatch(stringOf(input) || stringOf(patch));
  if (name !== '' && !SHELL_FUNCTIONS.includes(name)) return [];
  if (Array.isArray(command) && command[0] === 'apply_patch') return usesOfPatch(stringOf(command[1]));
  const line = commandOf(cmd ?? command);
  return line ? [{ name: SHELL_TOOL, command: line, cwd: stringOf(workdir) || undefined, paths: [] }] : [];
}

function outcomeOf(text: string, hasFailed: boolean): { outcome: Outcome; said: string } {
  const wrapped = parseObject(text);
  const [header = '', ...rest] = text.split(/^Output:\n/m);
  const code = Number(recordOf(wrapped?.metadata).exit_code ?? EXIT_CODE.exec(header)?.[1]);
  if (Number.isNaN(code) || hasFailed) {
    const isOk = !hasFailed && text.startsWith('Success. Updated');
    return { outcome: isOk ? 'ok' : /\b(?:rejected|aborted) by user\b/.test(text) ? 'rejected' : 'failed', said: text };
  }
  const said = wrapped ? stringOf(wrapped.output) : rest.join('Output:\n');
  return code === 0 ? { outcome: 'ok', said } : { outcome: 'failed', said: exitError(code, said) };
}
