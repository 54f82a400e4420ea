// The names of tools in lessons and session files. They are the same for every host, whose adapter translates its own.

export const SHELL_TOOL = 'Bash';
export const SKILL_TOOL = 'Skill';
/** `Monitor` runs a command in the background. */
const SHELL_TOOLS = [SHELL_TOOL, 'Monitor', 'PowerShell'];
const EDIT_TOOLS = ['Edit', 'Write', 'MultiEdit', 'NotebookEdit'];
const READ_TOOLS = ['Read', 'Glob', 'Grep'];
const BUILT_IN = [...EDIT_TOOLS, ...SHELL_TOOLS, ...READ_TOOLS, 'WebFetch', 'WebSearch', 'Agent', 'Task', SKILL_TOOL];

export type ToolKind = 'shell' | 'edit' | 'read' | 'other';

/** What guards look at in a tool call. */
export interface ToolUse {
  kind: ToolKind;
  name: string;
  command?: string;
  /** Where it runs, if that is not where the session is. */
  cwd?: string;
  paths: string[];
  /** The text being written; for a shell the command, and for other tools all of their input. */
  content: string;
  /** The text that an edit replaces. For a patch, the lines that it removes. */
  before?: string;
  /** `content` is the file's whole new text. */
  whole?: boolean;
  /** The file is deleted. */
  removes?: boolean;
}

export function kindOfTool(name: string): ToolKind {
  if (SHELL_TOOLS.includes(name)) return 'shell';
  return EDIT_TOOLS.includes(name) ? 'edit' : READ_TOOLS.includes(name) ? 'read' : 'other';
}

export const isShellTool = (name: string): boolean => kindOfTool(name) === 'shell';
export const isEditTool = (name: string): boolean => kindOfTool(name) === 'edit';

/** A built-in tool's name in its usual case. */
export function canonicalTool(name: string): string {
  return BUILT_IN.find((tool) => tool.toLowerCase() === name.toLowerCase()) ?? name;
}

/** A call as a session file records it. The text that an edit wrote is not kept there. */
export function useOfSubject(name: string, subject: string): ToolUse {
  const kind = kindOfTool(name);
  if (kind === 'shell') return { kind, name, command: subject, paths: [], content: subject };
  return { kind, name, paths: name === 'Grep' ? [] : [subject], content: kind === 'edit' ? '' : subject };
}
