import { Lexer, type MarkedToken, type Token, type Tokens } from 'marked';
import { oneLine } from '../../base/text.ts';
import { MAX_CANDIDATE_LENGTH } from '../../curation/gates.ts';
import { withBoundedNesting } from '../../markdown/nesting.ts';

/** One thing that a rule file says, in words that stand without their surroundings. */
export interface Statement {
  text: string;
  /** The heading above it. */
  section: string;
  /** All the headings above it, the outermost first. */
  headings: string[];
  /** The text without the headings that were put before it. */
  own: string;
  /** It is a line in bold, which may stand for a heading. */
  isHeading?: boolean;
  isRow?: boolean;
  /** What a memory file gives under `**Why:**` and `**How to apply:**`. */
  why?: string;
  how?: string;
  /** It holds a block of code that one line cannot carry. */
  hasCode?: boolean;
}

const NOTE = /^[*_]{0,2}(Why|How to apply)(?::[*_]{0,2}|[*_]{1,2}:)[ \t]*/im;
/** A heading that reverses or limits what stands under it. */
const QUALIFIES =
  /^\W*(?:when|before|after|if|while|for|on|in|during)\s|\b(?:never|don['’]?ts?|not|avoid|forbidden|prohibited|banned|disallowed|deprecated|anti-?patterns?|mistakes|bad|wrong|ask first|releasing|release (?:process|checklist|steps)|windows|macos)\b|[❌🚫⛔]|禁止|不要/iu;
/** How words start that mean nothing without those before them. */
const GOES_ON = /^(?:This|That|It|These|They|Otherwise|Then|But|So|Instead|Except|Unless|For example)\b/;
const BOLD_LINE = /^\*\*[^*\n.!]+\*\*(?: \([^)\n]*\).{0,20})?$/;
const FEW_WORDS = 3;
const SHORT_ITEM_WORDS = 6;
const CODE_LINES = 3;

/** Only blocks are parsed: the words keep their inline markup. */
export function blocksOf(markdown: string): MarkedToken[] {
  return new Lexer({ gfm: true }).blockTokens(withBoundedNesting(markdown)) as MarkedToken[];
}

export function readStatements(markdown: string): Statement[] {
  const statements: Statement[] = [];
  const headings: string[] = [];
  let blocks: MarkedToken[] = [];
  const closeSection = (): void => {
    const above = headings.filter(Boolean);
    statements.push(...readBlocks(blocks).map((statement) => placed(statement, above, headings[0])));
    blocks = [];
  };
  for (const block of blocksOf(markdown)) {
    const heading = headingOf(block);
    if (heading) {
      closeSection();
      headings.length = heading.depth;
      headings[heading.depth - 1] = heading.text;
    } else blocks.push(block);
  }
  closeSection();
  return statements.filter(({ text }) => /[\p{L}\p{N}]/u.test(text));
}

/** All of a short text on one line, headings included, without the pictures that adorn its lines. */
export function asOneText(markdown: string): string {
  const bare = markdown.replace(/^(#+ |[-*] )?(?:\p{Extended_Pictographic}\ufe0f? ?)+/gmu, '$1');
  const parts = readBlocks(blocksOf(bare)).flatMap(({ text, why, how }) =>
    [text, why, how].flatMap((one) => (one ? { text: one } : [])),
  );
  return joinParts(parts, '; ').text.replaceAll(':; ', ': ');
}

/** The first heading, without markup. */
export function titleOf(markdown: string): string | undefined {
  return blocksOf(markdown)
    .map(headingOf)
    .find((heading) => heading)?.text;
}

/** People also write a heading as a few bold words on a line of their own. */
function headingOf(block: MarkedToken): { depth: number; text: string } | undefined {
  const bold = block.type === 'paragraph' ? /^\*\*([^*\n.!]{1,40})\*\*$/.exec(block.text)?.[1] : undefined;
  const isLabel = bold !== undefined && wordCount(bold) <= 2 && !NOTE.test(bold);
  const heading = block.type === 'heading' ? block : isLabel ? { depth: 7, text: bold } : undefined;
  return heading && { depth: heading.depth, text: plain(heading.text).replace(/^\d+[.)] |:$/g, '') };
}

type Part = Omit<Statement, 'section' | 'headings' | 'own'>;

function placed(part: Part, headings: string[], title: string | undefined): Statement {
  const section = headings.at(-1) ?? '';
  const qualifiers = headings.filter((heading) => QUALIFIES.test(heading) && (heading !== title || heading === section));
  const lead = qualifiers.length > 0 ? qualifiers.join(', ') : wordCount(part.text) <= FEW_WORDS ? section : '';
  return { ...part, section, headings, own: part.text, text: lead ? `${lead}: ${part.text}` : part.text };
}

function readBlocks(blocks: Token[]): Part[] {
  const parts: Part[] = [];
  // Lists and code go on from the words before them, which may be a note.
  let field: 'text' | 'why' | 'how' = 'text';
  const extend = (last: Part, more: string): void => {
    last[field] = `${last[field] ?? ''} ${more}`.trim();
  };
  for (const block of blocks as MarkedToken[]) {
    const last = parts.at(-1);
    const isAnnounced = last !== undefined && /(?:^|[:：])$/.test(last[field] ?? '');
    if (block.type === 'code') {
      const code = codeOf(block);
      if (!last) parts.push(code);
      else {
        extend(last, code.text);
        last.hasCode ||= code.hasCode && field === 'text';
      }
    } else if (block.type === 'list') {
      const items = block.items.map(itemOf).filter(({ text }) => text !== '');
      const joined = joinParts(items, '; ');
      const isOneThought = block.ordered || items.every(({ text }) => wordCount(text) <= SHORT_ITEM_WORDS);
      if (last && field !== 'text') extend(last, joined.text);
      else if (!last || !isAnnounced) parts.push(...items);
      else if (isOneThought && last.text.length + joined.text.length < MAX_CANDIDATE_LENGTH)
        parts.splice(-1, 1, joinParts([last, joined], ' '));
      else parts.splice(-1, 1, ...items.map((item) => joinParts([last, item], ' ')));
    } else if (block.type === 'table') {
      parts.push(...rowsOf(block));
      field = 'text';
    } else if (block.type === 'blockquote') {
      parts.push(...readBlocks(block.tokens));
      field = 'text';
    } else if (block.type === 'paragraph' || block.type === 'text' || block.type === 'heading') {
      const [own = '', ...notes] = block.text.split(NOTE);
      if (last && GOES_ON.test(own) && (field !== 'text' || last.text.length + own.length < MAX_CANDIDATE_LENGTH))
        extend(last, plain(own));
      else if (own.trim() !== '' || !last) {
        parts.push(
          ...sentencesByLine(own).map((text) => ({ text, isHeading: block.type === 'paragraph' && BOLD_LINE.test(own) })),
        );
        field = 'text';
      }
      for (let index = 0; index < notes.length; index += 2) {
        field = /^why/i.test(notes[index] ?? '') ? 'why' : 'how';
        extend(parts.at(-1) as Part, plain(notes[index + 1] ?? ''));
      }
    } else if (block.type === 'html') {
      // Prompts wrap their rules in tags such as <rules>.
      const inner = block.text.replace(/<\/?[A-Za-z][^<>]{0,200}>/g, '').replace(/^[ \t]+/gm, '');
      if (inner.trim() !== block.text.trim() && !inner.includes('<')) parts.push(...readBlocks(blocksOf(inner)));
      else parts.push({ text: oneLine(block.text), hasCode: true });
    }
  }
  return parts;
}

/** A paragraph is one statement, unless each of its lines is a whole sentence or starts with a pasted bullet. */
function sentencesByLine(paragraph: string): string[] {
  const lines = paragraph.trim().split('\n').map(plain);
  if (lines.some((line) => /^[•·▪] ?/.test(line)))
    return plain(paragraph)
      .split(/(?:^| )[•·▪] ?/)
      .filter(Boolean);
  const standsAlone = (line: string): boolean => /^\p{Lu}.*[.!]$/u.test(line) && !GOES_ON.test(line);
  return lines.every(standsAlone) ? lines : [plain(paragraph)];
}

function itemOf(item: Tokens.ListItem): Part {
  const [first, ...rest] = readBlocks(item.tokens);
  if (!first) return { text: '' };
  const lead = rest.length > 0 && !/[.!?:;。：]$/.test(first.text) ? { ...first, text: `${first.text}:` } : first;
  return joinParts([lead, ...(rest.length > 0 ? [joinParts(rest, '; ')] : [])], ' ');
}

function joinParts(parts: Part[], separator: string): Part {
  const texts = parts.map(
    ({ text }, index) => text + (index === parts.length - 1 ? '' : /[.!?。]$/.test(text) ? ' ' : separator),
  );
  const notes = (field: 'why' | 'how'): string | undefined => parts.flatMap((part) => part[field] ?? []).join(' ') || undefined;
  return { text: texts.join(''), why: notes('why'), how: notes('how'), hasCode: parts.some(({ hasCode }) => hasCode) };
}

function codeOf({ text }: Tokens.Code): Part {
  const lines = text.split('\n').filter((line) => line.trim() !== '');
  const fitsOneLine = lines.length <= CODE_LINES && lines.every((line) => /^[^\s`][^`]*$/.test(line) && !/[\\{(]$/.test(line));
  return { text: lines.map((line) => `\`${oneLine(line)}\``).join(', '), hasCode: !fitsOneLine };
}

function rowsOf({ header, rows }: Tokens.Table): Part[] {
  const cell = ({ text }: Tokens.TableCell, column: number): string[] =>
    text.trim() === '' ? [] : [[plain(header[column]?.text ?? ''), plain(text)].filter(Boolean).join(': ')];
  return rows.map((row) => ({ text: row.flatMap(cell).join('; '), isRow: true }));
}

/** On one line and without bold. In code, and inside a glob, asterisks stay. */
function plain(text: string): string {
  return oneLine(text).replace(/(`[^`]*`)|(?<![\w/*])\*\*(?=[^\s/*])((?:`[^`]*`|[^*`]){1,300})\*\*/g, '$1$2');
}

/** Text without spaces counts by its length. */
function wordCount(text: string): number {
  return text.split(' ').length + Math.floor((text.match(/[\u3040-\u9fff]/g)?.length ?? 0) / 2);
}
