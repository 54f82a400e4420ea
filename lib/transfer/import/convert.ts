import { clip, count, oneLine } from '../../base/text.ts';
import { words } from '../../base/tokens.ts';
import { DEFAULT_TARGET, MAX_PATTERNS } from '../../curation/curator.ts';
import { MAX_CANDIDATE_LENGTH } from '../../curation/gates.ts';
import { guardsFor } from '../../guards/compile/compile.ts';
import { asSentence } from '../../learning/extract/rules.ts';
import { type Kind, type LessonContent, newLesson } from '../../lessons/lesson.ts';
import { onlyDescribes } from './descriptions.ts';
import type { Triggers } from './hookify.ts';
import { piecesOf, prune } from './prune.ts';
import type { Source } from './source.ts';
import { asOneText, readStatements, type Statement, titleOf } from './statements.ts';

/** What is known of a source beyond its text. */
export interface SourceOrigin {
  /** How it is named in a lesson, with no folder that is one machine's own. */
  label: string;
  /** It is one person's, so none of it goes into a file of the team's. */
  personal: boolean;
  /** Claude Code loads it, so none of it may be loaded at every start again. */
  loadedByHost: boolean;
  /** What Claude Code loads from other files, from `pieceKeys`. */
  hostPieces: Set<string>;
  /** The same for the lessons that are always loaded, and those that were turned down. */
  settledPieces: Set<string>;
}

/**
 * - `candidates`: a lesson for each statement.
 * - `context`: the whole text as a context file.
 * - `pointer`: one lesson that names the file, for a long text that is needed only at times.
 */
export type Conversion = { notes: string[] } & (
  | { as: 'nothing' }
  | { as: 'candidates'; proposals: LessonContent[] }
  | { as: 'context' | 'pointer'; body: string }
);

/** Past these, settling each statement is more work than it is worth, and a tool call is given only a few lessons anyway. */
const MAX_ALWAYS = 12;
const MAX_AT_TIMES = 20;

const BLANK_FIELD = /^\*\*[^*\n]{1,40}(?::\*\*|\*\*:)\s*(?:[*_]?\([^)]*\)[*_]?)?$|^[*_]\([^)]*\)[*_]$/;
const INDEX_ENTRY = /^\[[^\]\n]+\]\((?![a-z]+:)[^)\n]+\.md\)[^\n]*$/;
const IMPORT_LINES = /^(?:@\S+\s*)+$/;

export function pieceKeys(markdown: string): string[] {
  return piecesOf(markdown).map(pieceKey).filter(Boolean);
}

export function convert(source: Source, origin: SourceOrigin): Conversion {
  if (source.format === 'journal')
    return { as: 'nothing', notes: ["it is one of openclaw's logs or schedules, not lasting memory"] };
  if (source.switchedOff) return { as: 'nothing', notes: [`it is switched off, by ${source.switchedOff}`] };
  if (source.triggers) return asOneLesson(source, source.triggers, origin);
  const { body, notes } = withoutNoise(source, origin);
  const statements = readStatements(body);
  if (statements.length === 0) return { as: 'nothing', notes: notes.length > 0 ? notes : ['it holds no rules'] };

  const fitsLessons = statements.every(({ text, hasCode }) => text.length <= MAX_CANDIDATE_LENGTH && !hasCode);
  const isShort = statements.length <= (source.always ? MAX_ALWAYS : MAX_AT_TIMES);
  const reading =
    source.format === 'memory' ? 'notes' : origin.loadedByHost && statements.length > MAX_AT_TIMES ? 'loaded' : 'rules';
  const descriptions = new Set(statements.filter((statement) => onlyDescribes(statement, reading)));
  // As lessons, a file that mostly describes would lose most of what it says.
  const isOfRules = descriptions.size <= Math.max(2, statements.length / 2);
  const isSplit = origin.personal || origin.loadedByHost || (source.format !== 'openclaw' && fitsLessons && isShort && isOfRules);
  if (!isSplit && !source.always) return { as: 'pointer', body, notes };
  if (!isSplit) {
    // A context file does not pass through the curator.
    const { markdown, dropped } = prune(body, (text) => origin.settledPieces.has(pieceKey(text)));
    if (dropped.length > 0) notes.push(`passed over: ${count(dropped.length, 'passage')} accepted or rejected as a lesson`);
    return markdown === '' ? { as: 'nothing', notes } : { as: 'context', body: markdown, notes };
  }

  const carried = statements.filter(({ hasCode }) => !hasCode);
  const proposals = carried.flatMap((statement) => (descriptions.has(statement) ? [] : toProposals(statement, source, origin)));
  const described = carried.filter((statement) => descriptions.has(statement));
  if (described[0])
    notes.push(
      `passed over: ${count(described.length, 'description or heading', 'descriptions or headings')}, such as "${clip(described[0].own, 60)}"`,
    );
  if (carried.length < statements.length)
    notes.push(`left in the file: ${count(statements.length - carried.length, 'passage')} with more code than a lesson carries`);
  return { as: 'candidates', proposals, notes };
}

function asOneLesson({ body, name, notes }: Source, triggers: Triggers | string, { label, personal }: SourceOrigin): Conversion {
  const lesson = newLesson({
    text: clip(asOneText(body) || `Keep to the rule ${name.replace(/^hookify\.|(?:\.local)?\.md$/g, '')}.`, MAX_CANDIDATE_LENGTH),
    ...(typeof triggers === 'string' ? {} : triggers),
    reason: `imported from ${label}`,
    source: { by: 'import' },
    was: personal ? 'personal' : undefined,
  });
  const unguarded = typeof triggers === 'string' ? [`it stays words, with no trigger, as ${triggers}`] : [];
  return { as: 'candidates', proposals: [lesson], notes: [...notes, ...unguarded] };
}

/** The lesson that sends the agent to a long rule file, which is at `path` in the project. */
export function pointerTo(path: string, source: Source, { label }: SourceOrigin): LessonContent {
  const about = asSentence(clip(source.description ?? titleOf(source.body) ?? source.name, 200)).replace('….', '…');
  const when = source.paths.length > 0 ? `When working on ${clip(source.paths.join(', '), 150)}` : 'When it bears on the task';
  return newLesson({
    text: `${when}, read and follow \`${path}\`: ${about}`,
    kind: source.kind ?? 'rule',
    paths: source.paths,
    cites: [path],
    source: { by: 'import' },
    reason: `imported from ${label}`,
  });
}

function withoutNoise(source: Source, { hostPieces, loadedByHost }: SourceOrigin): { body: string; notes: string[] } {
  const notes = [...source.notes];
  let { body } = source;
  const drop = (isNoise: (text: string) => boolean, describe: (dropped: string[]) => string): void => {
    const { markdown, dropped } = prune(body, (text) => isNoise(text.trim()));
    if (dropped.length > 0) notes.push(describe(dropped));
    body = markdown;
  };
  drop(
    (text) => IMPORT_LINES.test(text),
    (lines) => `it imports ${clip(oneLine(lines.join(' ').replaceAll('@', '')), 200)}; name that to import it`,
  );
  drop(
    (text) => source.format === 'memory' && INDEX_ENTRY.test(text),
    ({ length }) => `passed over: ${count(length, 'link')} to topic files, which are imported with their folder`,
  );
  drop(
    (text) => source.format === 'openclaw' && BLANK_FIELD.test(text),
    ({ length }) => `passed over: ${count(length, 'field')} that nobody filled in`,
  );
  drop(
    (text) => !loadedByHost && hostPieces.has(pieceKey(text)),
    ({ length }) => `passed over: ${count(length, 'passage')} that Claude Code loads from another file`,
  );
  if (source.paths.length > MAX_PATTERNS)
    notes.push(`a lesson takes ${MAX_PATTERNS} globs; left out: ${source.paths.slice(MAX_PATTERNS).join(', ')}`);
  return { body, notes };
}

/** A few words can mean different things under different headings. */
export function pieceKey(text: string): string {
  const found = words(text);
  return found.length >= 3 ? found.join(' ') : '';
}

function toProposals(statement: Statement, source: Source, { label, loadedByHost, personal }: SourceOrigin): LessonContent[] {
  const kind = source.kind ?? kindOf(statement, source);
  return textsOf(statement, source).map((text) =>
    newLesson({
      text,
      kind,
      target: source.always && !loadedByHost ? DEFAULT_TARGET[kind] : undefined,
      paths: source.paths,
      // Any trigger fires a lesson, so a guard would carry a rule for some files over to all.
      ...(source.paths.length === 0 && guardsFor(text)),
      reason: statement.why ? `${clip(statement.why, 180)} (from ${label})` : `imported from ${label}`,
      source: { by: 'import' },
      was: personal ? 'personal' : undefined,
    }),
  );
}

/** A "How to apply" note that does not fit beside its rule gets lessons of its own, which say what they are about. */
function textsOf({ text, how }: Statement, { description }: Source): string[] {
  if (!how) return splitLong(text, MAX_CANDIDATE_LENGTH);
  if (text.length + how.length < MAX_CANDIDATE_LENGTH) return [`${text} ${how}`];
  const lead = `${clip(description ?? text, 120).replace(/\.$/, '')}: `;
  return [
    ...splitLong(text, MAX_CANDIDATE_LENGTH),
    ...splitLong(how, MAX_CANDIDATE_LENGTH - lead.length).map((piece) => lead + piece),
  ];
}

/** Whole sentences or list items, as many at a time as fit. */
function splitLong(text: string, length: number): string[] {
  if (text.length <= length) return [text];
  const pieces: string[] = [];
  for (const sentence of text.split(/(?<=[.!?]) (?=[\p{Lu}`])|(?<=`;) |(?<=。)/u)) {
    const last = pieces.at(-1);
    if (last !== undefined && last.length + sentence.length < length) pieces.splice(-1, 1, `${last} ${sentence}`);
    else pieces.push(sentence);
  }
  return pieces;
}

function kindOf({ text, section }: Statement, { format, name }: Source): Kind {
  if (/\bprefer(?:ence)?s\b/i.test(section) || /^(?:I|the user|user) (?:prefer|like|want)/i.test(text)) return 'preference';
  if (/\b(?:gotchas?|pitfalls?|troubleshooting|known issues)\b/i.test(section)) return 'pitfall';
  if (/\bdecisions?\b/i.test(section)) return 'decision';
  if (/\b(?:always|never|must|should|do not|don['’]t)\b/i.test(text)) return 'rule';
  if (/\b(?:commands|scripts)\b/i.test(section) || /: `[^`]+`$/.test(text)) return 'recipe';
  if (/\.local\./i.test(name)) return 'preference';
  return format === 'memory' || /\b(?:overview|architecture|structure|stack|about)\b/i.test(section) ? 'fact' : 'rule';
}
