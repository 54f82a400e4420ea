import { clip, clipMiddle, head, oneLine, straightQuotes, timestamp } from '../base/text.ts';
import { HOUR } from '../base/units.ts';
import type { LessonContent } from '../lessons/lesson.ts';
import { textField } from '../markdown/frontmatter.ts';
import type { Project } from '../project/project.ts';
import { messageId } from '../recording/cursor.ts';
import { agentOf } from '../sessions/agent.ts';
import type { Role, Session, Turn } from '../sessions/session-file.ts';
import { proseOf } from '../sessions/turn-body.ts';
import { isPersonsWord } from '../sessions/turn-marks.ts';
import { nearestStretch } from './nearest-stretch.ts';

/** A shorter quote, such as "yes", is found in any session and proves nothing. */
const MIN_QUOTE_BYTES = 6;
/** The share of a quote's characters that may differ from what was said. */
const MOST_EDITS = 0.2;
const [MAX_MENDED, MAX_TURN, MAX_SEARCHED] = [400, 6_000, 60];

/** The turn that holds `quote`. Only prose counts: never a tool call or its error, a rewound turn or a script's prompt. */
export function findQuote(turns: Turn[], quote: string, role: Role): Turn | undefined {
  const wanted = comparable(quote).replace(/^["']+|["'.!]+$/g, '');
  if (Buffer.byteLength(wanted) < MIN_QUOTE_BYTES) return undefined;
  const counts = (turn: Turn): boolean => (role === 'user' ? isPersonsWord(turn) : turn.role === role && !turn.rewound);
  return turns.findLast((turn) => counts(turn) && comparable(withoutInjected(proseOf(turn))).includes(wanted));
}

/** The proposal with its source, if its quote is in one of these turns. A quote that is nearly right is mended to the real words. */
export function quotedFrom(
  project: Project,
  session: Session,
  turns: Turn[],
  lesson: LessonContent,
  role: Role,
): LessonContent | undefined {
  const given = lesson.source.quote ?? '';
  const quote = findQuote(turns, given, role)
    ? given
    : mendQuote(
        turns.filter((turn) => turn.role === role),
        given,
      );
  const turn = findQuote(turns, quote, role);
  return turn && withSource(project, session, turn, { ...lesson, source: { quote } });
}

/** A model mends typos and drops a word as it quotes. It must not have turned the sense round. */
function mendQuote(turns: Turn[], quote: string): string {
  const wanted = head(straightQuotes(oneLine(quote)).replace(/^["']+|["'.!]+$/g, ''), MAX_MENDED);
  const refuses = (text: string): boolean =>
    /n['’]t\b|\b(?:(?:do|does|did|ca|wo|is|should)nt|(?:can)?not|no|never|stop|without)\b/i.test(text);
  const found = turns
    .slice(-MAX_SEARCHED)
    .flatMap((turn) => nearestStretch(oneLine(clipMiddle(withoutInjected(proseOf(turn)), MAX_TURN)), wanted) ?? [])
    .filter(({ text, edits }) => edits <= MOST_EDITS * wanted.length && refuses(text) === refuses(wanted));
  return found.sort((a, b) => a.edits - b.edits)[0]?.text ?? '';
}

/** Gives a proposal its source. */
export function withSource(project: Project, session: Session, turn: Turn, lesson: LessonContent): LessonContent {
  const source = {
    ...lesson.source,
    session: session.id,
    host: agentOf(session.fields),
    message: messageId(project, session.id, turn),
    by: turn.role !== 'user' ? 'agent' : turn.scripted ? 'script' : 'user',
    author: textField(session.fields.author),
    quote: clip(oneLine(lesson.source.quote ?? ''), 500),
  };
  return { ...lesson, source, ...datedFrom(turn.at) };
}

/** A lesson from the past is as old as its words, and says when it was found. */
export function datedFrom(at: string): Pick<LessonContent, 'created' | 'learned'> {
  const said = Date.parse(at);
  return Date.now() - said > HOUR ? { created: timestamp(said), learned: timestamp() } : { created: timestamp() };
}

/** Models straighten quotation marks and reflow lines when they quote. */
export function comparable(text: string): string {
  return straightQuotes(oneLine(text)).toLowerCase().replaceAll('`', '');
}

function withoutInjected(text: string): string {
  return text.replace(/<((?:persistent|recalled)-memory|system-reminder)\b[\s\S]*?<\/\1>/g, '');
}
