import type { Action, Guard } from '../lessons/guard.ts';
import type { LessonContent } from '../lessons/lesson.ts';
import { matchesRegex, matchesWildcard, regexOf } from '../lessons/patterns.ts';
import { guardProblem, sizeProblem } from '../lessons/trigger-problems.ts';
import { canonicalTool, SHELL_TOOL } from '../sessions/tool-use.ts';

/** What the matcher tries: an entry of `guards`, or what a lesson's released trigger lists come to. */
export interface Entry extends Guard {
  action: Action;
  /** From the trigger lists. Its commands know no subcommands or spellings, and its text is looked for in the whole call. */
  loose?: true;
  /** With `tool`: the call names such a file. */
  paths?: string[];
}

/** `isChecked` says that the lesson's patterns are known to be sound. Checking them would load RE2. */
export function entriesOf(lesson: LessonContent & { isChecked?: boolean }): Entry[] {
  if (!lesson.isChecked && sizeProblem(lesson)) return [];
  const sound = lesson.guards.filter((guard) => lesson.isChecked || !guardProblem(guard));
  return [...fromLists(lesson), ...sound.map((guard) => ({ ...guard, action: guard.action ?? lesson.action }))];
}

/** Whether any of its guards denies or asks. Beside trigger lists, the lesson's own `action` is only theirs. */
export const stopsCalls = (lesson: LessonContent): boolean =>
  lesson.status === 'active' && entriesOf(lesson).some(({ action }) => action !== 'warn');

/** They fire when a command or a path matches, the tools and the content match too where given, and no exception does. */
function fromLists({ commands, paths, content, unless, tools, action }: LessonContent): Entry[] {
  const some = (list: string[]): string[] | undefined => (list.length > 0 ? list : undefined);
  const shared: Entry = { loose: true, action, adds: some(content), unless: some(unless) };
  const seesShell = tools.length === 0 || matchingTool(tools, SHELL_TOOL);
  const entries: Entry[] = commands.length > 0 && seesShell ? [{ ...shared, run: commands }] : [];
  if (paths.length === 0 && commands.length > 0) return entries;
  if (tools.length > 0) return [...entries, { ...shared, tool: tools, paths: some(paths) }];
  return paths.length + content.length > 0 ? [...entries, { ...shared, write: some(paths) ?? ['**'] }] : entries;
}

/** `Edit|Write` and `Edit, Write` are two. */
export function toolPatterns(tools: string[]): string[] {
  return tools.flatMap((tool) =>
    regexOf(tool)
      ? tool
      : tool
          .split(/\s*[|,]\s*/)
          .filter(Boolean)
          .map(canonicalTool),
  );
}

/** `mcp__github` stands for all of that server's tools, as in Claude Code's permissions, and `Bash` for every shell. */
export function matchingTool(tools: string[], name: string, isShell: boolean = false): string | undefined {
  const matches = (pattern: string, tool: string): boolean =>
    regexOf(pattern)
      ? matchesRegex(pattern, tool)
      : matchesWildcard(pattern, tool) || (pattern.startsWith('mcp__') && tool.startsWith(`${pattern}__`));
  return toolPatterns(tools).find((pattern) => matches(pattern, name) || (isShell && matches(pattern, SHELL_TOOL)));
}
