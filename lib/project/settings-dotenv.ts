/** dotenv keeps the quotes when anything but a `#` comment follows them, as in `NAME="value";`. */
const AFTER_QUOTES = /^([ \t]*(?:export +)?[\w.-]+[ \t]*=[ \t]*(?:"[^"\n]*"|'[^'\n]*'|`[^`\n]*`)).+$/gm;

/** Node 20's own `parseEnv` loses the variable that follows a line of spaces or an indented comment. */
export function parseDotEnv(text: string): NodeJS.Dict<string> {
  const { parse }: typeof import('dotenv') = require('dotenv');
  return parse(text.replace(AFTER_QUOTES, '$1'));
}
