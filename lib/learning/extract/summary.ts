import { clip, clipMiddle, count, oneLine } from '../../base/text.ts';
import { listField } from '../../markdown/frontmatter.ts';
import type { Session, Turn } from '../../sessions/session-file.ts';
import type { Summary } from '../../sessions/summary-text.ts';
import { proseOf } from '../../sessions/turn-body.ts';
import { standingTurns } from '../../sessions/turn-marks.ts';

const THREAD =
  /^\s*(?:[-*] )?(?:\[ \] |\**(?:TODO|Still to do|Remaining|Open question|Next steps?|Follow[- ]up)\**:\** *)(\S.{5,})$/gim;

const SIGN_OFF =
  /^(?:(?:ok(?:ay)?|thanks?(?: you)?|great|perfect|nice|cool|cheers|bye|lgtm|yes|that['’]s (?:all|it))\b[\s,.!]*)+$/i;
const SHORT_REPLY = 120;
const CLOSING_REPLIES = 3;

/** A summary made with no model, from the session's own words. */
export function extractSummary(whole: Session): Summary {
  const session = { ...whole, turns: standingTurns(whole.turns) };
  const closing = closingTurns(session.turns).map((turn) => proseOf(turn).replace(/```[\s\S]*?```/g, ''));
  const threads = closing.flatMap((text) =>
    Array.from(text.matchAll(THREAD), (match) => `Todo: ${clip(oneLine(match[1] ?? ''), 200)}`),
  );
  return { paragraph: extractParagraph(session), decisions: [], threads: threads.slice(0, 5) };
}

/** The turns from the last reply that says something. Sessions tend to end with "commit it" and "thanks", after their conclusion. */
function closingTurns(turns: Turn[]): Turn[] {
  let start = turns.length;
  for (let replies = 0; start > 0 && replies < CLOSING_REPLIES; ) {
    const turn = turns[--start] as Turn;
    const said = turn.role === 'assistant' ? proseOf(turn).length : 0;
    if (said > SHORT_REPLY) break;
    if (said > 0) replies++;
  }
  return turns.slice(turns[start - 1]?.role === 'user' ? start - 1 : start);
}

/** The opening ask, the files changed and the closing words. */
function extractParagraph({ turns, fields }: Session): string {
  const prompts = turns.filter(({ role }) => role === 'user').map((turn) => oneLine(proseOf(turn)));
  const asks = prompts.filter((text) => !/^[!/]\S+$/.test(text));
  const last = asks.slice(1).findLast((text) => !SIGN_OFF.test(text));
  const ending = closingTurns(turns).flatMap((turn) => (turn.role === 'assistant' && closingWords(proseOf(turn))) || []);
  const files = listField(fields.files);
  const sentences = [
    asks[0] && `Asked: "${clip(asks[0], 240)}"`,
    last && `After ${count(asks.length, 'prompt')}, the last: "${clipMiddle(last, 200)}"`,
    files.length > 0 && `Edited ${files.slice(0, 5).join(', ')}${files.length > 5 ? ` and ${files.length - 5} more` : ''}.`,
    ending.length > 0 && `Ended with: "${ending.join(' … ')}"`,
  ];
  return sentences.filter(Boolean).join(' ') || `${count(turns.length, 'turn')} of commands and tool calls.`;
}

/** A long reply narrates the work first, and concludes in its last paragraphs. */
function closingWords(prose: string): string {
  const paragraphs = prose
    .replace(/```[\s\S]*?```/g, '')
    .split(/\n\s*\n/)
    .map((text) => oneLine(text.replace(/^\s*(?:#+|[-*]) |\*\*/gm, '')));
  let words = '';
  for (const paragraph of paragraphs.filter(Boolean).reverse()) {
    if (words !== '' && words.length + paragraph.length > 400) break;
    words = `${paragraph} ${words}`.trim();
  }
  return words.length > 400 ? `…${words.slice(-400).replace(/^\S*\s/, '')}` : words;
}
