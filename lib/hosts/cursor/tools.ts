import { isAbsolute } from 'node:path';
import { stringOf } from '../../base/json.ts';
import type { ToolUse } from '../../sessions/tool-use.ts';
import { usesOfPatch } from '../common/patch.ts';
import { respell, subjectOf, useOfInput } from '../common/tool-input.ts';

/** Hooks and transcripts have different names for some. hooks/hosts/cursor.sh names tools in the same way. */
const NAMES = new Map(Object.entries({ Shell: 'Bash', StrReplace: 'Edit', Delete: 'Edit', Task: 'Agent' }));
const FILE_KEYS = { path: 'file_path', contents: 'content' };

/** Hooks are told of even a small edit as a Write of the whole file. */
export function readCall(own: string, args: unknown): { uses: ToolUse[]; subject: string } {
  if (own === 'ApplyPatch') return { uses: usesOfPatch(stringOf(args)), subject: '' };
  const name = NAMES.get(own) ?? own;
  const input = respell(args, name === 'Edit' || name === 'Write' || name === 'Read' ? FILE_KEYS : undefined);
  const folder = name === 'Bash' ? stringOf(input.cwd) : '';
  const use = {
    ...useOfInput(name, input),
    cwd: isAbsolute(folder) ? folder : undefined,
    removes: own === 'Delete' || undefined,
  };
  return { uses: [use], subject: subjectOf(input) };
}

/** What tells a call from others, in a hook and in a transcript alike. */
export const callKey = ({ kind, command, paths }: ToolUse): string => `${kind} ${command ?? paths[0] ?? ''}`;
