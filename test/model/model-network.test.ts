import assert from 'node:assert/strict';
import { test } from 'node:test';
import { GOOD, useProvider } from '../support/ask-model.ts';
import { DIALECTS, startProxy } from '../support/model-server.ts';

const good = (provider) => ({ body: DIALECTS[provider].answer(GOOD) });
const busy = (seconds) => ({ status: 429, headers: { 'retry-after': seconds } });

for (const provider of Object.keys(DIALECTS)) {
  test(`${provider} tries again after a short retry-after, and leaves a long one to the back-off`, async (t) => {
    const model = await useProvider(t, provider, busy('0'), good(provider), busy('900'));
    assert.equal((await model.ask()).ok, true);
    assert.equal(model.pause(), undefined);
    assert.equal((await model.ask()).kind, 'limit');
    assert.equal(model.pause(), 900);
    assert.equal(model.requests.length, 3);
  });

  test(`${provider} gives up on a silent server at the deadline`, async (t) => {
    const model = await useProvider(t, provider, () => {});
    process.env.CLAWLIKE_TIMEOUT_SECS = '1';
    assert.equal((await model.ask()).kind, 'timeout');
  });
}

for (const provider of ['anthropic', 'openai', 'google', 'moonshotai']) {
  test(`${provider} goes through the proxy, unless NO_PROXY names the host`, async (t) => {
    const [model, proxy] = [await useProvider(t, provider, good(provider)), await startProxy(t)];
    process.env.HTTP_PROXY = proxy.url;
    assert.equal((await model.ask()).ok, true);
    process.env.NO_PROXY = '127.0.0.1';
    assert.equal((await model.ask()).ok, true);
    assert.deepEqual(proxy.targets, [new URL(model.url).host]);
  });
}

test('an https address goes through HTTPS_PROXY, and is never spoken to in the clear', async (t) => {
  const [model, proxy] = [await useProvider(t, 'openai', good('openai')), await startProxy(t)];
  Object.assign(process.env, { HTTPS_PROXY: proxy.url, CLAWLIKE_BASE_URL: model.url.replace('http:', 'https:') });
  assert.equal((await model.ask()).kind, 'server');
  assert.deepEqual(proxy.targets, [new URL(model.url).host]);
  assert.equal(model.requests.length, 0);
});

test('an Ollama on this computer is never reached through a proxy', async (t) => {
  const [model, proxy] = [await useProvider(t, 'ollama', good('ollama')), await startProxy(t)];
  process.env.HTTP_PROXY = proxy.url;
  assert.equal((await model.ask()).ok, true);
  assert.deepEqual(proxy.targets, []);
});

test('a service that keeps asking for a short wait is tried only twice', async (t) => {
  const model = await useProvider(t, 'openai', busy('0'));
  await model.ask();
  assert.equal(model.requests.length, 2);
  assert.equal(model.pause(), 60);
});

test('retry-after may be a date', async (t) => {
  t.mock.timers.enable({ apis: ['Date'], now: Date.parse('2030-01-01T00:00:00Z') });
  const model = await useProvider(t, 'anthropic', busy('Tue, 01 Jan 2030 00:10:00 GMT'));
  await model.ask();
  assert.equal(model.pause(), 600);
});

test('google is left alone for the time that its error names', async (t) => {
  const details = [{ '@type': 'type.googleapis.com/google.rpc.RetryInfo', retryDelay: '37s' }];
  const model = await useProvider(t, 'google', { status: 429, body: { error: { details } } });
  await model.ask();
  assert.equal(model.pause(), 37);
});

for (const [name, reply, reason] of [
  ['never ends', (response) => response.writeHead(200).write('{'), /no answer within 1 s/],
  ['is cut off', (response) => response.destroy(), /127\.0\.0\.1:\d+ could not be reached/],
]) {
  test(`a response that ${name} is a failure`, async (t) => {
    const model = await useProvider(t, 'openai', reply);
    process.env.CLAWLIKE_TIMEOUT_SECS = '1';
    assert.match((await model.ask()).message, reason);
  });
}

test('an enormous response is not read to its end', async (t) => {
  const model = await useProvider(t, 'openai', { body: 'x'.repeat(5_000_000) });
  assert.match((await model.ask()).message, /too large/);
});
