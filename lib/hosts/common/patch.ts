import type { ToolUse } from '../../sessions/tool-use.ts';

// The patches that OpenAI's models write, in whichever host: `*** Begin Patch`, a header for each file, and lines with signs.

interface FilePatch {
  verb: string;
  path: string;
  movedTo?: string;
  added: string[];
  removed: string[];
}

const HEADER = /^\*\*\* (Add|Update|Delete) File:(.*)$/;
const MOVE = /^\*\*\* Move to:(.*)$/;

/** A use for each file. A file that is moved is removed in one place and edited in another. */
export function usesOfPatch(patch: string): ToolUse[] {
  return readPatch(patch).flatMap(({ verb, path, movedTo, added, removed }): ToolUse[] => {
    const content = added.join('\n');
    const removal: ToolUse = { kind: 'edit', name: 'Edit', paths: [path], content: '', removes: true };
    if (verb === 'Add') return [{ kind: 'edit', name: 'Write', paths: [path], content, whole: true }];
    if (verb === 'Delete') return [removal];
    const edit: ToolUse = { kind: 'edit', name: 'Edit', paths: [movedTo ?? path], content, before: removed.join('\n') };
    return movedTo === undefined ? [edit] : [removal, edit];
  });
}

function readPatch(patch: string): FilePatch[] {
  const files: FilePatch[] = [];
  for (const line of patch.split(/\r?\n/)) {
    const file = files.at(-1);
    // Hosts accept an indented header. Within an update it may also be a line of context, so that file goes on as well.
    const [, verb, path] = HEADER.exec(line.trim()) ?? [];
    const movedTo = MOVE.exec(line.trim())?.[1]?.trim();
    if (verb && path) {
      const lines = file?.verb === 'Update' && line.startsWith(' ') ? file : { added: [], removed: [] };
      files.push({ verb, path: path.trim(), added: lines.added, removed: lines.removed });
    } else if (file && movedTo) file.movedTo = movedTo;
    else if (line.startsWith('+')) file?.added.push(line.slice(1));
    else if (line.startsWith('-')) file?.removed.push(line.slice(1));
  }
  return files;
}
