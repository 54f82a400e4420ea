import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { editJsonFile, readJsonFile } from '../../lib/base/json-file.ts';
import { scratchFolder } from '../support/scratch.ts';

const path = join(scratchFolder(), 'config.json');

test('comments, a trailing comma and a byte order mark are accepted', () => {
  writeFileSync(path, '\ufeff{ // mine\r\n "share": true, /* for now */ }');
  assert.deepEqual(readJsonFile(path), { share: true });
});

test('invalid JSON is refused with its line', () => {
  writeFileSync(path, "{\n  'share': true\n}");
  assert.throws(() => readJsonFile(path), /line 2 is not valid JSON/);
});

test('an edit keeps comments, tabs and line ends', () => {
  writeFileSync(path, '{\r\n\t// mine\r\n\t"a": 1\r\n}\r\n');
  editJsonFile(path, ['b'], 2);
  assert.equal(readFileSync(path, 'utf8'), '{\r\n\t// mine\r\n\t"a": 1,\r\n\t"b": 2\r\n}\r\n');
});

test('an edit that would have no effect is refused', () => {
  for (const typed of ['{"git": {"lessons": 1, "lessons": 2}}', '{"git": "side"}']) {
    writeFileSync(path, typed);
    assert.throws(() => editJsonFile(path, ['git', 'lessons'], 'leave'), /Edit it by hand/);
    assert.equal(readFileSync(path, 'utf8'), typed);
  }
});
