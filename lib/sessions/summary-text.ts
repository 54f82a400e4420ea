import { oneLine } from '../base/text.ts';
import { escapeProse, unescapeProse } from './turn-body.ts';

/** What stands under `## Summary`. */
export interface Summary {
  paragraph: string;
  decisions: string[];
  threads: string[];
}

const TITLES = { decisions: 'Decisions:', threads: 'Open threads:' };

export function renderSummary({ paragraph, decisions, threads }: Summary): string {
  const list = (title: string, items: string[]): string =>
    items.length > 0 ? [title, ...items.map((item) => `- ${oneLine(item)}`)].join('\n') : '';
  return escapeProse(
    [oneLine(paragraph), list(TITLES.decisions, decisions), list(TITLES.threads, threads)].filter(Boolean).join('\n\n'),
  );
}

export function parseSummary(markdown: string): Summary {
  const blocks = unescapeProse(markdown).split(/\n\s*\n/);
  const isList = (block: string, title: string): boolean => block.startsWith(`${title}\n`);
  const items = (title: string): string[] =>
    blocks
      .filter((block) => isList(block, title))
      .flatMap((block) =>
        block
          .split('\n')
          .slice(1)
          .map((line) => oneLine(line.replace(/^\s*[-*] /, ''))),
      );
  const prose = blocks.filter((block) => !Object.values(TITLES).some((title) => isList(block, title)));
  return { paragraph: oneLine(prose.join(' ')), decisions: items(TITLES.decisions), threads: items(TITLES.threads) };
}
