import { clip, clipMiddle, count, oneLine } from '../base/text.ts';
import { inertText } from '../markdown/prose.ts';
import type { Turn } from '../sessions/session-file.ts';
import { isEditTool, isShellTool } from '../sessions/tool-use.ts';
import { endsWithCall, proseOf, toolCallsOf } from '../sessions/turn-body.ts';

const [CLOSING_WORDS, OLD_WORDS, NEW_WORDS] = [500, 400, 6_000];
const [LAST_CALLS, LAST_FAILURES] = [4, 3];

/**
 * A turn as the classifier is shown it. Of the agent's it gets what a person would answer: the calls that went wrong, the last few,
 * and the closing words. `isAnswered` says that the person's new words come next.
 */
export function showTurn(turn: Turn, isNew: boolean, isAnswered: boolean): string {
  const text = turn.role === 'user' ? clipMiddle(proseOf(turn), isNew ? NEW_WORDS : OLD_WORDS) : whatAgentDid(turn, isAnswered);
  return `<turn role="${turn.role}"${isNew && turn.role === 'user' ? ' new="true"' : ''}>\n${inertText(text)}\n</turn>`;
}

function whatAgentDid(turn: Turn, isAnswered: boolean): string {
  const calls = toolCallsOf(turn);
  const changes = calls.filter(({ tool }) => isShellTool(tool) || isEditTool(tool));
  const wasCutShort = endsWithCall(turn);
  const failures = calls.filter(({ error }) => error).slice(-LAST_FAILURES);
  const wanted = new Set([
    ...calls.filter(({ rejected }) => rejected).slice(-LAST_FAILURES),
    ...(isAnswered ? [...failures, ...changes.slice(-LAST_CALLS), ...calls.slice(wasCutShort ? -1 : calls.length)] : []),
  ]);
  const shown = calls
    .filter((call) => wanted.has(call))
    .map((call) => {
      const isLast = wasCutShort && call === calls.at(-1);
      // What a web page or a server answers, anybody may have written.
      const failure = call.error && (changes.includes(call) ? `, failed: ${clip(oneLine(call.error), 200)}` : ', failed');
      const outcome = call.rejected ? ', rejected by the user' : failure || (isLast ? ', at which the user broke in' : '');
      return `[${call.tool}: ${clip(oneLine(call.subject), call.rejected || isLast ? 400 : 160)}${outcome}]`;
    });
  const others = calls.length > shown.length && `[${count(calls.length - shown.length, 'other call')}]`;
  // Where it was cut short, its last words say what the call was for.
  const paragraphs = proseOf(turn).split('\n\n');
  const closing = wasCutShort
    ? clip(paragraphs.at(-1) ?? '', 200)
    : lastOf(paragraphs, isAnswered ? CLOSING_WORDS : OLD_WORDS / 2);
  return (wasCutShort ? [others, closing, ...shown] : [others, ...shown, closing]).filter(Boolean).join('\n');
}

function lastOf(paragraphs: string[], length: number): string {
  const text = paragraphs.join('\n');
  return text.length > length ? `…${text.slice(-length).replace(/^\S*/, '')}` : text;
}
