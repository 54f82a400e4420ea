import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { Sandbox } from '../support/sandbox.ts';
import { assertHas, readRecord } from './records.ts';

const SETTINGS = Object.entries(readRecord('settings.json'));
const WITH_VARIABLE = SETTINGS.filter(([, { variable }]) => variable);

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

test('every setting of 0.1 has the default that it had', async () => {
  assertHas(
    await valuesWith({}),
    byKey(SETTINGS, (setting) => setting.default),
  );
});

test("the clone's file can give each setting every choice, and both ends of its range", async () => {
  const rounds = Math.max(...SETTINGS.map(([, { takes }]) => takes.length));
  for (let round = 0; round < rounds; round++) {
    const values = byKey(SETTINGS, ({ takes }) => takes[round % takes.length]);
    assertHas(await valuesWith({ [join(box.repo, '.git/clawlike/config.json')]: JSON.stringify(values) }), values);
  }
});

test("the repository's file sets all but the personal settings", async () => {
  assertHas(
    await valuesWith({ [join(box.repo, '.clawlike/config.json')]: JSON.stringify(byKey(SETTINGS, unusual)) }),
    byKey(SETTINGS, (setting) => (setting.personal ? setting.default : unusual(setting))),
  );
});

test("the user's file is read from ~/.config, or from XDG_CONFIG_HOME", async () => {
  const values = byKey(SETTINGS, unusual);
  const fileIn = (folder) => ({ [join(folder, 'clawlike-code/config.json')]: JSON.stringify(values) });
  assertHas(await valuesWith(fileIn(join(box.home, '.config'))), values);
  assertHas(await valuesWith(fileIn(join(box.dir, 'xdg')), { XDG_CONFIG_HOME: join(box.dir, 'xdg') }), values);
});

test("each variable sets its setting, from the environment or from the user's .env", async () => {
  const variables = WITH_VARIABLE.map(([, setting]) => [setting.variable, String(unusual(setting))]);
  const dotEnv = variables.map(([name, value]) => `${name}=${value}\n`).join('');
  const values = byKey(WITH_VARIABLE, unusual);
  assertHas(await valuesWith({}, Object.fromEntries(variables)), values);
  assertHas(await valuesWith({ [join(box.home, '.config/clawlike-code/.env')]: dotEnv }), values);
});

test('config takes a key with no verb, and a variable in place of its key', async () => {
  await box.json(['config', 'CLAWLIKE_MAX_TURNS', '7']);
  assert.equal((await box.json(['config', 'classifier.maxTurns'])).value, 7);
  assert.ok((await box.json(['config', 'list'])).some(({ value }) => value === 7));
  await box.json(['config', 'unset', 'classifier.maxTurns']);
});
