import { unique } from '../../base/text.ts';

// A guard names files by globs, and hookify by regular expressions. Those that people write for paths are mostly a few names.

const MAX_FORMS = 32;
const MAX_LENGTH = 500;
const TOKEN = /\(\?:|\[\^\\?\/\][*+]|\.[*+]|\[[\w-]+\]|\\.|./gs;
/** Stand-ins for the two anchors, and for a run of characters that may cross folders. */
const [START, END, ANY] = ['\u0001', '\u0002', '\u0003'];

/** Globs for the paths in which the expression is found, or nothing if globs cannot say that. */
export function globsFor(regex: string): string[] | undefined {
  if (regex.length > MAX_LENGTH) return undefined;
  const tokens: string[] = regex.match(TOKEN) ?? [];
  const forms = readChoice(tokens);
  const globs = tokens.length === 0 ? forms?.map(asGlob) : undefined;
  return globs?.every((glob) => glob !== undefined) ? unique(globs) : undefined;
}

/** Every text that the tokens stand for, up to the end of their group. It consumes them. */
function readChoice(tokens: string[]): string[] | undefined {
  const done: string[] = [];
  let forms = [''];
  for (let token = tokens[0]; token !== undefined && token !== ')'; token = tokens[0]) {
    tokens.shift();
    if (token === '|') {
      done.push(...forms);
      forms = [''];
      continue;
    }
    const parts = token.startsWith('(') ? readGroup(tokens) : readAtom(token);
    if (!parts) return undefined;
    if (tokens[0] === '?' && tokens.shift()) parts.push('');
    forms = forms.flatMap((form) => parts.map((part) => form + part));
    if (done.length + forms.length > MAX_FORMS) return undefined;
  }
  return [...done, ...forms];
}

function readGroup(tokens: string[]): string[] | undefined {
  const forms = readChoice(tokens);
  return tokens.shift() === ')' ? forms : undefined;
}

function readAtom(token: string): string[] | undefined {
  const special: Record<string, string> = { '^': START, $: END, '.': '?', '.*': ANY, '.+': ANY, '\\d': '[0-9]' };
  if (Object.hasOwn(special, token)) return [special[token] ?? ''];
  if (token.startsWith('[^')) return ['*'];
  if (token.length > 2) return [token];
  return /^(?:\\[./_-]|[\p{L}\p{N}/_@ -])$/u.test(token) ? [token.slice(-1)] : undefined;
}

function asGlob(form: string): string | undefined {
  const [isAnchored, isEnded] = [form.startsWith(START), form.endsWith(END)];
  const inner = form.slice(Number(isAnchored), isEnded ? -1 : undefined);
  if (inner === '' || inner.includes(START) || inner.includes(END)) return undefined;
  const whole = `${isAnchored || inner.startsWith('/') ? '' : ANY}${inner}${isEnded ? '' : ANY}`;
  const glob = whole
    .replaceAll(`/${ANY}`, '/**/*')
    .replaceAll(ANY, '*')
    .replace(/(?<!\/)\*{2,}|\*{2,}(?!\/)/g, '*')
    .replace(/\/\*\*\/\*$/, '/**');
  if (isAnchored) return glob.startsWith('/') ? glob : `/${glob}`;
  return glob.includes('/') ? `**/${glob.replace(/^\*?\//, '')}` : glob;
}
