import { isRandom, setOf, wordsOf } from './words.ts';

/**
 * How much a name promises. People choose a `password`, so it can be any word. A `secret` is named as one, as by `apiKey`.
 * A `token` may as well be a parser's, and a `hint`, such as `key`, mostly means something else.
 */
export type NameKind = 'password' | 'secret' | 'token' | 'hint';

interface Meaning {
  kind: NameKind;
  /** No other word follows the telling one, as one does in `passwordStrength`. */
  isLast: boolean;
}

export interface Name extends Meaning {
  /** The whole identifier, with an option's dashes. */
  text: string;
  start: number;
  end: number;
}

const ABROAD = 'passwort|kennwort|contraseña|senha|mot de passe|wachtwoord|hasło|пароль|密码|密碼|密钥|パスワード|비밀번호';
const STEM = new RegExp(
  `${ABROAD}|identified by|pass|pw|secret|token|key|cred|auth|salt|psk|pepper|jwt|cookie|_pat(?![a-z])`,
  'gi',
);
const IS_PHRASE = new RegExp(`^(?:${ABROAD}|identified by)$`, 'i');
const LONGEST = 120;

/** By the end of a word, since `PGPASSWORD` and `apikey` have no seams. The first that fits counts. */
const ENDINGS: [RegExp, NameKind][] = [
  [
    /pass(?:words?|wd|phrase|code)$|^(?:db|user|admin|root|bind|store|key|require|ssh|smtp|mail)?(?:pass|pwd?)$|^psk$/,
    'password',
  ],
  [/(?:api|access|secret|private|master|auth|app|license)keys?$|.(?:secret|token)$|^masterauth$/, 'secret'],
  [/^(?:secrets?|tokens?|credentials?|creds|authorization)$/, 'token'],
  [/^(?:keys?|auth|salt|pepper|pat|jwt|cookie)$/, 'hint'],
  [/password|passwd|(?:api|access|private)key|secret(?!ar)|token(?!i[sz])/, 'hint'],
];

/** Before `key`, `token` or `secret`, these leave no doubt. */
const SECRET_KINDS =
  setOf(`api access secret private priv signing sign encryption encrypt crypto account master license licence auth
  admin app application client consumer service subscription session jwt hmac aes shared preshared deploy unseal recovery webhook
  refresh bearer bot oauth personal security root cookie csrf`);

/** Before `key` or `token`, these make it one that looks like a secret and is none. */
const OPEN_KINDS: Record<string, Set<string>> = {
  key: setOf('public pub publishable site cache idempotency dedupe partition sort row object unique host recv'),
  token: setOf('page next continuation cancellation'),
};

/** After a telling word, these name something that may be random and is no secret. */
const IDENTIFIES = setOf('id ids name names file files filename path dir url uri arn ref version address fingerprint digest');

/** These mostly name a setting about a secret, so its value has to speak for itself. */
const DESCRIBES =
  setOf(`folder endpoint host domain port type kind format algorithm alg method mode provider strategy scheme header
  field param prefix suffix label placeholder message msg error text title hint description pattern regex regexp policy rule rules
  length len size count limit usage ttl expiry expire expires expiration lifetime timeout age at date time env var variable hasher
  encoder encryption authentication stdin required enabled manager store storage helper command cmd prompt input button form page
  route class index scope scopes audience issuer username location source backend region alias selector template view`);

/** Before `pass`, these make it no password. */
const PASSES = setOf('proxy render first second single last test should must compiler');

const known = new Map<string, Meaning | undefined>();

/** Every identifier with a telling word in it, in order. */
export function findNames(text: string): Name[] {
  const names: Name[] = [];
  STEM.lastIndex = 0;
  for (let match = STEM.exec(text); match; match = STEM.exec(text)) {
    let [start, end] = [match.index, STEM.lastIndex];
    if (IS_PHRASE.test(match[0])) {
      names.push({ kind: 'password', isLast: true, text: match[0], start, end });
      continue;
    }
    while (match.index - start < LONGEST && continuesName(text, start - 1, -1)) start--;
    while (end - match.index < LONGEST && continuesName(text, end, 1)) end++;
    STEM.lastIndex = end;
    if (isInsideSomething(text, start, end)) continue;
    const identifier = text.slice(start, end);
    const meaning = meaningOf(
      /^keys?$|^tokens?$|^secrets?$/i.test(identifier) ? withWordBefore(text, start, identifier) : identifier,
    );
    if (meaning) names.push({ kind: meaning.kind, isLast: meaning.isLast, text: identifier, start, end });
  }
  return names;
}

/** A piece of a path, an address, an ARN or base64 names nothing. */
function isInsideSomething(text: string, start: number, end: number): boolean {
  const [before, after] = [text.charAt(start - 1), text.charAt(end)];
  if (after === '/' || after === '+' || after === '@' || (before === ':' && after === ':' && start > 1)) return true;
  return end - start >= LONGEST;
}

/** A dot joins the parts of a name, as in `jwt.secret`, but not where it ends a sentence. */
function continuesName(text: string, index: number, direction: 1 | -1): boolean {
  const code = text.charCodeAt(text[index] === '.' ? index + direction : index);
  return (code >= 97 && code <= 122) || (code >= 65 && code <= 90) || (code >= 48 && code <= 57) || code === 95 || code === 45;
}

/** A sentence writes `apiKey` as "API key". */
function withWordBefore(text: string, start: number, identifier: string): string {
  if (text[start - 1] !== ' ') return identifier;
  let from = start - 1;
  while (start - from < 16 && continuesName(text, from - 1, -1)) from--;
  return text.slice(from, start) + identifier;
}

export function meaningOf(identifier: string): Meaning | undefined {
  if (!known.has(identifier)) {
    if (known.size > 2_000) known.clear();
    known.set(identifier, judge(identifier));
  }
  return known.get(identifier);
}

function judge(identifier: string): Meaning | undefined {
  if (/^[A-Za-z\d]{12,}$/.test(identifier) && /[a-z]/.test(identifier) && isRandom(identifier)) return undefined;
  const words = wordsOf(identifier);
  const kinds = words.map((word) => ENDINGS.find(([ending]) => ending.test(word))?.[1]);
  const last = kinds.findLastIndex(Boolean);
  const [kind, word = '', before = ''] = [kinds[last], words[last], words[last - 1]];
  const after = words.slice(last + 1).filter((later) => !/^v$|\d/.test(later));
  if (
    !kind ||
    words[0] === 'existing' ||
    OPEN_KINDS[word.replace(/s$/, '')]?.has(before) ||
    after.some((later) => IDENTIFIES.has(later))
  )
    return undefined;

  const [isLast, isVariable] = [after.length === 0, words.length > 1 && /^[A-Z\d_]+$/.test(identifier)];
  // In `password.length` or `auth.ts`, the last part is what is spoken of.
  const isOwner = !isLast && identifier.includes('.') && !meaningOf(identifier.slice(identifier.lastIndexOf('.') + 1));
  if (isOwner || (word === 'pass' && PASSES.has(before)) || after.some((later) => DESCRIBES.has(later)))
    return { kind: 'hint', isLast };
  if (word === 'pass' && (words.length === 1 || !(isLast || isVariable))) return { kind: 'token', isLast };
  const isCertain = (SECRET_KINDS.has(before) && word !== 'auth') || (kind === 'token' && isVariable && !word.endsWith('s'));
  return { kind: kind !== 'password' && isCertain ? 'secret' : kind, isLast };
}
