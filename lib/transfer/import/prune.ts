import { blocksOf } from './statements.ts';

export interface Pruned {
  markdown: string;
  dropped: string[];
}

/** The paragraphs and top-level list items of a text, as `prune` shows them. */
export function piecesOf(markdown: string): string[] {
  return prune(markdown, () => true).dropped;
}

/**
 * Takes out the paragraphs and top-level list items that `drops` picks, and the headings that this leaves with nothing under them.
 * Everything else keeps its characters.
 */
export function prune(markdown: string, drops: (text: string) => boolean): Pruned {
  const dropped: string[] = [];
  const keep = ({ raw, text }: { raw: string; text: string }): string => {
    if (!drops(text)) return raw;
    dropped.push(text);
    return '';
  };
  const source = blocksOf(markdown).filter(({ type }) => type !== 'space');
  const blocks = source.map((block, index) => {
    // Words that announce a list or code mean something only together with it.
    const announces =
      block.type === 'paragraph' && /:\**$/.test(block.text.trim()) && /list|code|table/.test(source[index + 1]?.type ?? '');
    const raw =
      block.type === 'list' ? block.items.map(keep).join('') : block.type === 'paragraph' && !announces ? keep(block) : block.raw;
    return { raw: raw.trimEnd(), depth: block.type === 'heading' ? block.depth : block.type === 'hr' ? 7 : undefined };
  });
  if (dropped.length === 0) return { markdown, dropped };

  const kept: typeof blocks = [];
  for (const block of blocks.filter(({ raw }) => raw !== '').reverse()) {
    const next = kept.at(-1);
    const isBare = block.depth !== undefined && (!next || (next.depth !== undefined && next.depth <= block.depth));
    if (!isBare) kept.push(block);
  }
  return {
    markdown: kept
      .reverse()
      .map(({ raw }) => raw)
      .join('\n\n'),
    dropped,
  };
}
