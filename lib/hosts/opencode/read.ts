import { parseJson, parseObject, stringOf } from '../../base/json.ts';
import { timestamp } from '../../base/text.ts';
import type { TranscriptEvent } from '../../recording/transcripts.ts';
import { type Clean, callsOf, exitError, type Outcome, resultsOf } from '../common/events.ts';
import type { Row } from './database.ts';
import { isScriptsSession, type Noted } from './protocol.ts';
import { readCall } from './tools.ts';

const REJECTED = /^The user rejected permission to use this specific tool call(?: with the following feedback: (.*))?/s;

/** What one row of `PARTS` tells. */
export function readPart(row: Row, clean: Clean): TranscriptEvent[] {
  const [at, text] = [timestamp(Number(row.created) || Number(row.time)), stringOf(row.text)];
  if (row.role === 'user') return text && !row.isSubagent ? readPrompt(row, at, clean) : [];
  // What the person ran with `!` is not the agent's doing.
  if (row.isSummary || row.isUsers) return [];
  return row.type === 'tool' ? readTool(row, at, clean) : text ? [{ type: 'reply', at, text }] : [];
}

function readPrompt({ text: stored, noted, permission, created, midTurn }: Row, at: string, clean: Clean): TranscriptEvent[] {
  const own: Partial<Noted> = parseObject(stringOf(noted)) ?? {};
  const isScripted = own.isScripted ?? isScriptsSession(parseJson(stringOf(permission)));
  const written = stringOf(own.command) || stringOf(stored);
  // `opencode run` puts quotes round an argument that holds a space.
  const inner = written.trim().slice(1, -1);
  const isQuoted = isScripted && written.trim() === `"${inner}"` && inner.includes(' ') && !/(?<!\\)"/.test(inner);
  const text = clean(isQuoted ? inner.replaceAll('\\"', '"') : written).trim();
  // A fork gives a message a new id, and keeps its time.
  const prompt = { message: String(created), midTurn: Boolean(midTurn) || undefined, scripted: isScripted || undefined };
  return text ? [{ type: 'prompt', at, text, ...prompt }] : [];
}

function readTool({ id, tool, input, status, error, exit, output, directory }: Row, at: string, clean: Clean): TranscriptEvent[] {
  const { uses, subject } = readCall(stringOf(tool), parseJson(stringOf(input)), stringOf(directory));
  const located = uses.map((use) => ({ ...use, cwd: use.cwd ?? stringOf(directory) }));
  const ended = (outcome: Outcome, text: string): TranscriptEvent[] => [
    ...callsOf(at, stringOf(id), located, subject),
    ...resultsOf(at, stringOf(id), uses.length, outcome, text),
  ];
  if (status === 'completed') {
    // A command that was cut short has no code.
    const hasFailed = tool === 'bash' && exit !== 0;
    return hasFailed ? ended('failed', exitError(exit ?? 'none', stringOf(output))) : ended('ok', stringOf(output));
  }
  const [rejection, feedback] = REJECTED.exec(stringOf(error)) ?? [];
  if (!rejection) return ended('failed', stringOf(error) || 'It was cut short.');
  const text = clean(feedback ?? '').trim();
  return [...ended('rejected', ''), ...(text ? [{ type: 'prompt', at, text, midTurn: true } as const] : [])];
}
