import { listField } from '../base/frontmatter.ts';
import { clip, count, oneLine } from '../base/text.ts';
import type { Session } from '../sessions/session-file.ts';
import type { Summary } from '../sessions/summary-text.ts';
import { proseOf } from '../sessions/turn-body.ts';

const THREAD =
  /^\s*(?:[-*] )?(?:\[ \] |\**(?:TODO|Still to do|Remaining|Open question|Next steps?|Follow[- ]up)\**:\** *)(\S.{5,})$/gim;

/** A summary made with no model, from the session's own words. */
export function extractSummary(session: Session): Summary {
  const closing = session.turns.slice(-2).map((turn) => proseOf(turn).replace(/```[\s\S]*?```/g, ''));
  const threads = closing.flatMap((text) =>
    Array.from(text.matchAll(THREAD), (match) => `Todo: ${clip(oneLine(match[1] ?? ''), 200)}`),
  );
  return { paragraph: extractParagraph(session), decisions: [], threads: threads.slice(0, 5) };
}

/** The opening ask, the files changed and the closing words. */
function extractParagraph({ turns, fields }: Session): string {
  const prompts = turns.filter(({ role }) => role === 'user').map((turn) => oneLine(proseOf(turn)));
  const asks = prompts.filter((text) => !/^[!/]\S+$/.test(text));
  const ending = turns.findLast((turn) => turn.role === 'assistant' && proseOf(turn) !== '');
  const files = listField(fields.files);
  const sentences = [
    asks[0] && `Asked: "${clip(asks[0], 240)}"`,
    asks.length > 1 && `After ${count(asks.length, 'prompt')}, the last: "${clip(asks.at(-1) ?? '', 200)}"`,
    files.length > 0 && `Edited ${files.slice(0, 5).join(', ')}${files.length > 5 ? ` and ${files.length - 5} more` : ''}.`,
    ending && `Ended with: "${closingWords(proseOf(ending))}"`,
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
