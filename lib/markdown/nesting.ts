const OPENERS = /^((?:[ \t>]|[-*+] |\d{1,9}[.)] ){40})(?:[ \t>]|[-*+] |\d{1,9}[.)] ){60,}/gm;

/** The markdown lexer recurses for each level of quotes and lists, and reads the rest of the text again at each. */
export function withBoundedNesting(markdown: string): string {
  return markdown.replace(OPENERS, (_, kept: string) => kept);
}
