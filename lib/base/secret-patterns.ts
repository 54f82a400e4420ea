export type Span = [start: number, end: number];

// The kinds that secretlint misses. Where a pattern has a group, only that group is secret.
// Each starts at a literal and bounds its repeats, so that time stays linear in the text.
const TOKENS: RegExp[] = [
  /-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:[\s\S]{0,16000}?-----END [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----|(?:(?:\s|\\n)+[A-Za-z0-9+/=]{16,})*)/dg,
  /(?<![A-Za-z0-9])sk-(?:ant|proj|svcacct|admin|or)-[\w-]{16,}/dg,
  /(?<![\w-])sk-(?=[A-Za-z]*\d)[A-Za-z0-9]{20,}/dg,
  /(?<![A-Za-z0-9])(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,}/dg,
  /(?<![A-Za-z0-9])(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}(?![A-Za-z0-9])/dg,
  /(?<![A-Za-z0-9])(?:AIza[\w-]{30,}|ya29\.[\w.-]{20,}|GOCSPX-[\w-]{20,})/dg,
  /(?<![A-Za-z0-9])(?:gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{30,}|gl(?:pat|rt|dt|ptt)-[\w-]{20,}|npm_[A-Za-z0-9]{30,})/dg,
  /(?<![A-Za-z0-9])(?:xox[abeprs]-[\w-]{10,}|xai-[A-Za-z0-9]{40,}|hf_[A-Za-z0-9]{30,}|pypi-AgE[\w-]{40,}|do[por]_v1_[a-f0-9]{64}|sbp_[a-f0-9]{40})/dg,
  /(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/dg,
  /(?<![\w:])\d{8,10}:AA[\w-]{30,}/dg,
  /discord(?:app)?\.com\/api\/webhooks\/\d+\/([\w-]{30,})/dg,
  /\bBearer[ \t]+((?=[\w.~+/-]{0,200}\d|[\w.~+/-]{24})[\w.~+/-]{8,}=*)/dgi,
  /\bAuthorization["']?[ \t]*[:=][ \t]*["']?(?:Basic|Bearer|Token|ApiKey)[ \t]+([\w.~+/-]{6,}=*)/dgi,
  /\b(?:Set-)?Cookie:[ \t]+([\w.-]{1,80}=[^\n"'`]{8,})/dgi,
  /:\/\/[^\s:/@]{0,100}:(?![$<{%*[])([^\s/]{1,200})@(?=[\w[])/dg,
  /\bcurl\b[^\n]{0,300}? (?:-u|--user)[ =]["']?[^\s:"']{1,100}:(?!\$)([^\s"']+)/dg,
  /\b(?:mysql|mysqldump|mariadb)\b[^\n|;&]{0,200}? -p(?!\$)([^\s`]+)/dg,
  /\bsshpass -p ?(?!\$)([^\s`]+)/dg,
  /[?&](?:sig|signature|X-Amz-Signature|X-Goog-Signature|key)=([\w%+/=-]{20,})/dgi,
];

const NAME = `pass(?:word|wd|phrase)|(?<![a-z])(?:pwd|pass(?==))|secret|token|credentials?|(?:api|access|private|secret|signing|encryption|account|master|license)[_ -]?key|secret_key_base|_auth`;
const VALUE = String.raw`\\?"([^"\n]{1,500}?)\\?"|'([^'\n]{1,500})'|([^\s"'\x60]{1,2000})`;
const ASSIGNMENT = new RegExp(
  String.raw`(${NAME})(\\?["']?[ \t]{0,8}(?::=|=>|=(?!=)|:(?!:))[ \t]{0,8}| is:? | )(?=${VALUE})`,
  'dgi',
);

const REFERENCE = /^(?:\$[{(A-Za-z_]|%\w+%|<|\{\{|\[REDACTED|\*+$|\.{3}|…|x{4,}$|process\.env|os\.(?:environ|getenv))/i;
const PATH = /^(?:~|\.{1,2})?\/[\w.@-]+(?:\/[\w.@-]+)+\/?$|^(?:~|\.{1,2})\/[\w.-]+$/;
const KEYWORD = /^(?:true|false|null|nil|none|undefined|string|str|number|int|bool|boolean|await|new|required|optional)$/i;
const CODE = /^[A-Za-z_][\w.]*[([<]|^[A-Za-z_]+(?:\.[A-Za-z_]\w*)+$|^[({[]/;

export function findSecretSpans(text: string): Span[] {
  const spans: Span[] = [];
  for (const pattern of TOKENS) {
    for (const { indices } of text.matchAll(pattern)) {
      const span = indices?.[1] ?? indices?.[0];
      if (span) spans.push(span);
    }
  }
  for (const match of text.matchAll(ASSIGNMENT)) {
    const span = assignedSecret(text, match);
    if (span) spans.push(span);
  }
  return spans;
}

/** `PASSWORD=x` is a secret whatever `x` is. In prose and code (`token: the next word`) the value must look like one. */
function assignedSecret(text: string, match: RegExpExecArray): Span | undefined {
  const [, name = '', separator = ''] = match;
  const group = [3, 4, 5].find((index) => match[index] !== undefined) ?? 5;
  const quoted = group !== 5;
  const whole = match[group] ?? '';
  const value = quoted ? whole : whole.replace(/&\w+=.*$/, '').replace(/[,;.)}\]]{1,8}$/, '');
  const start = match.indices?.[group]?.[0];
  if (start === undefined || value === '' || REFERENCE.test(value) || KEYWORD.test(value)) return undefined;
  const random = value.length >= 6 && !/\s/.test(value) && /\d/.test(value) && /[A-Za-z]/.test(value);
  if (
    (PATH.test(value) && !(value.length >= 32 && /[A-Z]/.test(value) && /^[A-Za-z0-9/]+$/.test(value))) ||
    (!quoted && CODE.test(value))
  ) {
    return undefined;
  }
  const before = text.slice(Math.max(0, match.index - 40), match.index);
  const password = /^pass\w/i.test(name);
  let secret: boolean;
  if (separator === ' ') secret = /--[\w-]*$/.test(before) ? !value.startsWith('-') : password && random;
  else if (separator.startsWith(' is')) secret = random && (password || value.length >= 16);
  else if (separator === '=' || quoted) secret = true;
  else {
    const aloneOnLine = /(?:^|\n)[\s"'-]*[\w.-]*$/.test(before) && /^(?:\n|$)/.test(text.slice(start + whole.length));
    secret = random || (aloneOnLine && (password || /^[A-Z_]+$/.test(name)));
  }
  return secret ? [start, start + value.length] : undefined;
}
