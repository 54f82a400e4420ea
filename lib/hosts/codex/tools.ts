import { recordOf, stringOf } from '../../base/json.ts';
import type { ToolUse } from '../../sessions/tool-use.ts';
import { usesOfPatch } from '../common/patch.ts';
import { useOfInput } from '../common/tool-input.ts';

/** A call as hooks are told of it. hooks/hosts/codex.sh names tools in the same way. */
export function usesOf(name: string, input: unknown): ToolUse[] {
  if (name === 'apply_patch') return usesOfPatch(stringOf(input) || stringOf(recordOf(input).command));
  return [useOfInput(name === 'view_image' ? 'Read' : name.endsWith('spawn_agent') ? 'Agent' : name, input)];
}
