import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { assertHolds, assertLines } from '../support/assertions.ts';
import { commitFile } from '../support/git.ts';
import { memory } from '../support/sandbox.ts';

const crlf = (text) => text.replaceAll('\n', '\r\n');
const ENCODINGS = {
  plain: (text) => Buffer.from(text),
  bom: (text) => Buffer.from(`\ufeff${text}`),
  crlf: (text) => Buffer.from(crlf(text)),
  utf16le: (text) => Buffer.from(`\ufeff${crlf(text)}`, 'utf16le'),
  utf16be: (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
  latin1: (text) => Buffer.from(text, 'latin1'),
};
const FILE = '---\ncontract: Rules of the café\n---\n- Order a café first.\n';

const bytesOf = (box, name) => readFileSync(join(box.repo, `.clawlike/context/${name}.md`));

test('a context file with a BOM, CRLF, UTF-16 or Latin-1 loads like a clean one', async (t) => {
  const box = await memory(t);
  for (const [name, encode] of Object.entries(ENCODINGS)) box.write(`.clawlike/context/${name}.md`, encode(FILE));
  const context = await box.transcript().start();
  for (const name of Object.keys(ENCODINGS))
    assertHolds(context, `${name}.md" contract="Rules of the café">\n- Order a café first.\n</layer>`);
});

test('a contract may be folded, literal, or hold an unquoted colon', async (t) => {
  const box = await memory(t);
  const contracts = {
    folded: ' >\n  Rules: hard\n  ones',
    literal: ' |\n  Rules: hard\n  ones',
    colon: ' Rules: hard ones',
    indented: '\n  Rules: hard ones',
  };
  for (const [name, contract] of Object.entries(contracts))
    box.write(`.clawlike/context/${name}.md`, `---\ncontract:${contract}\n---\n- Obey.\n`);
  const context = await box.transcript().start();
  assertLines(context, 'contract="Rules: hard ones"', 4);
  assertLines(context, '- Obey.', 4);
});

test("an edit keeps a context file's encoding and line ends", async (t) => {
  const box = await memory(t);
  for (const [name, encode] of Object.entries(ENCODINGS)) {
    box.write(`.clawlike/context/${name}.md`, encode(FILE));
    box.write(`.git/clawlike/lessons/${name}.md`, '---\nstatus: candidate\n---\nServe crème.\n');
    await box.ok(['accept', name, '--inline', '--target', `${name}.md`]);
    assert.deepEqual(bytesOf(box, name), encode(`${FILE}- Serve crème.\n`), name);
  }
});

test('raising and rejecting a candidate leaves a UTF-16 MEMORY.md as it was', async (t) => {
  const box = await memory(t);
  const original = ENCODINGS.utf16le(box.read('.clawlike/context/MEMORY.md'));
  commitFile(box, '.clawlike/context/MEMORY.md', original);
  await box.transcript().turn('we use pnpm here, never npm');
  assertHolds(bytesOf(box, 'MEMORY').toString('utf16le'), '## Pending Lessons\r\n- ');
  await box.ok(['reject', ...(await box.lessons('id'))]);
  assert.deepEqual(bytesOf(box, 'MEMORY'), original);
});
