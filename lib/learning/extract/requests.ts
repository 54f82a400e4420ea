import { terms } from '../../base/tokens.ts';
import { meaningOf } from '../../curation/meaning.ts';
import type { LessonContent } from '../../lessons/lesson.ts';
import type { Turn } from '../../sessions/session-file.ts';
import { proseOf } from '../../sessions/turn-body.ts';
import { ownSentences } from './own-words.ts';
import { asSentence, LEAD_IN } from './rules.ts';

// Small requests that are no rule when they are made once, such as "add a changelog entry too".

export interface Request {
  /** As a plain order. */
  text: string;
  quote: string;
  turn: Turn;
}

const POLITE =
  /^(?:(?:can|could|would|will) you |(?:do not|don['’]?t) forget (?:to )?|(?:make|be) sure (?:to |you )?|remember to |I(?:['’]d like| want| need) you to |you (?:forgot|need) to |(?:also|please|just|now|then) )+/i;
/** How work is to be done, or what goes with it. The steps of any task, such as "fix" and "commit", are not here. */
const ORDERS =
  /^(?:add|update|include|put|write|keep|use|run|regenerate|rebuild|bump|mention|link|prefix|sign|squash|format|sort|pin|document|remove|drop|leave|make|shorten|split|rename|name|mark|label|tag|assign|open|show|ask|explain|answer|reply|avoid|stop|skip|don['’]?t|do not|no(?: more)?|less|fewer)\b/i;
const THIS_TIME =
  /,? (?:too|as well|also|again|please|thanks|here|while you['’]re (?:at it|there)|(?:for|to|in|on|about) (?:this|that|it|these|those)(?: one| change| too)?)(?=[,.!?]*$)/i;
/** Words of which every task's steps are made. */
const ROUTINE = `add update include put write keep use run make remove leave show open explain new one more thing change code file line function test
  commit push pr pull request branch merge build plan todo task issue bug fix error comment first next last work go need want forget get
  entry note section bit good sure worry mind problem idea thank`;
const [MAX_LENGTH, MAX_IN_A_TURN] = [160, 4];

let routine: Set<string> | undefined;

/** What a request is about. Two that share most of this ask for the same. */
export function gistOf(text: string): Set<string> {
  routine ??= new Set(terms(ROUTINE));
  const { for: wanted, against } = meaningOf(text);
  const telling = [...wanted].filter((term) => !routine?.has(term));
  // "Add a test" is a step, while "no comments" is a wish.
  return new Set([
    ...telling,
    ...[...against]
      .filter((term) => !routine?.has(term) || /^(?:comment|test|commit|push)$/.test(term))
      .map((term) => `not ${term}`),
  ]);
}

/** The short orders in a person's turns, but for those that `stated` has made lessons of. */
export function extractRequests(turns: Turn[], stated: LessonContent[]): Request[] {
  return turns.flatMap((turn) =>
    ownSentences(proseOf(turn))
      .flatMap((sentence) => sentence.split(/[,;]? (?:and|but|then) (?=also |please |don['’]?t forget |make sure )|; /i))
      .filter(
        (quote) =>
          quote.length <= MAX_LENGTH &&
          !stated.some(({ source }) => source.quote?.includes(quote) || quote.includes(source.quote ?? '\0')),
      )
      .flatMap((quote) => {
        const opened = quote.replace(LEAD_IN, '');
        const order = opened.replace(POLITE, '').replace(THIS_TIME, '').replace(THIS_TIME, '').replace(/\?+$/, '');
        const isQuestion = quote.endsWith('?') && !POLITE.test(opened);
        return ORDERS.test(order) && !isQuestion && gistOf(order).size > 0 ? { text: asSentence(order), quote, turn } : [];
      })
      .slice(0, MAX_IN_A_TURN),
  );
}
