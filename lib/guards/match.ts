import { join } from 'node:path';
import type { Lesson, LessonContent } from '../lessons/lesson.ts';
import { matchesRegex, matchesText, matchesWildcard, regexOf } from '../lessons/patterns.ts';
import type { ToolUse } from '../sessions/tool-use.ts';
import { canonicalTool, isEditTool } from '../sessions/tool-use.ts';
import { hasArguments, matchesCommand, patternWords } from './command-patterns.ts';
import { absolutePath, matchingGlob, projectPath } from './globs.ts';
import { readShell, type ShellReading } from './shell.ts';

/** A tool call, read once for all the lessons that look at it. */
export interface Call {
  tool: string;
  shell: ShellReading;
  /** As the globs of the project see them or, with `base`, those of a memory above it. */
  paths: (base?: string) => string[];
  folder: string;
  content: string;
}

export function readCall({ name: tool, command, paths, content }: ToolUse, cwd: string, folders: string[]): Call {
  const shell = readShell(command ?? '');
  const resolved = new Map<string, string[]>();
  const resolveAll = (roots: string[]): string[] =>
    [...paths.map((path) => [path, '.']), ...shell.operands].flatMap(([word = '', folder = '.']) =>
      /^[^-\s\0][^\n\0]{0,1000}$/.test(word) ? projectPath(word, absolutePath(folder, cwd), roots) : [],
    );
  return {
    tool,
    shell,
    content,
    folder: folders[0] ?? '',
    paths: (base = '.') => {
      if (!resolved.has(base)) resolved.set(base, resolveAll(folders.map((folder) => join(folder, base))));
      return resolved.get(base) ?? [];
    },
  };
}

/** The trigger by which the lesson fires on this call, if it does. */
export function firingTrigger(lesson: LessonContent & Pick<Lesson, 'base'>, made: Call): string | undefined {
  const call = { ...made, paths: () => made.paths(lesson.base) };
  const { commands, paths, content } = lesson;
  const tools = toolPatterns(lesson);
  if (tools.length > 0 && !tools.some((pattern) => matchesTool(pattern, call.tool))) return undefined;
  const written = content.find((pattern) => matchesText(pattern, call.content));
  if (content.length > 0 && written === undefined) return undefined;

  const byCommand = commands.find((pattern) => firesOnCommand(pattern, lesson.unless, call.shell));
  if (byCommand) return byCommand;
  if (tools.length === 0 && !isEditTool(call.tool)) return undefined;
  if (paths.length > 0) {
    return call
      .paths()
      .filter((path) => !isExcused(lesson, call, [path]))
      .map((path) => matchingGlob(paths, path))
      .find(Boolean);
  }
  return commands.length > 0 || isExcused(lesson, call, call.paths()) ? undefined : (written ?? tools[0]);
}

/** The `errors` pattern that a failure matches, whatever its case and line breaks. */
export function matchingError(lesson: LessonContent, tool: string, error: string): string | undefined {
  const tools = toolPatterns(lesson);
  if (tools.length > 0 && !tools.some((pattern) => matchesTool(pattern, tool))) return undefined;
  return lesson.errors.find((pattern) =>
    regexOf(pattern) ? matchesRegex(pattern, error) : matchesText(plainError(pattern), plainError(error)),
  );
}

export const plainError = (text: string): string => text.toLowerCase().replace(/\s+/g, ' ');

export function toolPatterns({ tools }: LessonContent): string[] {
  return tools.flatMap((tool) =>
    regexOf(tool)
      ? tool
      : tool
          .split(/\s*[|,]\s*/)
          .filter(Boolean)
          .map(canonicalTool),
  );
}

/** `mcp__github` stands for all of that server's tools, as in Claude Code's permissions. */
export function matchesTool(pattern: string, tool: string): boolean {
  if (regexOf(pattern)) return matchesRegex(pattern, tool);
  return matchesWildcard(pattern, tool) || (pattern.startsWith('mcp__') && tool.startsWith(`${pattern}__`));
}

/**
 * `unless` excuses one command, not its neighbours: `tsc --noEmit && tsc` still fires.
 * One that names a runner, such as `uv run`, excuses what that runs.
 */
function firesOnCommand(pattern: string, unless: string[], { commands, runners, pipelines }: ShellReading): boolean {
  const isRunBy = (exception: string, words: string[]): boolean => {
    const runner = runners.get(words);
    return runner !== undefined && (namesCommand(exception, runner) || isRunBy(exception, runner));
  };
  const isAllowed = (words: string[]): boolean =>
    unless.some((exception) => excusesCommand(exception, words) || isRunBy(exception, words));
  if (!regexOf(pattern)) {
    const wanted = patternWords(pattern);
    return commands.some((words) => matchesCommand(wanted, words) && !isAllowed(words));
  }
  const lines = [...commands, ...pipelines.map((line) => line.split(' '))];
  return lines.some((words) => matchesRegex(pattern, words.join(' ')) && !isAllowed(words));
}

function namesCommand(pattern: string, words: string[]): boolean {
  return regexOf(pattern) ? matchesRegex(pattern, words.join(' ')) : matchesCommand(patternWords(pattern), words);
}

function excusesCommand(exception: string, words: string[]): boolean {
  return namesCommand(exception, words) || (!regexOf(exception) && hasArguments(patternWords(exception), words.slice(1)));
}

/** An exception that is a path excuses that path, and not the others in the same call. */
function isExcused({ unless, paths: guarded }: LessonContent, call: Call, paths: string[]): boolean {
  return unless.some((exception) => {
    if (regexOf(exception) && [...paths, call.content].some((text) => matchesRegex(exception, text))) return true;
    const isText = !/[*/]/.test(exception) && !(guarded.length > 0 && isPath(exception, guarded, call));
    return paths.some((path) => matchingGlob([exception], path)) || (isText && call.content.includes(exception));
  });
}

function isPath(exception: string, guarded: string[], call: Call): boolean {
  const isGuarded = /\.\w+$/.test(exception) && matchingGlob(guarded, exception) !== undefined;
  return isGuarded || call.paths().some((path) => matchingGlob([exception], path) && matchingGlob(guarded, path));
}
