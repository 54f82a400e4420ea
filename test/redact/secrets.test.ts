import { test } from 'node:test';
import { assertHolds, assertLacks, everythingStored } from '../support/assertions.ts';
import { memoryWithModel, proposal } from '../support/fake-claude.ts';
import { memory } from '../support/sandbox.ts';

test('secrets in a prompt, a command, an error, a reply or an answer reach no file, git object, log or model', async (t) => {
  const { box, model, chat } = await memoryWithModel(t);
  const [filler, key, kind] = ['Zq8xW2mK9vB4nR7tY1cD5fG3hJ6pL0sAeU2i', 'MIIEpAIBAAKCAQEA', 'PRIVATE'];
  const [inAddress, assigned, marked] = ['hunter2swordfish', 'Tr0ub4dor3xyz', 'my diagnosis'];
  const secrets = `ghp_${filler} and sk-ant-api03-${filler}${filler} and postgres://u:${inAddress}@db/x and PASSWORD=${assigned}
-----BEGIN RSA ${kind} KEY-----
${key}${filler.slice(2)}0123456789abcd
${key}${filler.slice(3)}0123456789abcde
-----END RSA ${kind} KEY-----`;
  const harmless = '3f786850e387550fdab836ed7e6dc881de23001b 44ded0a8-7c1e-4f3a-9b2d-5e6f7a8b9c0d src/auth/password_reset.ts';
  model.proposes(proposal(`Log in with ghp_${filler}`, 'Always log in with'));
  model.summarises(`They used ${secrets}`);

  // The scripts handle the payload too, and might leave it in a temporary file.
  box.useScripts().env.CLAUDE_CODE_SESSION_ATTENDED = '1';
  chat.user(`Always log in with ${secrets} <private>${marked}</private> ${harmless}`);
  chat.tool('Bash', { command: `deploy ${secrets}` }, { error: `denied ${secrets}` });
  chat.lastReply = `I used ${secrets}`;
  await chat.stop();
  await box.hook('SessionEnd', chat.assistant(chat.lastReply));
  await box.ok(['remember', `Deploy with ${secrets}`]);
  await box.sync();
  await box.workersDone();

  assertLacks(everythingStored(box) + model.read('prompts'), filler, key, inAddress, assigned, marked);
  assertHolds(chat.committed, harmless, 'deploy ', 'denied ', 'I used ', 'They used ');
  assertHolds(model.lastPrompt(), harmless);
});

test('a context file that speaks of the private tag arrives whole', async (t) => {
  const box = await memory(t);
  box.write('.clawlike/context/AGENTS.md', '- Wrap names in <private> tags\n- Use pnpm.\n- Never push to main.\n');
  assertHolds(await box.transcript().start(), 'Wrap names in', ' tags', 'Use pnpm.', 'Never push to main.');
});
