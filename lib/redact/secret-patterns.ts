export type Span = [start: number, end: number];

// The kinds that secretlint misses. Where a pattern has a group, only that group is secret.
// Each starts at a literal and bounds its repeats, so that time stays linear in the text.
const TOKENS: RegExp[] = [
  /-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:(?:(?!-----BEGIN)[\s\S]){0,16000}?-----END [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----|(?:[\s\\]{1,40}(?:[A-Za-z0-9+/=]{16,}|(?:Proc-Type|DEK-Info): [\w,-]+))*)/dg,
  /AGE-SECRET-KEY-1[A-Z0-9]{50,}|ops_eyJ[\w+/=-]{100,}/dg,
  /(?<![A-Za-z0-9])sk-(?:ant|proj|svcacct|admin|or)-[\w-]{16,}/dg,
  /(?<![\w-])sk-(?=[A-Za-z]{0,100}\d)[A-Za-z0-9]{20,}/dg,
  /(?<![A-Za-z0-9])(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,}/dg,
  /(?<![A-Za-z0-9])(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}(?![A-Za-z0-9])/dg,
  /(?<![A-Za-z0-9])(?:AIza[\w-]{30,}|ya29\.[\w.-]{20,}|GOCSPX-[\w-]{20,})/dg,
  /(?<![A-Za-z0-9])(?:gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{30,}|gl(?:pat|rt|dt|ptt)-[\w-]{20,}|npm_[A-Za-z0-9]{30,})/dg,
  /(?<![A-Za-z0-9])(?:xox[abceprs]-[\w-]{10,}|SG\.[\w-]{22}\.[\w-]{43}|xai-[A-Za-z0-9]{40,}|hf_[A-Za-z0-9]{30,}|pypi-AgE[\w-]{40,}|do[por]_v1_[a-f0-9]{64}|sbp_[a-f0-9]{40})/dg,
  /(?<![A-Za-z0-9])(?:cf(?:k|ut|at)_[A-Za-z0-9]{48}|tskey-[a-z]{2,20}-[\w-]{24,})/dg,
  /(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/dg,
  /(?<![\w:])\d{8,10}:AA[\w-]{30,}/dg,
  /discord(?:app)?\.com\/api\/webhooks\/\d+\/([\w-]{30,})/dg,
  /\bBearer[ \t]+((?=[\w.~+/-]{0,200}\d|[\w.~+/-]{24})[\w.~+/-]{8,}=*)/dgi,
  /\bAuthorization["']?[ \t]*[:=][ \t]*["']?(?:Basic|Bearer|Token|ApiKey)[ \t]+(?![a-z]+ [a-z]+ |tokens?\b|header\b)([\w.~+/-]{6,}=*)/dgi,
  /\b(?:Set-)?Cookie:[ \t]+([\w.-]{1,80}=[^\n"'`]{8,})/dgi,
  /:\/\/[^\s:/"]{0,100}:(?![$<{*[]|%[sA-Z_]+%?@|\d{1,5}[?#,])([^\s/"]{1,200})@(?=[\w[])/dg,
  /:\/\/([\w-]{32,200})(?::x-oauth-basic)?@/dg,
  /[?&](?:sig|signature|X-Amz-Signature|X-Goog-Signature|key)=([\w%+/=-]{20,})/dgi,
];

/** Such as `YOUR_ACCESS_TOKEN`, `your-token-here`, or the word in `user:password@host`. */
const PLACEHOLDER = /^[A-Z]+(?:_[A-Z]+)+$|^(?:your|Your|YOUR)[-_][A-Za-z_-]+$|^(?:pass|password|PASSWORD)$/;

/** Every match has a telling word or a long run of a token's characters, or is in a URL. Most text has none of those. */
const ANY_TOKEN = /(?<![\w-])[\w-]{15}|:\/\/|PRIVATE KEY|ya29|bearer|authorization|cookie|[?&](?:sig|key)|ops_|eyJ/i;

export function findTokens(text: string): Span[] {
  const spans: Span[] = [];
  for (const pattern of ANY_TOKEN.test(text) ? TOKENS : []) {
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      const span = match.indices?.[1] ?? match.indices?.[0];
      if (span && !PLACEHOLDER.test(match[1] ?? '')) spans.push(span);
    }
  }
  return spans;
}
