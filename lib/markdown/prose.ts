import { oneLine, printable } from '../base/text.ts';

/** Drops HTML comments, except inside code, where they are content. An unclosed one stays. */
export function withoutComments(markdown: string): string {
  let kept = '';
  let from = 0;
  const lastClose = markdown.lastIndexOf('-->');
  const opening = /^[ \t]{0,12}(`{3,9}|~{3,9})|`[^`\n]{1,500}`|<!--/gm;
  for (let match = opening.exec(markdown); match && match.index < lastClose; match = opening.exec(markdown)) {
    if (match[1]) {
      const close = new RegExp(`^[ \\t]{0,12}${match[1]}+`, 'gm');
      close.lastIndex = opening.lastIndex;
      if (close.test(markdown)) opening.lastIndex = close.lastIndex;
    } else if (match[0] === '<!--') {
      kept += markdown.slice(from, match.index);
      from = markdown.indexOf('-->', match.index) + '-->'.length;
      opening.lastIndex = from;
    }
  }
  return kept + markdown.slice(from);
}

/** Drops fenced code. An unclosed fence runs to the end. */
export function withoutFences(markdown: string): string {
  return markdown.replace(/^ {0,3}(```|~~~)[\s\S]*?(?:^ {0,3}\1.*$|(?![\s\S]))/gm, '');
}

/** Text that cannot open or close one of the tags that frame memory for the model. */
export function inertText(text: string): string {
  return text.replace(
    /<(?=[\s/]{0,20}(?:layer|persistent-memory|recalled-memory|system-reminder|turn|conversation)(?![\w-]))/gi,
    '&lt;',
  );
}

export function attribute(text: string): string {
  return text.replace(/\s+/g, ' ').replaceAll('"', '&quot;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

/** Names an unfinished merge, outside the code blocks in which a text may show one. Git's markers are longer around a rename. */
export function conflictProblem(markdown: string): string | undefined {
  const prose = markdown.includes('<<<<<<< ') ? withoutFences(markdown) : '';
  return /^<{7,} /m.test(prose) && /^>{7,} /m.test(prose) ? 'it holds the markers of a merge conflict; resolve it' : undefined;
}

/** Prose goes on one line. Text with a block of code, a list or a table keeps its lines, which are part of what it says. */
export function keepingLines(text: string): string {
  const lines = printable(text)
    .trim()
    .split('\n')
    .map((line) => line.trimEnd());
  const hasBlocks = lines.length > 1 && lines.some((line) => /^(?:\s*(?:```|~~~|[-*+] |\d+[.)] |\||\$ )| {4}|\t)/.test(line));
  return hasBlocks ? lines.join('\n') : oneLine(text);
}

/** A note goes after the first line of such a text, since one after a closing fence would open it again. */
export function withNote(text: string, note: string): string {
  const [first = '', ...rest] = text.split('\n');
  const lines = /^\s*(?:```|~~~)/.test(first) && rest.length > 0 ? [note, first, ...rest] : [`${first} ${note}`, ...rest];
  // A text that was cut short may leave its block open.
  const fences = lines.flatMap((line) => /^\s*(```+|~~~+)/.exec(line)?.[1] ?? []);
  if (fences.length % 2 === 1) lines.push(fences.at(-1) as string);
  return lines.join('\n  ').replace(/ +$/gm, '');
}
