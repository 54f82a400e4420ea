import type { Statement } from './statements.ts';

// Much of a rule file tells what the code is, and asks nothing of the reader. This tells the two apart, in English.

const wordSet = (words: string): Set<string> => new Set(words.trim().split(/\s+/));

/** Anywhere in a statement, one of these makes it an instruction or a warning. */
const DIRECTIVES =
  wordSet(`always never must should shall don't dont cannot can't avoid prefer prefers preferred required mandatory
  forbidden prohibited banned disallowed deprecated please unless rule warning caution beware careful important ensure instead
  bug broken breaks fails`);
const DIRECTIVE_PHRASES =
  /\b(?:do not|may (?:not|only)|(?:not|only) allowed|(?:needs?|has|have) to|rather than|make sure|we (?:use|keep|write|follow|run|name))\b|, not\b|^(?:no|only|before|after)\b|[❌🚫⛔⚠]/iu;
/** These do so where they open a clause. */
const VERBS =
  wordSet(`add analyze annotate answer append apply ask assume be begin break build bump bundle call catch check choose clean
  close commit configure confirm consider convert copy cover create declare define delete deploy describe disable display document drop
  edit enable encapsulate escape explain export extend extract favor favour fetch filter finish fix flag follow format generate give go
  group handle implement import include indent initialize install isolate keep leave let limit lint list load log look make map mark match
  merge minimize mock move name open order organize pass pick pin place post prefix preserve preview print push put raise read rebase
  refactor refer reference register remember remove rename replace reply report require reset resolve respond restart return reuse
  review route run sanitize save search send separate set show sign skip sort split squash start stay stick stop store structure tag
  tell test throw track treat try update upgrade use validate verify wait watch wrap write`);
const BEFORE_VERB = /^(?:(?:also|then|just|first|only|and|or|but|so|now|\w+ly) )+/;
const CLAUSE_BREAK = /[.!?:;,] | [-–—→] /;

const DESCRIBING_HEADING =
  /\b(?:overview|about|introduction|background|architecture|structure|layout|(?:tech(?:nology)?|the) stack|key (?:files|components|directories)|how it works|features|references|resources|links|glossary|table of contents)\b/i;
const RULING_HEADING =
  /\b(?:rules?|conventions?|style|guidelines?|standards?|polic(?:y|ies)|practices|requirements|constraints|gotchas?|pitfalls?|known issues|troubleshooting|preferences|decisions?)\b/i;
const OF_ITSELF =
  /^(?:(?:this|these|the following) (?:[\w.]+ )?(?:repo(?:sitory)?|project|file|document|guide|section|rules|guidelines|instructions)\b(?: (?:is an?|is the|are the|apply to)\b| (?:contain|provide|explain|describe|cover|outline|define|document|help|give)s?\b)|(?:guidelines|guidance|instructions|best practices)(?: and [\w ]{1,20})? (?:for|on)\b|last (?:updated|modified|reviewed)\b)/i;
const NAME = String.raw`(?:\x60[^\x60]+\x60|\[[^\]]+\]\([^)\s]+\)|[\w.@-]*/\S*)`;
/** A file, a symbol or a link, and perhaps what it is. */
const ENTRY = new RegExp(String.raw`^(?:(?:See|References?|Docs|Source):? )?${NAME}(?: ?[,/] ?${NAME})*(?:\.?$|: | [-–—] )`);
const COMMAND = /^`(?:[A-Z_]+=\S+ )*[a-z./][\w./-]* [\w./<"'$-]/;
/** "Creates a branch", with no subject. */
const DOES = /^(?:Creates|Builds|Tracks|Supports|Provides|Contains|Handles|Defines|Implements|Stores|Manages|Exposes|Includes) /;
const POINTS_ON = /\b(?:these|the following|as follows|below)\b[\w ]{0,20}:$/i;
const PROGRESS = /^(?:\[[x ]\] )?(?:DONE|TODO|WIP)\b/;
const PLACEHOLDER =
  /\b(?:descriptions?|details|notes|rules|content) (?:go(?:es)? )?here\W*$|^\W*(?:TBD|N\/A|None(?: yet)?)\W*$|^[([<][^()[\]<>`]+[)\]>]$/i;

/**
 * - `notes`: a memory, whose point is its facts.
 * - `rules`: a file whose place the lessons take, so a statement stays unless it plainly describes.
 * - `loaded`: a long one that the agent goes on reading whole, so a statement goes unless it plainly instructs.
 */
export type Reading = 'notes' | 'rules' | 'loaded';

/** Whether a statement is no lesson: a description, a heading or lead-in with nothing under it, or a blank of a template. */
export function onlyDescribes(statement: Statement, reading: Reading): boolean {
  const { text, headings, why, how } = statement;
  const own = statement.own.replace(/^[*_]+|[*_]+$/g, '');
  if (why || how) return false;
  if (OF_ITSELF.test(own)) return !instructs(own.replace(OF_ITSELF, '_'));
  if (PLACEHOLDER.test(own) || PROGRESS.test(own)) return true;
  if (/[:：]$/.test(own)) return POINTS_ON.test(own) || (isEnglish(own) && !instructs(own));
  if (instructs(text) || !isEnglish(own)) return false;
  if (statement.isHeading) return true;
  if (own.match(/`[^`]*`/g)?.some((code) => COMMAND.test(code))) return false;
  const nearest = headings.findLast((heading) => DESCRIBING_HEADING.test(heading) || RULING_HEADING.test(heading));
  const isRuled = RULING_HEADING.test(statement.section) || (nearest !== headings[0] && RULING_HEADING.test(nearest ?? ''));
  if (ENTRY.test(own) && !isRuled) return true;
  if (reading === 'notes' || isRuled) return false;
  return (reading === 'loaded' && !statement.isRow) || DOES.test(own) || DESCRIBING_HEADING.test(nearest ?? '');
}

const proseOf = (text: string): string =>
  text
    .replace(/`[^`]*`|\]\([^)]*\)/g, '_')
    .replaceAll('’', "'")
    .toLowerCase();

function instructs(text: string): boolean {
  const prose = proseOf(text);
  if ((prose.match(/[a-z']+/g) ?? []).some((word) => DIRECTIVES.has(word)) || opensWithVerb(text)) return true;
  return prose.split(': ').some((part) => DIRECTIVE_PHRASES.test(part));
}

/** After a comma or a dash, a word such as "build" or "test" is as often a noun, so it takes a condition or a sentence before it. */
function opensWithVerb(text: string): boolean {
  const prose = proseOf(text);
  const hasCondition = /(?:^|[.:] )(?:when|if|before|after|for|while|to|in|on|once) /.test(prose);
  // So it is in a label, such as "Build tool: make".
  return prose
    .replace(/^[a-z]+ [a-z]+: (?!_)/, '')
    .split(hasCondition ? CLAUSE_BREAK : /[.!?:;] | [—→] /)
    .some((clause) => {
      const [first = '', second] = clause
        .replace(/^[^a-z_]+/, '')
        .replace(BEFORE_VERB, '')
        .split(' ');
      return VERBS.has(first) && second !== undefined;
    });
}

/** Other languages are not judged. The Latin alphabet with no accents is the best sign that a few words give. */
const isEnglish = (text: string): boolean => !/(?![a-z])\p{L}/iu.test(proseOf(text));
