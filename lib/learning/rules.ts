import { DEFAULT_TARGET } from '../lessons/curator.ts';
import { type Kind, type LessonContent, newLesson } from '../lessons/lesson.ts';
import { areRivals, isKnownProgram, isKnownTool } from '../lessons/rivals.ts';
import { ownSentences } from './own-words.ts';

// Built-in extraction of explicit rules. It favours precision: a missed rule can be stated again, while a junk
// candidate teaches people to ignore the next one.

const LEAD_IN =
  /^(?:(?:ok(?:ay)?|no|nope|yes|yeah|actually|also|and|but|so|oh|hey|please|btw|fyi|by the way|again|note|rule|important|one more thing|just so you know|for the record)\b[\s,:!.–—-]*)+/i;
const PLACE = `(?:here|(?:in|for|on|across) (?:this|our|the) (?:repo(?:sitory)?|project|code ?base|team|monorepo)|everywhere)`;
const WORK_VERB =
  '(?:use|run|commit|push|merge|rebase|squash|deploy|release|write|add|put|keep|pin|test|lint|format|name|prefix|edit|touch|modify|log|mock|import|install|branch|review|sign|prefer|hard-?code|store|ship|tag|bump)';
/** After "always" or "never", these make a remark rather than an instruction. */
const NOT_A_VERB = String.raw`(?:mind|the|a|an|been|seen|heard|had|was|is|on|off|at|in|with|for|so|too|again|ending|gonna|going|true|false|null|empty|good|nice|happy|done|got|gets?\b(?! (?:approval|confirmation|permission))|thought|knew|said|saw|made|written|works?\b(?! (?:on|in|from))|\w+(?<!e)ed|\w+(?<![sui])s|\w{3,}ing)\b`;

const STATEMENTS: [kind: Kind, pattern: RegExp][] = [
  [
    'rule',
    new RegExp(
      String.raw`^(?:${PLACE},? )?(?:(?:when|before|after|if|in|for) [^,]{3,60}, )?(?:please )?(?:always|never(?: ever)?) (?!${NOT_A_VERB})[a-z]+(?:-[a-z]+)? \S`,
      'i',
    ),
  ],
  [
    'rule',
    /^(?:(?:you|we) (?:should|must|need to|have to) (?:always|never)|make sure (?:to|(?:that )?(?:you|we)) (?:always|never)|(?:don['’]?t|do not) ever|I want you to (?:always|never)) (?!have\b|be\b|get\b|see\b|need\b)\w+ \S/i,
  ],
  ['rule', new RegExp(`^(?:${PLACE},? )?we (?:always|never|only) ${WORK_VERB} \\S`, 'i')],
  [
    'rule',
    new RegExp(
      String.raw`^(?:${PLACE},? (?:we )?(?:don['’]t |do not )?use \S|(?:we )?(?:don['’]t |do not )?use [^,.]{2,40} ${PLACE}(?<!^(?!we)[^]*here)\b)`,
      'i',
    ),
  ],
  ['rule', new RegExp(String.raw`^(?:we )?${WORK_VERB} [^,;]{2,60}(?:[,;]| -| —| and) never \S`, 'i')],
  [
    'rule',
    /^(?:from now on|going forward|in (?:the )?future),? (?!(?:I|we|it|this|there) (?:might|may|could|will|would|can|want)\b|maybe)\w+ \S|\S (?:from now on|going forward)[.!]?$/i,
  ],
  [
    'preference',
    /^I (?:always |generally |really )?prefer (?!(?:the|this|that|option|your|it|if|not|to (?:keep|leave|go|wait|do))\b|[A-D\d]\b)\S/i,
  ],
];
const REPEATED =
  /^I(?:['’]ve| have)? (?:already |just )?(?:told|asked) you (?:before |already |twice |many times )?(not to|to never|to always|never to) (?=\w+ \S)/i;
const REMEMBER = /^remember(?: this)?(?::|,| that| -| (?=to (?:always|never)|always|never|we\b))\s*(?:to )?(.{8,})/i;
const TOOL_CHOICE =
  /^(?:we|this (?:repo(?:sitory)?|project)) (?:(?:don['’]t |do not |now |only )?uses?|(?:have )?(?:moved|switched|migrated) (?:from \S+ )?to) `?([\w-]+)/i;
const ONE_OVER_ANOTHER = /^(?:use|it['’]s) `?([\w-]+)`?,? (?:not|instead of|rather than) `?([\w-]+)/i;
/** A sentence that points at something in the conversation means nothing outside it. */
const POINTS_AWAY =
  /^(?:\S+ ){1,5}?(?:do(?:ing)? |use |like )(?:that|this|it|them|those|these)\b(?! (?:repo|project|code ?base))|^(?:\S+ ){2}(?:that|this|it)(?: again)?[.!]?$|\b(?:above|below)[.!]?$/i;

const BANNED =
  /\b(?:never(?: ever)?|not|don['’]?t(?: ever)?|instead of|rather than)(?: (?:run|use|call|execute))? (?:`([^`]+)`|((?:git|npm|pnpm|yarn|docker|kubectl|terraform|cargo) (?:push|reset|rebase|commit|add|stash|clean|checkout|install|publish|test|apply|destroy|delete|update)(?: --?[\w-]+)*)|([a-z][\w-]*))(?=\s*(?:[,.;:!]|$|here\b|again\b|directly\b|in this\b|and\b))/gi;

/** The rules that a message states outright. */
export function extractRules(message: string): LessonContent[] {
  return ownSentences(message).flatMap((sentence) => {
    const statement = sentence
      .replace(LEAD_IN, '')
      .replace(REPEATED, (_, order: string) => (/always/i.test(order) ? 'Always ' : 'Never '))
      .replace(/^we['’]ve/i, 'We have');
    const remembered = REMEMBER.exec(statement)?.[1];
    const text = remembered ?? statement;
    const kind = kindOf(text) ?? (remembered ? 'fact' : undefined);
    if (!kind || sentence.includes('?') || /:$/.test(sentence) || sentence.length > 300 || POINTS_AWAY.test(text)) return [];
    const commands = bannedCommands(text);
    return newLesson({
      text: asSentence(text),
      kind,
      target: DEFAULT_TARGET[kind],
      reason: kind === 'preference' ? 'the user stated a preference' : 'the user stated it as lasting',
      commands,
      action: commands.length > 0 ? 'deny' : 'warn',
      source: { quote: sentence },
    });
  });
}

function kindOf(text: string): Kind | undefined {
  const [, chosen = '', other = ''] = ONE_OVER_ANOTHER.exec(text.toLowerCase()) ?? [];
  if (areRivals(chosen, other) || isKnownTool(TOOL_CHOICE.exec(text.toLowerCase())?.[1] ?? '')) return 'rule';
  return STATEMENTS.find(([, pattern]) => pattern.test(text))?.[0];
}

/** Only a ban without conditions becomes a guard: "never run `x` without `y`" cannot be checked from `x` alone. */
export function bannedCommands(text: string): string[] {
  if (/\b(?:unless|without|except|before|after|when|if|until|while)\b/i.test(text)) return [];
  const commands = [...text.matchAll(BANNED)].flatMap(([whole, quoted, spelled, word = '']) => {
    if (quoted)
      return /\b(?:run|execute)\b/i.test(whole) || /^[a-z][\w-]* [-a-z]/.test(quoted) || isKnownProgram(quoted) ? quoted : [];
    return spelled ?? (isKnownProgram(word.toLowerCase()) ? word.toLowerCase() : []);
  });
  return /\b(?:never|not|don['’]?t)(?: ever)? force[- ]push[.!]?$/i.test(text)
    ? [...commands, 'git push --force', 'git push -f']
    : commands;
}

export function asSentence(text: string): string {
  const bare = text.replace(/,? (?:please|thanks)[.!]?$/i, '').replace(/[\s,;!]+$/, '');
  // A name such as `pnpm` or `iOS` keeps its case.
  const keepsCase = isKnownTool(bare.split(' ', 1)[0] ?? '') || !/^[a-z]+[ ,'’]/.test(bare);
  return `${keepsCase ? bare : bare.charAt(0).toUpperCase() + bare.slice(1)}${/[.。]$/.test(bare) ? '' : '.'}`;
}
