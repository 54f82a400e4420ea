import { resolve } from 'node:path';
import { stringOf } from '../../base/json.ts';
import type { ToolUse } from '../../sessions/tool-use.ts';
import { usesOfPatch } from '../common/patch.ts';
import { respell, subjectOf, useOfInput } from '../common/tool-input.ts';

/** hooks/hosts/opencode.sh names tools in the same way. */
const NAMES = new Map(
  Object.entries({
    bash: 'Bash',
    write: 'Write',
    edit: 'Edit',
    read: 'Read',
    grep: 'Grep',
    glob: 'Glob',
    task: 'Agent',
    skill: 'Skill',
    webfetch: 'WebFetch',
    websearch: 'WebSearch',
  }),
);

const FILE_KEYS = { filePath: 'file_path', oldString: 'old_string', newString: 'new_string' };
const KEYS: Record<string, Record<string, string>> = {
  Write: FILE_KEYS,
  Edit: FILE_KEYS,
  Read: FILE_KEYS,
  Grep: { include: 'glob' },
  Skill: { name: 'skill' },
};

/** The plugin has named an MCP tool as lessons do. In a stored session it is still SERVER_TOOL. */
export function readCall(own: string, args: unknown, cwd: string): { uses: ToolUse[]; subject: string } {
  const name = NAMES.get(own) ?? own;
  const input = respell(args, NAMES.has(own) ? KEYS[name] : undefined);
  if (own === 'apply_patch') return { uses: usesOfPatch(stringOf(input.patchText)), subject: '' };
  const folder = name === 'Bash' && stringOf(input.workdir) ? resolve(cwd, stringOf(input.workdir)) : undefined;
  return {
    uses: [{ ...useOfInput(name, input), cwd: folder }],
    subject: subjectOf(name === 'Agent' ? { ...input, command: '' } : input),
  };
}
