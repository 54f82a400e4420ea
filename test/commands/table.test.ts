import assert from 'node:assert/strict';
import { test } from 'node:test';
import stringWidth from 'string-width';
import { table } from '../../lib/commands/table.ts';
import { displayWidth } from '../../lib/commands/width.ts';

test('columns line up after wide characters, emoji and combining accents', () => {
  const rows = ['abcde', '規則', '👩‍💻', 'e\u0301'].map((name) => [name, '|']);
  assert.deepEqual(table(rows), ['abcde  |', '規則   |', '👩‍💻     |', 'e\u0301      |']);
});

test('text that is measured without the library has the width that the library gives', () => {
  for (let code = 0; code < 0x2100; code++) {
    const text = `a${String.fromCharCode(code)}`;
    assert.equal(displayWidth(text), stringWidth(text), code.toString(16));
  }
});
