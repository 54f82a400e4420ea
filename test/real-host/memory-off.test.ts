import { randomUUID } from 'node:crypto';
import { test } from 'node:test';
import { assertHolds, assertLacks } from '../support/assertions.ts';
import { hostWithMemory } from '../support/host.ts';

test('what was said under CLAWLIKE_DISABLE stays out of a fork, a resume and learn', async (t) => {
  const host = await hostWithMemory(t);
  const session = randomUUID();
  await host.print('Look at the tides', ['--session-id', session]);
  await host.sync();
  host.env.CLAWLIKE_DISABLE = '1';
  await host.print('Never mention bluefinch', ['--resume', session]);
  host.env.CLAWLIKE_DISABLE = undefined;
  await host.print('Now the stars', ['--resume', session, '--fork-session']);
  await host.print('Now the moon', ['--resume', session]);
  assertHolds(host.received, 'bluefinch');
  await host.ok(['learn', '--force']);

  const saved = (await host.savedSessions()).join('\n');
  assertHolds(saved, '\nLook at the tides\n', '\nNow the stars\n', '\nNow the moon\n');
  assertLacks(saved, 'bluefinch');
});
