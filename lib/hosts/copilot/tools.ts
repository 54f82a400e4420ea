import { join } from 'node:path';
import { readState } from '../../base/files.ts';
import { copilotHome } from '../../base/homes.ts';
import { recordOf, stringOf } from '../../base/json.ts';
import { findRepository } from '../../base/repository.ts';
import type { ToolUse } from '../../sessions/tool-use.ts';
import { usesOfPatch } from '../common/patch.ts';
import { useOfInput } from '../common/tool-input.ts';

/** Transcripts have these names. Hooks are mostly given the ones that lessons use. hooks/hosts/copilot.sh knows the rest. */
const NAMES = new Map(
  Object.entries({
    bash: 'Bash',
    create: 'Write',
    edit: 'Edit',
    apply_patch: 'Edit',
    view: 'Read',
    grep: 'Grep',
    rg: 'Grep',
    glob: 'Glob',
    task: 'Agent',
    skill: 'Skill',
    web_fetch: 'WebFetch',
    web_search: 'WebSearch',
  }),
);

export function usesOf(own: string, input: unknown, cwd: string): ToolUse[] {
  const name = NAMES.get(own) ?? (own.includes('-') ? mcpName(own, cwd) : own);
  if (name !== 'Edit' && name !== 'Write') return [useOfInput(name, input)];
  const { path, file_text, old_str, new_str, input: patch } = recordOf(input);
  if (path === undefined) return usesOfPatch(stringOf(input) || stringOf(patch));
  const text =
    name === 'Write' ? { content: stringOf(file_text), whole: true } : { content: stringOf(new_str), before: stringOf(old_str) };
  return [{ kind: 'edit', name, paths: [stringOf(path)], ...text }];
}

/** In SERVER-TOOL either may hold a hyphen, so the configured servers decide where the name parts. */
function mcpName(name: string, cwd: string): string {
  const folders = cwd ? [cwd, findRepository(cwd)?.top ?? cwd] : [];
  const files = [
    join(copilotHome(), 'mcp-config.json'),
    ...folders.flatMap((folder) => [join(folder, '.mcp.json'), join(folder, '.github/mcp.json')]),
  ];
  const [server = name.slice(0, name.lastIndexOf('-'))] = files
    .flatMap((file) => Object.keys(recordOf(readState<{ mcpServers?: unknown }>(file)?.mcpServers)))
    .filter((known) => name.startsWith(`${known}-`))
    .sort((a, b) => b.length - a.length);
  return `mcp__${server}__${name.slice(server.length + 1)}`;
}
