import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { Sandbox } from '../support/sandbox.ts';
import { assertHas, RELEASES, readRecord } from './records.ts';

const box = new Sandbox().useThisProcess();
before(() => box.init());
after(() => box.close());

const byKey = (settings, pick) => Object.fromEntries(settings.map(([key, setting]) => [key, pick(setting)]));
const unusual = (setting) => setting.takes.findLast((value) => String(value) !== String(setting.default));

/** Each setting's value, while the files are in place. */
async function valuesWith(files, env = {}) {
  for (const [path, text] of Object.entries(files)) box.write(path, text);
  const listed = await box.json(['config'], { env: { CLAWLIKE_PROVIDER: undefined, ...env } });
  for (const path of Object.keys(files)) rmSync(path);
  return Object.fromEntries(listed.map(({ key, value }) => [key, value]));
}

for (const release of RELEASES)
  describe(`the settings of ${release}`, () => checkSettings(Object.entries(readRecord(release, 'settings.json'))));

function checkSettings(settings) {
  const withVariable = settings.filter(([, { variable }]) => variable);

  test('every setting has the default that it had', async () => {
    assertHas(
      await valuesWith({}),
      byKey(settings, (setting) => setting.default),
    );
  });

  test("the clone's file can give each setting every choice, and both ends of its range", async () => {
    const rounds = Math.max(...settings.map(([, { takes }]) => takes.length));
    for (let round = 0; round < rounds; round++) {
      const values = byKey(settings, ({ takes }) => takes[round % takes.length]);
      assertHas(await valuesWith({ [join(box.repo, '.git/clawlike/config.json')]: JSON.stringify(values) }), values);
    }
  });

  test("the repository's file sets all but the personal settings", async () => {
    assertHas(
      await valuesWith({ [join(box.repo, '.clawlike/config.json')]: JSON.stringify(byKey(settings, unusual)) }),
      byKey(settings, (setting) => (setting.personal ? setting.default : unusual(setting))),
    );
  });

  test("the user's file is read from ~/.config, or from XDG_CONFIG_HOME", async () => {
    const values = byKey(settings, unusual);
    const fileIn = (folder) => ({ [join(folder, 'clawlike-code/config.json')]: JSON.stringify(values) });
    assertHas(await valuesWith(fileIn(join(box.home, '.config'))), values);
    assertHas(await valuesWith(fileIn(join(box.dir, 'xdg')), { XDG_CONFIG_HOME: join(box.dir, 'xdg') }), values);
  });

  test("each variable sets its setting, from the environment or from the user's .env", async () => {
    const variables = withVariable.map(([, setting]) => [setting.variable, String(unusual(setting))]);
    const dotEnv = variables.map(([name, value]) => `${name}=${value}\n`).join('');
    const values = byKey(withVariable, unusual);
    assertHas(await valuesWith({}, Object.fromEntries(variables)), values);
    assertHas(await valuesWith({ [join(box.home, '.config/clawlike-code/.env')]: dotEnv }), values);
  });
}

test('config takes a key with no verb, and a variable in place of its key', async () => {
  await box.json(['config', 'CLAWLIKE_MAX_TURNS', '7']);
  assert.equal((await box.json(['config', 'classifier.maxTurns'])).value, 7);
  assert.ok((await box.json(['config', 'list'])).some(({ value }) => value === 7));
  await box.json(['config', 'unset', 'classifier.maxTurns']);
});
