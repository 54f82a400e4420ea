import { Lexer, type Token, walkTokens } from 'marked';
import { withBoundedNesting } from './nesting.ts';

const IMPORT = /(?<!\S)@((?:\\ |[^\s\\#])+)/g;

/** The paths that a text imports with `@path`. In code, an `@` imports nothing. */
export function importsIn(markdown: string): string[] {
  const paths: string[] = [];
  const visit = (token: Token): void => {
    if (token.type !== 'text' || token.tokens) return;
    for (const [, path = ''] of token.raw.matchAll(IMPORT)) paths.push(path.replaceAll('\\ ', ' '));
  };
  if (markdown.includes('@')) walkTokens(Lexer.lex(withBoundedNesting(markdown), { gfm: false }), visit);
  return paths;
}

/** One line of markdown that reads the same, and makes the host load no file. */
export function withoutImports(line: string): string {
  if (!line.includes('@')) return line;
  const escaped = (text: string): string => text.replace(/\\.|(?<![A-Za-z\d])@/g, (match) => (match === '@' ? '\\@' : match));
  return Lexer.lexInline(line, { gfm: false })
    .map(({ type, raw }) => (type === 'codespan' ? raw : escaped(raw)))
    .join('');
}
