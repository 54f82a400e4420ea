import { areRivals, isKnownTool } from '../../curation/rivals.ts';
import type { Kind } from '../../lessons/lesson.ts';

// The ways in which people say that something lasts. Each needs a mark of that beyond being an order, since nearly
// every prompt is one: a word such as "always", a recurring occasion, or a subject that every task has.

const pattern = (source: string): RegExp => new RegExp(source, 'i');

const PROJECT =
  '(?:in|for|on|across|throughout) (?:this|our|the)(?: whole| entire)? (?:repo(?:sitory)?|project|code ?base|team|monorepo)';
const PLACE = `(?:here|${PROJECT}|everywhere)`;
const WORK_VERB =
  '(?:use|run|commit|push|merge|rebase|squash|deploy|release|write|add|put|keep|pin|test|lint|format|name|prefix|edit|touch|modify|log|mock|import|install|branch|review|sign|prefer|hard-?code|store|ship|tag|bump)';
const DONT = "(?:don['’]?t|do not)";
const ORDER = `(?:please |(?:can|could) you |make sure (?:to |you |that )?|you (?:should|must|need to|have to) |remember to )?(?:${WORK_VERB}|ask|check|update|regenerate|rebuild|restart|include|mention|tell|show|create|open|follow|avoid|verify|document|${DONT})`;
/** After "always" or "never", these make a remark rather than an instruction. */
const NOT_A_VERB = String.raw`(?:mind|the|a|an|been|seen|heard|had|was|is|on|off|at|in|with|for|so|too|again|ending|gonna|going|true|false|null|empty|good|nice|happy|done|got|gets?\b(?! (?:approval|confirmation|permission))|thought|knew|said|saw|made|written|works?\b(?! (?:on|in|from))|\w+(?<!e)ed|\w+(?<![sui])s|(?!bring)\w{3,}ing)\b`;
/** What the work of any task leaves behind. Said with no "the" or "this", they mean all of their kind. */
const ARTEFACTS =
  '(?:commit (?:messages|subjects|titles)|commits|PR (?:titles|descriptions)|PRs|pull requests|branch names|branches|migrations|(?:code )?comments|docstrings|imports|error messages|log messages|(?:file|variable|function|test) ?names|test files|dependencies|changelog entries|(?:your )?(?:answers|replies|responses))';
const MILESTONE = String.raw`(?:before|after) (?:(?:every|each|any) (?:commit|push|merge|release|deploy|PR|change|edit|task)|(?:committing|pushing|merging|releasing|deploying|opening (?:a )?(?:PR|pull request))(?: anything)?(?=[,.!]|$| ${WORK_VERB}\b))`;
const GENERATED = String.raw`\b(?:by hand|manually|directly)\b.*\bgenerated\b|\b(?:it['’]s|it is|they['’]re|they are) (?:auto-?)?generated\b`;

const STANDING_ORDERS = [
  String.raw`^(?:${PLACE},? )?(?:(?:when|before|after|if|in|for) [^,]{3,60}, )?(?:please )?(?:always|never(?: ever)?) (?!${NOT_A_VERB})[a-z]+(?:-[a-z]+)? \S`,
  '^(?:always|never(?: ever)?) (?:force[- ]push|rebase|squash|amend|guess)[.!]?$',
  String.raw`^(?:(?:you|we) (?:should|must|need to|have to) (?:always|never)|make sure (?:to|(?:that )?(?:you|we)) (?:always|never)|${DONT} ever|I want you to (?:always|never)) (?!have\b|be\b|get\b|see\b|need\b)\w+ \S`,
  String.raw`^(?:we )?${WORK_VERB} [^,;]{2,60}(?:[,;]| -| —| and) never \S`,
  String.raw`^${DONT} ${WORK_VERB} [^,;]{2,60}(?:[,;]| -| —) always \S`,
  String.raw`^(?:from now on|going forward|in (?:the )?future|as a (?:general )?rule(?: of thumb)?|by convention),? (?!(?:the|this|that) (?:function|method|button|test|script|file|field|endpoint)\b|(?:I|we|it|this|there) (?:might|may|could|will|would|can|want)\b|maybe)\w+ \S|\S (?:from now on|going forward)[.!]?$`,
  String.raw`^(?:for )?(?:the )?next time,? ${ORDER} \S`,
  // "From now on" in German, Spanish, Portuguese, French, Chinese and Japanese.
  '^(?:ab (?:jetzt|sofort)|a partir de (?:ahora|agora)|de ahora en adelante|désormais|dorénavant|à partir de maintenant),? .{10}',
  '^(?:从现在(?:开始|起)|从今以后|(?:以后|今后).{0,12}(?:都|请|不要|一律)|永远不要|今後は|これからは).{3}',
];

const OCCASIONS = [
  String.raw`^(?:whenever|(?:every|each|any) ?time) (?:you|we) [^,]{3,80}, (?:also )?${ORDER} \S`,
  String.raw`^when (?:writing|adding|creating|naming) (?:new )?(?:[a-z]+ )?(?!this\b)[a-z]+s, ${ORDER} \S`,
  String.raw`^${MILESTONE},? ${ORDER} \S`,
  String.raw`^${ORDER} (?:(?!\b(?:and|then)\b)[^,;]){2,80} ${MILESTONE}`,
];

const CONVENTIONS = [
  String.raw`^(?:${PLACE},? )?we (?:always|never|only) ${WORK_VERB} \S`,
  String.raw`^${PLACE},? (?:we )?(?:${DONT} )?use \S`,
  String.raw`^(?:we (?:${DONT} )?${WORK_VERB} [^,.]{2,40} ${PLACE}|(?:${DONT} (?:use|run)|use) [^,.]{2,40} (?:${PROJECT}|everywhere))\b`,
  String.raw`^we use (?!(?:the|this|that|these|those|it|them|an?)\b)[^,.]{2,40},? (?:not|instead of|rather than) \S`,
  String.raw`^we (?:${DONT} (?:use|support|allow) [^,.]{2,40} any ?more|no longer (?:use|support|allow) (?!(?:the|this|that|it)\b)\S)`,
  String.raw`^(?:our|the (?:team|project|repo|house)(?:['’]s)?) (?:\w+ )?(?:convention|policy|rule|standard|style)(?: here)? is (?!(?:not|broken|wrong|missing|failing|off|a bit)\b)\S+ \S`,
  String.raw`^we (?:keep|track) (?:our|all(?: our)?) [^,.]{3,40} (?:in|under|on) \S`,
  String.raw`^the convention (?:here )?is \S+ \S`,
  String.raw`^(?:(?:all|our|new) ){0,2}${ARTEFACTS} (?:must|should(?:n['’]t)?|have to|need to|always (?:go|use|start|need)|never (?:go|use)|go (?:in|under)) (?!(?:now|already|be (?:fine|ok|there|done|working|fixed|installed|up)|work|have been)\b)\S`,
  String.raw`^(?:every|all|any) new \w+(?: \w+)? (?:must|should|needs?|ha(?:s|ve) to) \S`,
  String.raw`^use our (?:own )?(?:[\w-]+ )?(?:logger|framework|library|design system|style guide|conventions|wrappers?)\b`,
];

const CONDUCT = [
  String.raw`^(?:${DONT}|stop) \w+[^,;]{0,60} (?:without (?:asking|checking with me|my (?:ok|approval|permission))|unless I (?:explicitly )?(?:ask|say|tell))`,
  String.raw`^(?:ask(?: me)?(?: first)?|check with me) before (?:you )?\w+`,
  String.raw`^(?:${DONT} (?:add|put|use|include|write|mention)|stop (?:adding|putting|using|including|writing)|no) [^,;]{2,50} (?:in|to|on) (?:my |our |any )?${ARTEFACTS}\b`,
  String.raw`^stop (?:adding|writing|using|putting|creating|leaving) (?!(?:the|this|that|these|those|it|them|an?|to|more)\b)(?:[\w-]+ )?[\w-]+(?<![sui])s\b`,
  String.raw`^(?:keep|write|prefix|name|sign|squash) (?:all |our )?${ARTEFACTS} \S`,
  `^${DONT} (?:edit|modify|touch|change) (?=.*(?:${GENERATED}))`,
];

const PREFERENCES = [
  String.raw`^I (?:always |generally |usually |really |much )?prefer (?!(?:the|this|that|option|your|it|if|not|to (?:keep|leave|go|wait|do))\b|[A-D\d]\b|.*\b(?:for|in|on) th(?:is|at) (?!repo|project|code ?base))\S`,
  String.raw`^I (?:always|never) (?:want|like) (?!(?:the|this|that|it|to)\b)\S+ \S`,
  String.raw`^I (?:like|want|hate|${DONT} (?:like|want)) (?:(?!(?:the|this|that|these|those|to|you)\b)[\w-]+ ){1,3}in (?:my |our )?${ARTEFACTS}\b`,
  String.raw`^I (?:like|want) (?:my|our) ${ARTEFACTS} \S`,
];

const DELIBERATE =
  /^we (?:(?:deliberately|intentionally) \w+ (?!(?:this|that|it|them|those|these)\b)\S|\w+ (?!(?:this|that|it|them|those|these)\b)[^,.]{5,60} (?:on purpose|deliberately|intentionally)\b)/i;

const RULES = [...STANDING_ORDERS, ...OCCASIONS, ...CONVENTIONS, ...CONDUCT].map(pattern);
const TASTES = PREFERENCES.map(pattern);

const TOOL_CHOICE =
  /^(?:we|this (?:repo(?:sitory)?|project)) (?:(?:don['’]t |do not |no longer |now |only )?uses?|are (?:now )?(?:using|on)|(?:have )?(?:moved|switched|migrated) (?:over )?(?:from \S+ )?to) `?([\w-]+)/;
/** Not "use playwright to take a screenshot", which is one task's. */
const BARE_CHOICE =
  /^(?:don['’]?t |do not |stop )?us(?:e|ing) `?([\w-]+)`?(?: for (?:all |our |the )?(?:\w+ )?(?:tests|testing|linting|formatting|indentation|installs|packages|dependencies|builds))?(?: here| instead| any ?more| now|,? please)?[.!]?$/;
const ONE_OVER_ANOTHER = /^(?:use|it['’]s) `?([\w-]+)`?(?: here)?,? (?:not|instead of|rather than) `?([\w-]+)/;
const ONE_FOR_ANOTHER = /^(?:don['’]?t|do not) use `?([\w-]+)`?(?: here)?[,;] (?:we |please )?use `?([\w-]+)/;

/** What kind of lasting thing a sentence states, if any. */
export function kindOfStatement(text: string): Kind | undefined {
  const lower = text.toLowerCase();
  const [, chosen = '', other = ''] = ONE_OVER_ANOTHER.exec(lower) ?? ONE_FOR_ANOTHER.exec(lower) ?? [];
  const choosesTool = areRivals(chosen, other) || isKnownTool((TOOL_CHOICE.exec(lower) ?? BARE_CHOICE.exec(lower))?.[1] ?? '');
  if (choosesTool || RULES.some((rule) => rule.test(text))) return 'rule';
  if (DELIBERATE.test(text)) return 'decision';
  return TASTES.some((taste) => taste.test(text)) ? 'preference' : undefined;
}
