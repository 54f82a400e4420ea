import type { Project } from '../project/project.ts';

/** What a host loads by itself, beside the envelope. */
export interface HostFiles {
  /** The folder of the user's own settings and instructions for it. */
  home(): string;
  /** The text of each instruction file, by real path. The host loads those in `subfolders` once it works there. */
  instructions(project: Project, subfolders?: string[]): Map<string, string>;
  /** Its own memory of a project: an index, of which the start is loaded, and topic files that are read on demand. */
  ownMemory: OwnMemory;
}

export interface OwnMemory {
  /** The folder need not exist. */
  folder(project: Project): Promise<string>;
  /** Whether the host keeps it for this project. */
  isOn(project: Project): boolean;
  index: string;
  loadedLines: number;
  loadedBytes: number;
}

/** As much of the index as the host loads. */
export function loadedPart(text: string, { loadedLines, loadedBytes }: OwnMemory): string {
  const lines = text.split('\n');
  let bytes = 0;
  const cut = lines.findIndex((line, index) => {
    bytes += Buffer.byteLength(line) + 1;
    return index >= loadedLines || bytes > loadedBytes;
  });
  return cut === -1 ? text : lines.slice(0, cut).join('\n');
}
