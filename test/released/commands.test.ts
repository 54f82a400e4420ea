import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { memory, Sandbox } from '../support/sandbox.ts';
import { readHelp } from './help.ts';
import { assertHas, exits, RELEASES, readRecord } from './records.ts';

const box = new Sandbox().useThisProcess();
after(() => box.close());

function assertKept(what, now, { choices = [], name: _, many, required, ...rest }) {
  assert.ok(now, `${what} is gone`);
  assert.ok(required || !now.required, `${what} has become required`);
  for (const [key, value] of Object.entries(rest)) assert.equal(now[key], value, `${what} has changed its "${key}"`);
  assert.ok(now.many || !many, `${what} no longer takes several`);
  for (const choice of choices) assert.ok(now.choices?.includes(choice), `${what} no longer takes "${choice}"`);
}

const helps = {};

for (const release of RELEASES) {
  for (const [command, released] of Object.entries(readRecord(release, 'commands.json'))) {
    test(`"${command}" takes the arguments and flags that it took in ${release}`, async () => {
      helps[command] ??= await readHelp(box, command);
      const now = helps[command];
      for (const [place, argument] of released.arguments.entries()) assertKept(argument.name, now.arguments[place], argument);
      for (const added of now.arguments.slice(released.arguments.length)) assertHas(added, { required: false });
      for (const [long, flag] of Object.entries(released.flags)) assertKept(long, now.flags[long], flag);
    });
  }
}

test('"help COMMAND" gives the usage of that command', async () => {
  assert.match((await exits(box, 0, ['help', 'search'])).stdout, /^Usage: clawlike search /);
});

test('a completion script that a shell loaded from 0.1 is still answered', async () => {
  const { stdout } = await exits(box, 0, ['completion', 'bash', '--answer'], { input: 'rate\0some-id\0harm\0' });
  assert.match(stdout, /^harmful\t/);
});

test('each list flag can be repeated, and fills its own field', async (t) => {
  const project = await memory(t);
  const fields = {
    command: 'commands',
    path: 'paths',
    unless: 'unless',
    content: 'content',
    error: 'errors',
    keyword: 'keywords',
    situation: 'situations',
    cite: 'cites',
    supersedes: 'supersedes',
    tool: 'tools',
  };
  const valuesFor = (flag) => (flag === 'tool' ? ['Bash', 'Edit'] : [`${flag}-one`, `${flag}-two`]);
  for (const id of valuesFor('supersedes')) project.write(`.clawlike/lessons/${id}.md`, 'An old lesson.\n');
  const flags = Object.keys(fields).flatMap((flag) => valuesFor(flag).flatMap((value) => [`--${flag}`, value]));
  const lesson = await project.json(['remember', 'A new lesson.', ...flags, '--dry-run']);
  for (const [flag, field] of Object.entries(fields)) assert.deepEqual(lesson[field], valuesFor(flag));
});

test("each of a guard's flags fills its own key", async (t) => {
  const project = await memory(t);
  const cases = {
    '--run deploy --branch main --in web/ --changed *.go --adds TODO --needs lint --with API.md --read-first a.md --unless --dry':
      {
        run: ['deploy'],
        branch: ['main'],
        in: ['web/'],
        changed: ['*.go'],
        adds: ['TODO'],
        needs: ['lint'],
        with: ['API.md'],
        unread: ['a.md'],
        unless: ['--dry'],
      },
    '--run git --message fix:* --branch-name fix/*': { run: ['git'], message: ['fix:*'], name: ['fix/*'] },
    '--write gen/ --write out/ --new': { write: ['gen/', 'out/'], new: true },
    '--read secrets/': { read: ['secrets/'] },
    '--finish --needs lint': { finish: true, needs: ['lint'] },
  };
  for (const [flags, guard] of Object.entries(cases)) {
    const { guards } = await project.json(['remember', 'A new lesson.', ...flags.split(' '), '--action', 'ask', '--dry-run']);
    assert.deepEqual(guards, [{ ...guard, action: 'ask' }]);
  }
});
