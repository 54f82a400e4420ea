import assert from 'node:assert/strict';
import fs from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { remove } from '../../lib/base/files.ts';
import { scratchFolder } from '../support/scratch.ts';

test('a folder is removed even if a worker adds a file meanwhile, and any other fault is reported', (t) => {
  const folder = fs.mkdtempSync(join(scratchFolder(), 'cache-'));
  const { mock } = t.mock.method(fs, 'rmSync');
  const failOnce = (code) =>
    mock.mockImplementationOnce(() => {
      throw Object.assign(new Error(code), { code });
    });

  failOnce('EACCES');
  assert.throws(() => remove(folder), /EACCES/);
  failOnce('ENOTEMPTY');
  remove(folder);
  assert.ok(!fs.existsSync(folder));
});
