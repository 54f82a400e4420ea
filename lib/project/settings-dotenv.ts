/** dotenv keeps the quotes when anything but a `#` comment follows them, as in `NAME="value";`. */
const AFTER_QUOTES = /^([ \t]*(?:export +)?[\w.-]+[ \t]*=[ \t]*(?:"[^"\n]*"|'[^'\n]*'|`[^`\n]*`)).+$/gm;

const OWN_LINE = /^[ \t]*(?:\w+ |\$env:)?(CLAWLIKE_\w+).*/gim;

/** Node 20's own `parseEnv` loses the variable that follows a line of spaces or an indented comment. */
export function parseDotEnv(text: string): NodeJS.Dict<string> {
  const { parse }: typeof import('dotenv') = require('dotenv');
  const variables = parse(text.replace(AFTER_QUOTES, '$1'));
  // A line that names a setting and gives it no value, as after an unclosed quote, stands as a bad value and is reported.
  for (const [line, name = ''] of text.matchAll(OWN_LINE)) variables[name.toUpperCase()] ??= line.trim();
  return variables;
}
