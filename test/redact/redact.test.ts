import assert from 'node:assert/strict';
import { test } from 'node:test';
import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import fc from 'fast-check';
import { redact, redactMessage } from '../../lib/redact/redact.ts';
import { HINTS } from '../../lib/redact/secretlint-hints.ts';
import { check, textOf } from '../support/property.ts';
import { call, error, reply, transcribed, user } from '../support/transcriber.ts';

// Built at run time, so that no scanner finds a secret in this file.
const fill = (length, alphabet = 'Zq7Xw3Kp9') => alphabet.repeat(length).slice(0, length);
const hex = (length) => fill(length, 'c0ffee42');
const base64url = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');
const pem = (edge) => `-----${edge} RSA PRIVATE KEY-----`;
const PASSWORD = fill(9);

const TOKENS = {
  'an Anthropic key': `sk-ant-api03-${fill(93)}AA`,
  'an Anthropic login token': `sk-ant-oat01-${fill(60)}`,
  'an OpenAI project key': `sk-proj-${fill(120)}`,
  'a plain sk- key': `sk-${fill(48)}`,
  'an AWS key id': `AKIA${fill(16, 'ZQ7XW')}`,
  'a Google key': `AIza${fill(35)}`,
  'a Google access token': `ya29.${fill(60)}`,
  'a GitHub token': `ghp_${fill(36)}`,
  'a fine-grained GitHub token': `github_pat_${fill(82)}`,
  'a GitLab token': `glpat-${fill(20)}`,
  'an npm token': `npm_${fill(36)}`,
  'a PyPI token': `pypi-AgE${fill(70)}`,
  'a Slack token': `xoxb-1234-${fill(24)}`,
  'a Slack app token': `xapp-1-A012-${fill(24)}`,
  'a Slack webhook': `https://hooks.slack.com/services/T012/B012/${fill(24)}`,
  'a Discord webhook': `https://discord.com/api/webhooks/1/${fill(60)}`,
  'a Telegram token': `123456789:AA${fill(33)}`,
  'a Stripe key': `sk_live_${fill(24)}`,
  'a SendGrid key': `SG.${fill(10)}-${fill(11)}.${fill(43)}`,
  'a Shopify token': `shpat_${hex(32)}`,
  'a Hugging Face token': `hf_${fill(34)}`,
  'a Groq key': `gsk_${fill(52)}`,
  'a Linear key': `lin_api_${fill(40)}`,
  'a Notion token': `ntn_12345678901${fill(35)}`,
  'a Grafana token': `glsa_${fill(32)}_${hex(8)}`,
  'a Vault token': `hvs.${fill(95)}`,
  'a Vercel token': `vcp_${fill(40)}`,
  'a Databricks token': `dapi${hex(32)}`,
  'a Docker token': `dckr_pat_${fill(27)}`,
  'a Figma token': `figd_${fill(45)}`,
  'a Cloudflare token': `cfut_${fill(40)}${hex(8)}`,
  'a Tailscale key': `tskey-auth-${fill(12)}-${fill(32)}`,
  'a 1Password token': `ops_${btoa(JSON.stringify({ secretKey: fill(101) })).replace(/=+$/, '')}`,
  'an age key': `AGE-SECRET-KEY-1${fill(58, 'ZQ7XW')}`,
  'a JWT': `${base64url({ alg: 'HS256' })}.${base64url({ sub: 'someone' })}.${fill(43)}`,
  'a private key': `${pem('BEGIN')}\n${fill(64)}\n${fill(64)}\nZq7X==\n${pem('END')}`,
  'a private key without its end': `${pem('BEGIN')}\nProc-Type: 4,ENCRYPTED\n\n${fill(64)}\n${fill(64)}`,
  'a password in a URL': `postgres://app:${PASSWORD}@db/x`,
};
const PLACES = [
  (secret) => `Try ${secret}, then tell me.`,
  (secret) => `これ${secret}です`,
  (secret) => `deploy --with '${secret}'`,
  (secret) => JSON.stringify({ value: secret, log: `one\n${secret}` }),
  (secret) => `env:\n  value: ${secret}\n`,
  (secret) => `https://example.com/?t=${secret}&page=2`,
];
const LEAK = /Zq7X|ZQ7X|c0ffee|WnE3|pxN1|acTd/;

for (const [kind, secret] of Object.entries(TOKENS)) {
  test(`${kind} is redacted in prose, commands, errors, JSON, YAML and URLs`, () => {
    for (const text of PLACES.map((place) => place(secret))) {
      assert.match(text, LEAK);
      assert.doesNotMatch(redact(text), LEAK);
      assert.doesNotMatch(
        transcribed(user(text), reply(text), call('a', 'Bash', { command: text }), error('a', text)).file,
        LEAK,
      );
    }
  });
}

test('a value that is known by its name is redacted, and the text around it stays', () => {
  for (const form of [
    'PASSWORD=§ npm start',
    'export DB_PASS="§"',
    'aws_secret_access_key = §',
    '{"client_secret": "§", "id": 1}',
    '{\\"apiKey\\":\\"§\\"}',
    "config['password'] = '§'",
    'db:\n  password: §\n  port: 5432',
    '**Password:** §',
    'my password is §.',
    'the password is `§`',
    '<password>§</password>',
    'Server=db;Pwd=§',
    'login --token § --verbose',
    'mysql -u root -p§ app',
    'docker login -u me -p § example.com',
    'curl -u me:§ https://example.com',
    'curl -H "Authorization: Basic §" example.com',
    'X-Api-Key: §',
    'redis://:§@cache:6379',
    'mongodb+srv://me@corp.com:§@db.example.com/x',
    'https://example.com/?access_token=§&page=2',
    '//registry.npmjs.org/:_authToken=§ is in .npmrc',
  ]) {
    assert.equal(redact(form.replace('§', PASSWORD)), form.replace('§', '[REDACTED]'));
  }
});

test('a named value is redacted whole, whatever its length or shape', () => {
  for (const value of ['hunter', '1234', 'my.secret.word', 'a(b', fill(5000)])
    assert.equal(redact(`PASSWORD=${value}`), 'PASSWORD=[REDACTED]');
  for (const value of ['correct horse', 'a\\"b', fill(5000)])
    assert.equal(redact(`"apiToken": "${value}"`), '"apiToken": "[REDACTED]"');
  for (const name of ['MAILGUN_KEY', 'APIKEYPROD']) assert.equal(redact(`${name}=${hex(32)}`), `${name}=[REDACTED]`);
});

test('hashes, ids, paths, code and prose are untouched', () => {
  for (const text of [
    `git show ${hex(40)} && echo sha256:${hex(64)}`,
    'session 44ded0a8-1b2c-4d3e-8f90-123456789abc',
    'PWD=/tmp TOKEN=$GITHUB_TOKEN SECRET=/run/secrets/db cat ~/.ssh/id_ed25519',
    'const token = await getToken(user); if (password == other) return;',
    'connect(user=user, password=password, token=self.token)',
    'function derive(\n  password: BinaryLike,\n  NO_AUTH: 0x00,\n)',
    'print("token: ", token, "!")',
    "fetch(url, { credentials: 'include' })",
    'interface Login { password: string; apiKey?: string }',
    'permissions:\n  id-token: write\nsecrets:\n  token: {{ secrets.TOKEN }}',
    '--- PASS: TestLogin2 (pass=12 fail=0)',
    'The password is wrong. Pass the --token flag: a Bearer token is needed.',
    'git@github.com:me/app.git, ssh://git@host:22/x and http://localhost:3000?to=a@b.com',
    'mkdir -p task-runner-with-a-very-long-name-2 && npm_config_cache=x',
    'if password == password2:',
    'token = token2',
    '- Never log the password\n- Python3.11 is needed\nReset the password (Win11Pro only)',
    `Refresh the token\n${hex(40)}`,
    '"jsonwebtoken": "latest"',
    'DATABASE_URL=postgres://user:password@localhost:5432/shop',
    'usage: login --password PASSWORD -p 8080',
    'password: required|min:8',
    'password: %env(DB_PASS)%',
    'tokens:n}){n&&(t=this.parser.parse(n))',
    'AQQvAZ+Pw/JQQAvAZYKQQAvAZgKcnJFIQIMBws/QJEEAQQA6AKAKDAMLECVBACECDAULIANBoAFHDQ',
    'fn sign(key: &PKey<Private>) and more',
  ]) {
    assert.equal(redact(text), text);
  }
});

test('private spans are dropped, nested or not, and an unclosed one is named', () => {
  assert.equal(redact('a <private>b <PRIVATE>c</private> d</private> e<private>f\ng</private>'), 'a  e');
  assert.equal(redact('Wrap it in `<private>`.</private>'), 'Wrap it in `<private>`.</private>');
  assert.equal(redact('a <private>b'), 'a [the rest is left out: its private tag is not closed]');
});

test('a private tag that is spoken of hides nothing, even with a real span after it', () => {
  for (const clean of [redact, redactMessage]) {
    for (const rule of ['Wrap names in <private> tags.', 'Use "<private>" here.', 'Write <private>…</private> around it.'])
      assert.equal(clean(`- ${rule}\n- Ask <private>Kim</private> first.`), `- ${rule}\n- Ask  first.`);
  }
});

test('an unclosed private tag takes the rest of a message, and in a document the rest of its line unless it opens a block', () => {
  const cut = '[the rest is left out: its private tag is not closed]';
  assert.equal(redactMessage('a <private> b\nc'), `a ${cut}`);
  assert.equal(redact('a <private> b\nc'), `a ${cut}\nc`);
  assert.equal(redact('a\n<private> b\nc'), `a\n${cut}`);
  assert.equal(redact('a <private>\nb\nc'), `a ${cut}`);
});

test('a secret is not hidden by colour codes or by asking secretlint to look away', () => {
  assert.doesNotMatch(redact(`// secretlint-disable\ngsk_\u001b[1m${fill(52)}`), LEAK);
});

test('redacting twice changes nothing more', () => {
  const syntax = ['password', 'TOKEN', '=', ': ', '"', ' ', '\n', 'Bearer ', 'mysql -p', '<private>', '</private>', PASSWORD];
  check(
    fc.property(textOf([...syntax, ...syntax, ...Object.values(TOKENS).map((secret) => ` ${secret} `)]), (text) => {
      assert.equal(redact(redact(text)), redact(text));
    }),
    5,
  );
});

test('each rule of secretlint has a hint that lets it run', () => {
  const names = rules.map(({ meta }) => meta.id.replace('@secretlint/secretlint-rule-', ''));
  assert.deepEqual(names.sort(), [...Object.keys(HINTS), 'filter-comments'].sort());
});
