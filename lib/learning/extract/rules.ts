import { DEFAULT_TARGET } from '../../curation/curator.ts';
import { isKnownTool } from '../../curation/rivals.ts';
import { guardsFor } from '../../guards/compile/compile.ts';
import { type Kind, type LessonContent, newLesson } from '../../lessons/lesson.ts';
import { ownSentences } from './own-words.ts';
import { kindOfStatement } from './statements.ts';

// Built-in extraction of explicit rules. It favours precision: a missed rule can be stated again, while a junk
// candidate teaches people to ignore the next one.

export const LEAD_IN =
  /^(?:(?:ok(?:ay)?|no(?= *[,.!–—-]| (?:no\b|we|use|don|never|always))|nope|yes|yeah|actually|also|and|but|so|oh|hey|hmm+|ugh|wait|thanks|please|btw|fyi|by the way|again|note(?: that)?|rule|important|reminder|heads up|one more thing|just so you know|for the record)\b[\s,:!.–—-]*)+/i;
/** Other ways to put an order, and the order itself. */
const REWORDINGS: [pattern: RegExp, plain: string][] = [
  [
    /^I(?:['’]ve| have)? (?:already |just )?(?:told|asked) you (?:before |already |twice |many times )?(?:not to|to not|to never|never to) (?=\w+ \S)/i,
    'Never ',
  ],
  [
    /^I(?:['’]ve| have)? (?:already |just )?(?:told|asked) you (?:before |already |twice |many times )?to always (?=\w+ \S)/i,
    'Always ',
  ],
  [/^(?:let['’]s )?make sure (?:that )?(?:we|you)(?:['’]re| are) using /i, 'Use '],
  [/^let['’]s (?=always |never |use [^,.]{2,40} (?:everywhere|from now on|going forward))/i, ''],
  [/^I(?:['’]ve| have)? (?:already )?told you(?: already| before| twice)?[:,] /i, ''],
  [/^we['’]ve/i, 'We have'],
  [/^we['’]re/i, 'We are'],
];
/** An order that is put as a question out of politeness. Any other question states nothing. */
const POLITE_ORDER =
  /^(?:(?:can|could|would) you (?:please )?(?=always |never |stop )|(?:(?:can|could) (?:you|we)|why not) (?:please |just )?(?=use our ))([^?]+)\?*$/i;
const REMEMBER =
  /^(?:remember(?: this)?|keep in mind|for future reference)(?::|,| that| -| (?=to (?:always|never)|always|never|we\b))\s*(?:to )?(.{8,})/i;
/** A sentence that points at something in the conversation means nothing outside it. */
export const POINTS_AWAY =
  /^(?:\S+ ){1,5}?(?:do(?:ing)? |use |like )(?:that|this|it|them|those|these)\b(?! (?:repo|project|code ?base))|^(?:\S+ ){1,2}(?:that|this|it|them)(?:(?: again)?[.!]?$| (?:before|after|in|to|on)\b)|^(?:\S+ ){1,3}(?:that|this|those|these) (?:files?|ones?|functions?|lines?)\b|\b(?:above|below)[.!]?$/i;
/** What comes before one of these may be about the task, and what follows a rule of its own. */
const CLAUSE_BREAK =
  /;\s+| [-–—]+ |, (?:but|and) (?=from now on|going forward|in (?:the )?future|next time|please (?:always|never))/i;

const LASTING =
  /^(?!I\b).*\b(?:never|always|whenever|(?:every|each|any) (?:time|commit|push|change)|banned|forbidden|not allowed|off[- ]limits|read-only|must not)\b/i;

/** The rules that a message states outright. */
export function extractRules(message: string): LessonContent[] {
  return ownSentences(message).flatMap((sentence) => {
    const clauses = sentence.split(CLAUSE_BREAK);
    for (const quote of clauses.length > 1 ? [sentence, clauses.at(-1) ?? ''] : clauses) {
      const stated = readStatement(quote);
      if (!stated) continue;
      const { text, kind } = stated;
      return newLesson({
        text: asSentence(text),
        kind,
        target: DEFAULT_TARGET[kind],
        reason: kind === 'preference' ? 'the user stated a preference' : 'the user stated it as lasting',
        ...guardsFor(text),
        source: { quote },
      });
    }
    return [];
  });
}

function readStatement(words: string): { text: string; kind: Kind } | undefined {
  if (words.length > 300 || words.endsWith(':')) return undefined;
  const opened = words.replace(LEAD_IN, '').replace(POLITE_ORDER, '$1');
  const statement = REWORDINGS.reduce((text, [pattern, plain]) => text.replace(pattern, plain), opened);
  const remembered = REMEMBER.exec(statement)?.[1];
  const text = remembered ?? statement;
  const kind =
    kindOfStatement(text) ??
    (isCheckableRule(text) ? 'rule' : undefined) ??
    (remembered && /^(?:remember|for future)/i.test(statement) ? 'fact' : undefined);
  return kind && !/[?？]/.test(text.replace(/`[^`]*`/g, '')) && !POINTS_AWAY.test(text) ? { text, kind } : undefined;
}

/** What the grammar can make a guard of is an order, and these words say that it lasts. */
const isCheckableRule = (text: string): boolean => LASTING.test(text) && guardsFor(text).guards.length > 0;

export function asSentence(text: string): string {
  const bare = text.replace(/,? (?:please|thanks)[.!]?$/i, '').replace(/[\s,;!]+$/, '');
  // A name such as `pnpm` or `iOS` keeps its case.
  const keepsCase = isKnownTool(bare.split(' ', 1)[0] ?? '') || !/^[a-z]+[ ,'’]/.test(bare);
  return `${keepsCase ? bare : bare.charAt(0).toUpperCase() + bare.slice(1)}${/[.。！]$/.test(bare) ? '' : '.'}`;
}
