import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { STATE } from '../../lib/project/state.ts';
import { memory, PACKAGE } from '../support/sandbox.ts';

const kinds = Object.entries(STATE).flatMap(([place, list]) =>
  Object.entries(list).map(([name, kind]) => ({ place, name, ...kind })),
);

test("the manual's table of stored state is what the list says", () => {
  const deleters = { 'with-session': 'clean, purge', 'on-purge': 'purge' };
  const rows = kinds.map(({ place, name, owner, holds, words, perSession, goes }) => {
    const entry = perSession === undefined ? '' : `/ID${perSession}`;
    return `| ${[place, `\`${name}${entry}\``, owner, holds, words ? 'yes' : '', deleters[goes] ?? ''].join(' | ')} |`;
  });
  const page = readFileSync(join(PACKAGE, 'docs/architecture.md'), 'utf8');
  assert.ok(page.includes(`|\n${rows.join('\n')}\n\n`), `docs/architecture.md should hold:\n${rows.join('\n')}`);
});

test("whatever is derived from a person's words goes with a purge", () => {
  const kept = kinds.filter(({ place, words, goes }) => place === 'cache' && words && !goes).map(({ name }) => name);
  assert.deepEqual(kept, ['search']);
});

test('a session leaves only declared state, and after its purge only what is declared to stay', async (t) => {
  const box = await memory(t);
  await box.clawlike(['remember', 'Use pnpm, never npm', '--command', 'npm', '--action', 'warn', '--target', 'AGENTS.md']);
  const session = box.transcript().user('Always run the linter before pushing').assistant('Done.');
  await box.hook('SessionStart', session);
  await box.hook('UserPromptSubmit', session, { prompt: 'Install it with npm' });
  await box.hook('PreToolUse', session, {
    tool_name: 'Bash',
    tool_input: { command: 'npm i' },
    context_window: { context_window_size: 9 },
  });
  await box.hook('Stop', session);
  await box.clawlike(['sync']);
  await box.clawlike(['search', 'linter']);

  const folders = {
    store: join(box.repo, '.git/clawlike'),
    cache: join(box.home, '.cache/clawlike-code/projects', box.repo, '@'),
    'user cache': join(box.home, '.cache/clawlike-code'),
  };
  const isDeclared = (place, file) => Object.keys(STATE[place]).some((name) => file === name || file.startsWith(`${name}.`));
  for (const [place, folder] of Object.entries(folders))
    assert.deepEqual(
      readdirSync(folder).filter((file) => !isDeclared(place, file)),
      [],
    );

  const traces = () =>
    kinds
      .filter(
        ({ place, name, perSession }) =>
          perSession !== undefined && existsSync(join(folders[place], name, session.session + perSession)),
      )
      .map(({ name }) => name);
  assert.ok(traces().length >= 8, traces().join());
  await box.clawlike(['purge', session.session, '--yes']);
  assert.deepEqual(traces(), ['purged']);
});
