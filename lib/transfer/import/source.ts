import { basename, dirname } from 'node:path';
import { failure } from '../../base/errors.ts';
import { isRecord, recordOf } from '../../base/json.ts';
import { oneLine, printable } from '../../base/text.ts';
import { STARTER_FILES } from '../../context/files.ts';
import type { Kind } from '../../lessons/lesson.ts';
import { type Fields, listField, parseDocument, textField } from '../../markdown/frontmatter.ts';
import { withoutComments } from '../../markdown/prose.ts';
import type { TextKind } from '../../markdown/typed-value.ts';
import { redact } from '../../redact/redact.ts';
import { withoutRegion } from '../export/region.ts';
import { readHookify, type Triggers } from './hookify.ts';
import { activationOf, GLOB_FIELDS, type RuleTool, TOOL_FOLDERS, toolByContent, toolByPlace } from './rule-tools.ts';
import { dataLanguage } from './structured.ts';

/**
 * - `rules`: CLAUDE.md, AGENTS.md and their like. A tool's name: a rule whose front matter says when it applies.
 * - `memory`: the index or a topic file of Claude Code's own memory.
 * - `openclaw`: one of the files of a workspace that have a context file of the same name. `journal`: its other files.
 */
export type Format = 'rules' | RuleTool | 'memory' | 'openclaw' | 'journal';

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
  /** The folder that a nested file is about, or ''. */
  folder: string;
  /** The field by which its own tool never applies it. */
  switchedOff?: string;
  /** For a rule that is one message with triggers of its own: those, or why they cannot be carried over. */
  triggers?: Triggers | string;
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
const TEXT_FIELDS: Record<string, TextKind> = {
  description: 'prose',
  name: 'prose',
  ...Object.fromEntries([...GLOB_FIELDS, 'pattern', 'conditions'].map((name) => [name, 'patterns'])),
};
/** How Kiro includes another file. */
const FILE_REFERENCE = /#\[\[file:([^\]\n`]+)\]\]/g;

/** A copy is often saved as `.txt`, or with its folders flattened into its name. */
export function usualName(path: string): string {
  const name = basename(path).replace(/(?<=\.\w+)\.txt$/i, '');
  return name.split('__').at(-1) || name;
}

/** Whether a file's name and place alone say that it holds rules. */
export function isRuleFile(path: string): boolean {
  const name = usualName(path);
  const inRulesFolder = /(?:^|\/)\.(?:cursor|claude)\/rules\/.*\.md$/.test(path);
  return RULE_NAMES.test(name) || inRulesFolder || (toolByPlace(path) ?? toolByPlace(name)) !== undefined;
}

/** Whether a file in a folder that was named is one to import, rather than a README or a manual. */
export function isRecognised(file: SourceFile): boolean {
  return isRuleFile(file.path) || formatOf(file, parseDocument(file.text, TEXT_FIELDS).fields) !== 'rules';
}

export function readSource(file: SourceFile): Source {
  const language = dataLanguage(usualName(file.path), printable(file.text));
  if (language && !isRuleFile(file.path))
    throw failure(
      `it is ${language} in a layout that clawlike does not know. Have its tool export markdown, or write its rules as a list in a .md file`,
    );
  const text = withoutRegion(file.text);
  const redacted = redact(text);
  const { fields, body, problem } = parseDocument(language ? asCode(redacted) : redacted, TEXT_FIELDS);
  const format = formatOf(file, fields);
  const name = (format === 'openclaw' && openclawName(file)) || usualName(file.path);
  const { always, globs, switchedOff } = activationOf(toolOf(file, fields), fields);
  const onDemand = format === 'memory' ? name !== 'MEMORY.md' : !always;
  const folder = scopeOf(file, format);
  const paths = withinFolder(globs, folder);
  return {
    format,
    name,
    // Text copied from a web page has no-break spaces, after which a dash starts no list.
    body: withoutComments(body.replaceAll('\u00a0', ' '))
      .replace(FILE_REFERENCE, '`$1`')
      .replace(/^\s*\n/, '')
      .trimEnd(),
    description: oneLine(listField(fields.description).join(', ')) || undefined,
    always: paths.length === 0 && !onDemand,
    paths,
    folder,
    switchedOff,
    triggers: format === 'hookify' ? readHookify(fields) : undefined,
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

function toolOf({ path }: SourceFile, fields: Fields): RuleTool | undefined {
  return toolByPlace(path) ?? toolByPlace(usualName(path)) ?? toolByContent(usualName(path), fields);
}

function formatOf(file: SourceFile, fields: Fields): Format {
  const name = usualName(file.path);
  const isWorkspace = (names: string[]): boolean => names.some((other) => usualName(other) === 'SOUL.md');
  const tool = toolOf(file, fields);
  if (tool) return tool;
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

/** The folder that a nested AGENTS.md or `.cursor/rules` is about. */
function scopeOf({ subfolder, path }: SourceFile, format: Format): string {
  if (subfolder === undefined || format === 'memory' || format === 'openclaw' || format === 'journal') return '';
  const folders = subfolder.split('/');
  const depth = folders.findIndex((folder) => TOOL_FOLDERS.includes(folder));
  if (depth !== -1) return folders.slice(0, depth).join('/');
  return RULE_NAMES.test(basename(path)) ? subfolder : '';
}

export function withinFolder(globs: string[], folder: string): string[] {
  if (folder === '') return globs;
  const literal = folder.replace(/[[\]*?\\]|^[!#]/g, '\\$&');
  if (globs.length === 0) return [`${literal}/**`];
  return globs.map((typed) => {
    const [, negation = '', glob = ''] = /^(!?)(?:\.?\/)?(.*)$/s.exec(typed) ?? [];
    return glob.startsWith(`${folder}/`) ? typed : `${negation}${literal}/${glob.includes('/') ? '' : '**/'}${glob}`;
  });
}
