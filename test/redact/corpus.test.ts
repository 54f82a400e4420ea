import assert from 'node:assert/strict';
import { test } from 'node:test';
import { redact } from '../../lib/redact/redact.ts';
import { fill, formsIn, isChanged, leaksOf, valuesFor } from './corpus.ts';

const secrets = formsIn('secrets');

test('no harmless line of the corpus changes, alone or among the others', () => {
  const harmless = formsIn('harmless');
  assert.ok(harmless.length > 200);
  assert.deepEqual(harmless.filter(isChanged), []);
  const together = fill(harmless.join('\n'));
  assert.equal(redact(together), together);
});

test('at least 98 in 100 of the secrets in the corpus are caught, whatever values are drawn', () => {
  for (const seed of ['', 'other']) {
    const missed = secrets.flatMap((form) => leaksOf(form, seed).map((value) => fill(form, value)));
    assert.ok(missed.length <= 0.02 * secrets.flatMap((form) => valuesFor(form)).length, missed.join('\n'));
  }
});

test('a second pass over the corpus changes nothing more', () => {
  for (const form of secrets) {
    const once = redact(fill(form, valuesFor(form)[0]));
    assert.equal(redact(once), once);
  }
});

test('whatever the syntax, only the value goes', () => {
  for (const form of [
    'API_KEY_PROD=§',
    'password         = "§"',
    'SECRET_KEY: str = "§"',
    '- name: DB_PASSWORD⏎  value: "§"',
    "define('DB_PASSWORD', '§')",
    'ENV API_TOKEN §',
    'Authorization: §',
    'here is my api key §',
  ]) {
    for (const value of valuesFor(form)) assert.equal(redact(fill(form, value)), fill(form, '[REDACTED]'));
  }
});
