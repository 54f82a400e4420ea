import assert from 'node:assert/strict';
import { test } from 'node:test';
import { linesOf, Transcriber, user } from '../support/transcriber.ts';

test('the words around and inside a 120 MB line are saved, in less memory than the line takes', () => {
  const image = { type: 'image', source: { data: 'DATA' } };
  const [first, huge, last] = linesOf([user('Before'), user([image, { type: 'text', text: 'Beside' }]), user('After')]);
  const [opening, closing] = huge.split('DATA');
  const session = new Transcriber(first + opening);
  const megabyte = 'abcdef\\n'.repeat(128 * 1024);
  for (let written = 0; written < 120; written++) session.append(megabyte);
  const before = process.resourceUsage().maxRSS;
  assert.deepEqual(session.append(closing + last).read().typed, ['Before', 'Beside', 'After']);
  assert.ok(process.resourceUsage().maxRSS - before < 80 * 1024);
});
