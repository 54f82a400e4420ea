import { basename, dirname } from 'node:path';
import { expand } from 'brace-expansion';
import { failure } from '../../base/errors.ts';
import { isRecord, recordOf } from '../../base/json.ts';
import { oneLine, printable, unique } from '../../base/text.ts';
import { STARTER_FILES } from '../../context/files.ts';
import type { Kind } from '../../lessons/lesson.ts';
import { type Fields, listField, parseDocument, textField } from '../../markdown/frontmatter.ts';
import { withoutComments } from '../../markdown/prose.ts';
import { splitList, unquote } from '../../markdown/typed-value.ts';
import { redact } from '../../redact/redact.ts';
import { withoutRegion } from '../export/region.ts';
import { dataLanguage } from './structured.ts';

/**
 * - `rules`: CLAUDE.md, AGENTS.md and their like. `cursor`: a rule whose front matter says when it applies.
 * - `memory`: the index or a topic file of Claude Code's own memory.
 * - `openclaw`: one of the files of a workspace that have a context file of the same name. `journal`: its other files.
 */
export type Format = 'rules' | 'cursor' | 'memory' | 'openclaw' | 'journal';

export interface SourceFile {
  path: string;
  text: string;
  /** The names of the files beside it, and beside its folder. */
  siblings: string[];
  parentSiblings: string[];
  /** Its folder, if that lies below the top of the project. */
  subfolder?: string;
  /** It is in the folder of the host's own memory, whatever that is called. */
  isHostsMemory?: boolean;
}

export interface Source {
  format: Format;
  /** The file's usual name. */
  name: string;
  /** Redacted, and without front matter, comments and what `export` wrote. */
  body: string;
  description?: string;
  /** Whether it is loaded in every session, rather than for some files or on demand. */
  always: boolean;
  paths: string[];
  /** The kind of all that it says, where it names one. */
  kind?: Kind;
  /** The session in which the host wrote it. */
  session?: string;
  notes: string[];
}

const RULE_NAMES =
  /^(?:(?:CLAUDE|AGENTS?|GEMINI)(?:\.local|\.override)?\.md|\.(?:cursor|windsurf|cline)rules|copilot-instructions\.md)$/i;
const JOURNAL_NAMES = /^(?:HEARTBEAT|BOOTSTRAP|BOOT)\.md$/;
const DAILY_NOTE = /^\d{4}-\d\d-\d\d.*\.md$/;
const OPENCLAW_TITLE = /^\s*# (IDENTITY|SOUL|AGENTS|USER|TOOLS|MEMORY)\.md [-–—] (?:Who|Your|About|Local|Long)/;
const MEMORY_KINDS = new Map<string, Kind>([
  ['feedback', 'rule'],
  ['user', 'preference'],
  ['project', 'fact'],
  ['reference', 'fact'],
]);
const GLOB_FIELDS = ['globs', 'paths', 'applyTo'];
const TEXT_FIELDS = { description: 'prose', name: 'prose', globs: 'patterns', paths: 'patterns', applyTo: 'patterns' } as const;
const EVERY_FILE = /^(?:\*\*\/)?\*{1,2}(?:\.\*)?$/;
const MAX_GLOBS = 100;

/** A copy is often saved as `.txt`, or with its folders flattened into its name. */
export function usualName(path: string): string {
  const name = basename(path).replace(/(?<=\.\w+)\.txt$/i, '');
  return name.split('__').at(-1) || name;
}

/** Whether a file's name and place alone say that it holds rules. */
export function isRuleFile(path: string): boolean {
  const name = usualName(path);
  const inRulesFolder = /(?:^|\/)\.(?:(?:cursor|claude|windsurf)\/rules|github\/instructions)\/.*\.md$/.test(path);
  return RULE_NAMES.test(name) || /\.mdc$/i.test(name) || inRulesFolder;
}

/** Whether a file in a folder that was named is one to import, rather than a README or a manual. */
export function isRecognised(file: SourceFile): boolean {
  return isRuleFile(file.path) || formatOf(file, parseDocument(file.text, TEXT_FIELDS).fields) !== 'rules';
}

export function readSource(file: SourceFile): Source {
  const language = dataLanguage(usualName(file.path), file.text);
  if (language && !isRuleFile(file.path))
    throw failure(
      `it is ${language} in a layout that clawlike does not know. Have its tool export markdown, or write its rules as a list in a .md file`,
    );
  const text = withoutRegion(file.text);
  const redacted = redact(text);
  const { fields, body, problem } = parseDocument(language ? asCode(redacted) : redacted, TEXT_FIELDS);
  const format = formatOf(file, fields);
  const name = (format === 'openclaw' && openclawName(file)) || usualName(file.path);
  const globs = readGlobs(fields);
  const isForced = /^(?:true|always_on)$/i.test(textField(fields.alwaysApply ?? fields.trigger) ?? '');
  const forAllFiles = isForced || globs.some((glob) => EVERY_FILE.test(glob));
  // Cursor attaches a rule that has front matter and no globs only when the agent or the user asks for it.
  const onDemand = format === 'memory' ? name !== 'MEMORY.md' : format === 'cursor' && Object.keys(fields).length > 0;
  const paths = withinFolder(forAllFiles ? [] : globs, scopeOf(file, format));
  return {
    format,
    name,
    // Text copied from a web page has no-break spaces, after which a dash starts no list.
    body: withoutComments(body.replaceAll('\u00a0', ' '))
      .replace(/^\s*\n/, '')
      .trimEnd(),
    description: oneLine(listField(fields.description).join(', ')) || undefined,
    always: paths.length === 0 && (forAllFiles || !onDemand),
    paths,
    kind: memoryKind(fields),
    session: /^[\w-]{1,100}$/.exec(textField(fields.originSessionId ?? recordOf(fields.metadata).originSessionId) ?? '')?.[0],
    notes: [
      problem,
      text !== file.text && 'the region that "clawlike export" wrote is passed over',
      redacted !== printable(text) && 'secrets and private text are left out',
    ].filter((note) => typeof note === 'string'),
  };
}

/** A rule file may be written as data, which a model reads well and which cannot be split into statements. */
function asCode(text: string): string {
  const fence = '~'.repeat((text.match(/~+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length + 1), 3));
  return `${fence}\n${text.trim()}\n${fence}`;
}

function formatOf(file: SourceFile, fields: Fields): Format {
  const name = usualName(file.path);
  const isWorkspace = (names: string[]): boolean => names.some((other) => usualName(other) === 'SOUL.md');
  if (/\.mdc$/i.test(name) || ['alwaysApply', ...GLOB_FIELDS].some((key) => key in fields)) return 'cursor';
  if (memoryKind(fields) || file.isHostsMemory) return 'memory';
  if (OPENCLAW_TITLE.test(file.text) || /^(?:IDENTITY|SOUL|USER|TOOLS)\.md$/.test(name)) return 'openclaw';
  if (isWorkspace(file.siblings) && STARTER_FILES.includes(name)) return 'openclaw';
  if (isWorkspace(file.siblings) && JOURNAL_NAMES.test(name)) return 'journal';
  const inMemoryFolder = basename(dirname(file.path)) === 'memory';
  if (inMemoryFolder && isWorkspace(file.parentSiblings) && DAILY_NOTE.test(name)) return 'journal';
  return name === 'MEMORY.md' || (inMemoryFolder && /\.md$/i.test(name) && !isRuleFile(file.path)) ? 'memory' : 'rules';
}

function openclawName({ text }: SourceFile): string | undefined {
  return OPENCLAW_TITLE.exec(text)?.[1]?.concat('.md');
}

function memoryKind({ type, metadata }: Fields): Kind | undefined {
  return MEMORY_KINDS.get(textField(type ?? (isRecord(metadata) ? metadata.type : undefined))?.toLowerCase() ?? '');
}

/** Cursor parts globs with commas, and has braces, which gitignore-style globs lack. */
function readGlobs(fields: Fields): string[] {
  const typed = GLOB_FIELDS.flatMap((key) => listField(fields[key])).flatMap((value) => value.split('\n').flatMap(splitList));
  return unique(typed.slice(0, MAX_GLOBS).flatMap((glob) => expand(unquote(glob).replace(/,\s+/g, ','), { max: MAX_GLOBS })));
}

/** The folder that a nested AGENTS.md or `.cursor/rules` is about. */
function scopeOf({ subfolder, path }: SourceFile, format: Format): string {
  if (subfolder === undefined || (format !== 'rules' && format !== 'cursor')) return '';
  const owner = /^(.*?)(?:^|\/)\.(?:cursor|claude|windsurf|github)(?:\/|$)/.exec(subfolder)?.[1];
  return owner ?? (RULE_NAMES.test(basename(path)) ? subfolder : '');
}

function withinFolder(globs: string[], folder: string): string[] {
  if (folder === '') return globs;
  const literal = folder.replace(/[[\]*?\\]|^[!#]/g, '\\$&');
  if (globs.length === 0) return [`${literal}/**`];
  return globs.map((typed) => {
    const [, negation = '', glob = ''] = /^(!?)(?:\.?\/)?(.*)$/s.exec(typed) ?? [];
    return glob.startsWith(`${folder}/`) ? typed : `${negation}${literal}/${glob.includes('/') ? '' : '**/'}${glob}`;
  });
}
