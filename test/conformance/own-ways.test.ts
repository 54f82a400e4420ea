import '../support/loopback-only.ts';
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { parseSession } from '../../lib/sessions/session-file.ts';
import { assertHolds, assertLacks } from '../support/assertions.ts';
import { occurrences } from '../support/host.ts';
import { bareClient } from './client.ts';
import { addingPatch, updatingPatch } from './drivers/common.ts';
import { gemini } from './drivers/gemini.ts';
import { opencode } from './drivers/opencode.ts';

// What only one client does.

const promptsIn = (session) => parseSession('any', session).turns.filter(({ role }) => role === 'user');

async function resume(box, args, ...script) {
  box.api.script = script;
  const { code, stderr } = await box.run(box.driver.id, args);
  assert.equal(code, 0, stderr);
}

test("gemini: a resumed run keeps the first prompt, gets what has been learned since, and is a script's", async (t) => {
  const box = await (await bareClient(t, gemini)).wire();
  await box.print('The port is 8080', 'Noted.');
  await box.ok(['remember', 'Prices are kept in cents.', '--target', 'AGENTS.md']);

  await resume(box, ['--resume', 'latest', '-p', 'Which port?'], '8080.');

  assertHolds(box.received, 'The port is 8080', 'Prices are kept in cents.');
  assert.deepEqual(
    (await box.sessions()).map((session) => promptsIn(session).map(({ body, scripted }) => [body, scripted])),
    [
      [
        ['The port is 8080', true],
        ['Which port?', true],
      ],
    ],
  );
});

test("gemini: with the hooks in the user's settings too, a subfolder is served, and the top once", async (t) => {
  const box = await (await bareClient(t, gemini)).wire();
  const own = join(box.home, '.gemini/settings.json');
  box.write(own, JSON.stringify({ ...JSON.parse(box.read(own)), ...JSON.parse(box.read('.gemini/settings.json')) }));
  box.write('web/index.html', '');
  await box.teach('Ship through the pipeline.', '--run', 'deploy', '--action', 'deny');

  for (const cwd of [join(box.repo, 'web'), box.repo]) {
    box.write('ran.log', '');
    box.api.script = [gemini.shell('deploy'), 'Stopped.'];
    await box.run('gemini', gemini.headless('Ship it'), { cwd });
    assert.deepEqual([box.programs, box.ran.filter((name) => name === 'pre-tool-use.cjs').length], [[], 1]);
    assertHolds(box.received, 'Ship through the pipeline.');
  }
});

test('opencode: a patch is guarded and recorded, one that fails brings its lesson, and a command is saved as typed', async (t) => {
  const box = await (await bareClient(t, opencode)).wire();
  opencode.configure(box, 'gpt-5.4');
  box.write('.opencode/commands/tidy.md', 'Never use tabs while you tidy $ARGUMENTS');
  box.write('app.js', 'start();\n');
  await box.teach('The client is generated.', '--write', 'generated/**', '--action', 'deny');
  await box.teach('Read a file before you patch it.', '--error', 'Failed to find expected lines');
  const patch = (patchText) => ({ tool: 'apply_patch', input: { patchText } });

  await box.print(
    'Say "go" twice',
    patch(addingPatch('notes.txt', 'fine\n*** Add File: generated/api.js\n+by hand')),
    patch(updatingPatch('app.js', 'nothing();', 'go();')),
    patch(updatingPatch('app.js', 'start();', 'go();')),
    'Done.',
  );
  assert.deepEqual([existsSync(join(box.repo, 'notes.txt')), box.read('app.js')], [false, 'go();\n']);
  assertHolds(box.received, 'The client is generated.');
  assert.equal(occurrences(box.received, 'Read a file before you patch it.'), 1);
  assertLacks(JSON.stringify(box.api.requests.filter(({ body }) => !opencode.isTurn(body))), 'persistent-memory');

  await resume(box, ['run', '--continue', '--command', 'tidy', 'app.js'], 'Tidied.');
  assert.equal(occurrences(box.received, '<persistent-memory part="1"'), 1);
  const [session, ...others] = await box.sessions();
  assert.deepEqual([promptsIn(session).map(({ body }) => body), others], [['Say "go" twice', '/tidy app.js'], []]);
  assert.match(session, /^files:\s+(?:- |\[)app\.js\]?\n(?!\s*-)/m);
  assertLacks(session, 'Read a file before');
});

test("opencode: a prompt that is undone is marked as rewound, and what the user runs is not the agent's", async (t) => {
  const box = await (await bareClient(t, opencode)).wire();
  // Where reading stopped is cached for one build, so sync has to be the hooks' own.
  const terminal = await box.useScripts().openTerminal();
  await box.say('first things', 'One.');
  await box.say('a wrong turn', 'Two.');
  await box.sync();
  await box.type('/undo');
  await terminal.shows('reverted');
  // The prompt that was undone is back in the box.
  terminal.press('C-c');
  terminal.press('!');
  await box.type('harmless');
  await terminal.until('the command', () => box.programs.length > 0);
  await box.say('the right turn', 'Three.');

  const [session] = await box.sessions();
  assert.deepEqual(
    promptsIn(session).map(({ body, rewound, scripted }) => [body, rewound, scripted].filter(Boolean)),
    [['first things'], ['a wrong turn', true], ['the right turn']],
  );
  assertLacks(session, 'harmless');
});
