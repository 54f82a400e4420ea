import { isAbsolute, join } from 'node:path';
import { recordOf, stringOf } from '../../base/json.ts';
import type { ToolUse } from '../../sessions/tool-use.ts';
import { exitError } from '../common/events.ts';
import { respell, useOfInput } from '../common/tool-input.ts';

/** hooks/hosts/gemini.sh names tools in the same way. */
const NAMES = new Map(
  Object.entries({
    run_shell_command: 'Bash',
    write_file: 'Write',
    replace: 'Edit',
    read_file: 'Read',
    read_many_files: 'Read',
    grep_search: 'Grep',
    glob: 'Glob',
    list_directory: 'Glob',
    invoke_agent: 'Agent',
    activate_skill: 'Skill',
    web_fetch: 'WebFetch',
    google_web_search: 'WebSearch',
  }),
);

const KEYS: Record<string, Record<string, string>> = {
  Read: { include: 'paths' },
  Grep: { dir_path: 'path', include_pattern: 'glob' },
  Glob: { dir_path: 'path' },
  Agent: { agent_name: 'description' },
  Skill: { name: 'skill' },
  WebFetch: { prompt: 'url' },
};

/** A call with Claude Code's name and spelling. Only hooks are told where the name of an MCP server ends. */
export function translate(own: string, args: unknown, mcp?: unknown): { name: string; input: Record<string, unknown> } {
  const { server_name, tool_name } = recordOf(mcp);
  const guessed = NAMES.get(own) ?? own.replace(/^mcp_([^_]+)_/, 'mcp__$1__');
  const name = server_name ? `mcp__${stringOf(server_name)}__${stringOf(tool_name)}` : guessed;
  return { name, input: respell(args, KEYS[name]) };
}

export function useOf({ name, input }: ReturnType<typeof translate>, cwd: string | undefined): ToolUse {
  const [use, folder] = [useOfInput(name, input), stringOf(input.dir_path)];
  if (use.kind !== 'shell' || !folder) return use;
  return { ...use, cwd: isAbsolute(folder) ? folder : cwd && join(cwd, folder) };
}

const OUTPUT = /^(?:<untrusted_context>\n)?Output: /;
const ENDING =
  /(?:\nExit Code: (\d+))?(?:\nSignal: (\w+))?(?:\nBackground PIDs: [\d, ]+)?(?:\nProcess Group PGID: \d+)?(?:\n<\/untrusted_context>)?$/;

/** What a command printed, and whether it failed: only a line at the end of its result says so. */
export function readShellResult(result: string): { hasFailed: boolean; text: string } {
  const text = result.replace(/\n\n<hook_context>[^<]*<\/hook_context>$/, '');
  const [ending = '', code, signal] = ENDING.exec(text.slice(-300)) ?? [];
  const printed = text.slice(0, text.length - ending.length).replace(OUTPUT, '');
  if (code) return { hasFailed: true, text: exitError(code, printed) };
  return { hasFailed: signal !== undefined || /^Command was (?:automatically )?cancelled/.test(printed), text: printed };
}
