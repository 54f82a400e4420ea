/**
 * For each of secretlint's rules, a mark that every secret it finds in plain text carries.
 * Most text has none, and then secretlint is neither loaded nor run.
 */
export const HINTS: Record<string, string | undefined> = {
  '1password': 'ops_ey',
  anthropic: 'sk-ant-',
  aws: '(?:ACCESS|access|Access)_?(?:KEY|key|Key)',
  basicauth: String.raw`://[^\s/@]{1,520}@`,
  'database-connection-string': String.raw`://[^\s/]{1,310}@`,
  databricks: 'dapi[A-Fa-f0-9]{8}',
  docker: 'dckr_pat_',
  figma: 'figd_',
  // This rule reads only .json and .p12 files.
  gcp: undefined,
  github: 'gh[pousr]_|github_pat_',
  gitlab: 'glpat-',
  grafana: 'gl(?:c|sa)_',
  groq: 'gsk_',
  'hashicorp-vault': String.raw`hv[sbr]\.`,
  huggingface: 'hf_',
  linear: 'lin_api_',
  notion: 'ntn_',
  npm: 'npm_|x-oauth-basic',
  openai: 'T3BlbkFJ',
  privatekey: 'PRIVATE KEY',
  sendgrid: String.raw`SG\.`,
  shopify: 'shp(?:pa|ca|at|ss)_',
  slack: String.raw`xox[a-z]-|xapp-|hooks\.slack`,
  vercel: 'vc[piark]_',
};

const ANY_HINT = new RegExp(Object.values(HINTS).filter(Boolean).join('|'));

export function mayInterestSecretlint(text: string): boolean {
  return ANY_HINT.test(text);
}
