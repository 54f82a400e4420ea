import { expand } from 'brace-expansion';
import { unique } from '../../base/text.ts';
import { type Fields, listField, textField } from '../../markdown/frontmatter.ts';
import { splitList, unquote } from '../../markdown/typed-value.ts';

// Where each tool keeps its rules, and how a rule's front matter says when it applies.

export type RuleTool = 'cursor' | 'windsurf' | 'kiro' | 'cline' | 'copilot' | 'hookify';

/** With no globs, a rule applies `always`, or else on demand. */
export interface Activation {
  always: boolean;
  globs: string[];
  /** The field by which it never applies. */
  switchedOff?: string;
}

export const TOOL_FOLDERS = ['.cursor', '.claude', '.windsurf', '.devin', '.github', '.kiro', '.cline', '.clinerules'];
export const GLOB_FIELDS = ['globs', 'paths', 'applyTo', 'fileMatchPattern'];

const PLACES: [RuleTool, RegExp][] = [
  ['hookify', /(?:^|\/)hookify\.[^/]+\.local\.md$/],
  ['cursor', /\.mdc$/i],
  ['windsurf', /(?:^|\/)\.(?:windsurf|devin)\/rules(?:\/.*\.md)?$/],
  ['kiro', /(?:^|\/)\.kiro\/steering\/.*\.md$/],
  // Cline's workflows and hooks are commands and scripts, kept in the same folder.
  ['cline', /(?:^|\/)(?:\.clinerules|\.cline\/rules)\/(?!(?:workflows|hooks|skills)\/).*\.(?:md|txt)$/],
  ['copilot', /(?:^|\/)\.github\/instructions\/.*\.md$/],
];
const EVERY_FILE = /^(?:\*\*\/)?\*{1,2}(?:\.\*)?$/;
const MAX_GLOBS = 100;

export const toolByPlace = (path: string): RuleTool | undefined => PLACES.find(([, place]) => place.test(path))?.[0];

/** For a file that has been copied or renamed. */
export function toolByContent(name: string, fields: Fields): RuleTool | undefined {
  if ('event' in fields && ('pattern' in fields || 'conditions' in fields)) return 'hookify';
  if ('inclusion' in fields || 'fileMatchPattern' in fields) return 'kiro';
  if (/^(?:alwayson|glob|modeldecision|manual)$/.test(modeOf(fields.trigger))) return 'windsurf';
  if ('applyTo' in fields || /\.instructions\.md$/.test(name)) return 'copilot';
  return ['alwaysApply', ...GLOB_FIELDS].some((key) => key in fields) ? 'cursor' : undefined;
}

export function activationOf(tool: RuleTool | undefined, fields: Fields): Activation {
  if (tool === 'hookify')
    return {
      always: false,
      globs: [],
      switchedOff: /^(?:false|no|off)$/.test(modeOf(fields.enabled)) ? '"enabled: false"' : undefined,
    };
  const globs = readGlobs(fields);
  const scoped = (otherwiseAlways: boolean): Activation =>
    globs.some((glob) => EVERY_FILE.test(glob))
      ? { always: true, globs: [] }
      : { always: otherwiseAlways && globs.length === 0, globs };
  const mode = modeOf(fields.inclusion ?? fields.trigger);
  if (/^always(?:on)?$/.test(mode) || modeOf(fields.alwaysApply) === 'true') return { always: true, globs: [] };
  // An editor leaves the globs in the file when another mode is picked.
  if (/^(?:manual|auto|modeldecision)$/.test(mode)) return { always: false, globs: [] };
  if (tool === 'cline' && Array.isArray(fields.paths) && globs.length === 0)
    return { always: false, globs, switchedOff: '"paths: []"' };
  // Cursor attaches a rule that has front matter and no globs only when the agent or the user asks for it.
  if (tool === 'cursor') return scoped(Object.keys(fields).length === 0);
  return scoped(tool !== 'copilot' && mode === '');
}

/** `fileMatch`, `always_on` and the like, however they are spelled. */
export const modeOf = (value: unknown): string => (textField(value) ?? '').toLowerCase().replace(/ #.*|[^a-z]/g, '');

/** Cursor parts globs with commas, and has braces, which gitignore-style globs lack. */
function readGlobs(fields: Fields): string[] {
  const typed = GLOB_FIELDS.flatMap((key) => listField(fields[key])).flatMap((value) => value.split('\n').flatMap(splitList));
  return unique(typed.slice(0, MAX_GLOBS).flatMap((glob) => expand(unquote(glob).replace(/,\s+/g, ','), { max: MAX_GLOBS })));
}
