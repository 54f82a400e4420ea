import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as z from 'zod/mini';
import { toStrictSchema } from '../../lib/model/schema.ts';
import { GOOD, KEY, useProvider } from '../support/ask-model.ts';
import { DIALECTS } from '../support/model-server.ts';

const schema = {
  type: 'object',
  properties: { summary: { type: 'string' } },
  required: ['summary'],
  additionalProperties: false,
};
const user = { role: 'user', content: 'What happened?' };
const withSchema = {
  role: 'system',
  content: `Be brief.\n\nAnswer with one JSON object that follows this JSON Schema:\n${JSON.stringify(schema)}`,
};

const REQUESTS = {
  anthropic: {
    path: '/v1/messages',
    versioned: '/v1',
    headers: { 'x-api-key': KEY, 'anthropic-version': '2023-06-01' },
    body: {
      model: 'claude-haiku-5-5',
      max_tokens: 8000,
      system: 'Be brief.',
      messages: [user],
      output_config: { format: { type: 'json_schema', schema }, effort: 'low' },
    },
  },
  openai: {
    path: '/v1/chat/completions',
    versioned: '/v1',
    headers: { authorization: `Bearer ${KEY}` },
    body: {
      model: 'gpt-5.4-mini',
      max_completion_tokens: 8000,
      messages: [{ role: 'system', content: 'Be brief.' }, user],
      response_format: { type: 'json_schema', json_schema: { name: 'answer', strict: true, schema } },
    },
  },
  google: {
    path: '/v1beta/models/gemini-flash-lite-latest:generateContent',
    versioned: '/v1beta',
    headers: { 'x-goog-api-key': KEY },
    body: {
      systemInstruction: { parts: [{ text: 'Be brief.' }] },
      contents: [{ role: 'user', parts: [{ text: 'What happened?' }] }],
      generationConfig: { maxOutputTokens: 8000, responseMimeType: 'application/json', responseJsonSchema: schema },
    },
  },
  moonshotai: {
    path: '/v1/chat/completions',
    versioned: '/v1',
    headers: { authorization: `Bearer ${KEY}` },
    body: {
      model: 'kimi-k2.6',
      max_completion_tokens: 8000,
      messages: [withSchema, user],
      response_format: { type: 'json_object' },
      thinking: { type: 'disabled' },
    },
  },
  ollama: {
    path: '/api/chat',
    versioned: '/v1',
    headers: { authorization: undefined },
    body: {
      model: 'gemma3',
      messages: [withSchema, user],
      format: schema,
      stream: false,
      think: false,
      options: { temperature: 0, num_predict: 8000, num_ctx: 16384 },
    },
  },
};

const working = (t, provider) => useProvider(t, provider, { body: DIALECTS[provider].answer(GOOD) });

for (const [provider, expected] of Object.entries(REQUESTS)) {
  test(`${provider} sends its documented request, reads the answer and records the usage`, async (t) => {
    const model = await working(t, provider);
    assert.deepEqual(await model.ask(), { ok: true, value: { summary: 'Fine.' } });
    const [{ path, headers, body }] = model.requests;
    assert.equal(path, expected.path);
    assert.deepEqual(body, expected.body);
    for (const [name, value] of Object.entries(expected.headers)) assert.equal(headers[name], value);
    assert.match(model.stored(), /"ok":true,"inputTokens":11,"outputTokens":7/);
    assert.ok(!model.stored().includes(KEY));
  });

  test(`${provider} takes an address with or without its version, and from its own variable`, async (t) => {
    const model = await working(t, provider);
    process.env[DIALECTS[provider].address] = model.url;
    for (const address of [`${model.url}/`, `${model.url}/gateway${expected.versioned}/`, '']) {
      process.env.CLAWLIKE_BASE_URL = address;
      await model.ask();
    }
    assert.deepEqual(
      model.requests.map(({ path }) => path),
      [expected.path, `/gateway${expected.path}`, expected.path],
    );
  });

  test(`${provider} asks for the chosen model, without options that only the default one is known to take`, async (t) => {
    const model = await working(t, provider);
    process.env.CLAWLIKE_MODEL = 'larger-2';
    await model.ask();
    const [{ path, text }] = model.requests;
    assert.match(path + text, /larger-2/);
    assert.doesNotMatch(text, /effort|thinking/);
  });
}

test('google prefers GOOGLE_API_KEY, and takes a model name with its "models/" prefix', async (t) => {
  const model = await working(t, 'google');
  Object.assign(process.env, { GOOGLE_API_KEY: 'preferred', CLAWLIKE_MODEL: 'models/gemini-x' });
  await model.ask();
  assert.equal(model.requests[0].headers['x-goog-api-key'], 'preferred');
  assert.equal(model.requests[0].path, '/v1beta/models/gemini-x:generateContent');
});

test('ollama takes an OLLAMA_HOST with no scheme, or with only a port', async (t) => {
  const model = await working(t, 'ollama');
  const { host, port } = new URL(model.url);
  for (const address of [host, `:${port}`]) {
    Object.assign(process.env, { OLLAMA_HOST: address, CLAWLIKE_BASE_URL: '' });
    assert.equal((await model.ask()).ok, true, address);
  }
});

test('ollama enlarges the context for a prompt that would be cut', async (t) => {
  const model = await working(t, 'ollama');
  await model.ask({ prompt: 'some word '.repeat(6_000) });
  assert.equal(model.requests[0].body.options.num_ctx, 32768);
});

test('a schema is sent with every property required, no defaults, and its bounds in words', () => {
  const item = z.object({ note: z.optional(z.string().check(z.maxLength(9))) });
  assert.deepEqual(toStrictSchema(z.object({ items: z._default(z.array(item), []) })), {
    type: 'object',
    properties: {
      items: {
        type: 'array',
        items: {
          type: 'object',
          properties: { note: { type: 'string', description: 'maxLength: 9' } },
          required: ['note'],
          additionalProperties: false,
        },
      },
    },
    required: ['items'],
    additionalProperties: false,
  });
});

test("anthropic sends a gateway's token as a bearer, and then no key", async (t) => {
  const model = await working(t, 'anthropic');
  process.env.ANTHROPIC_AUTH_TOKEN = 'for-the-gateway';
  await model.ask();
  const { authorization, 'x-api-key': key } = model.requests[0].headers;
  assert.deepEqual([authorization, key], ['Bearer for-the-gateway', undefined]);
});

test('google takes GOOGLE_GENERATIVE_AI_API_KEY', async (t) => {
  const model = await working(t, 'google');
  Object.assign(process.env, { GEMINI_API_KEY: '', GOOGLE_GENERATIVE_AI_API_KEY: 'third' });
  await model.ask();
  assert.equal(model.requests[0].headers['x-goog-api-key'], 'third');
});

test('ollama takes OLLAMA_BASE_URL before OLLAMA_HOST, as other clients write it', async (t) => {
  const model = await working(t, 'ollama');
  for (const suffix of ['', '/api', '/v1/']) {
    Object.assign(process.env, { OLLAMA_BASE_URL: model.url + suffix, OLLAMA_HOST: `${model.url}/other`, CLAWLIKE_BASE_URL: '' });
    await model.ask();
    assert.equal(model.requests.pop().path, '/api/chat');
  }
});

test('each Kimi model is asked to think as little as it can, in its own terms', async (t) => {
  const model = await working(t, 'moonshotai');
  for (const [name, expected] of [
    ['kimi-k3', [undefined, 'low']],
    ['kimi-k3.1-pro', [undefined, 'low']],
    ['kimi-k2.7-code', [undefined, undefined]],
    ['moonshotai/kimi-k2.6', [{ type: 'disabled' }, undefined]],
  ]) {
    process.env.CLAWLIKE_MODEL = name;
    await model.ask();
    const { thinking, reasoning_effort } = model.requests.pop().body;
    assert.deepEqual([thinking, reasoning_effort], expected, name);
  }
});

test("an answer is read after the model's thinking, and keeps a tag of its own", async (t) => {
  const texts = [
    `<think>\nNot {"summary":"No."}\n</think>\n\n${GOOD}`,
    `Hm.</think>\`\`\`json\n${GOOD}\n\`\`\``,
    '{"summary":"</think>{"}',
  ];
  const model = await useProvider(t, 'openai', ...texts.map((text) => ({ body: DIALECTS.openai.answer(text) })));
  for (const summary of ['Fine.', 'Fine.', '</think>{']) assert.deepEqual(await model.ask(), { ok: true, value: { summary } });
});

test('a server that refuses a schema is asked again in JSON mode', async (t) => {
  const refusals = [
    { status: 400, body: { error: { message: 'This response_format type is unavailable now' } } },
    { status: 400, body: { error: { message: 'Invalid value', param: 'response_format.type' } } },
    { status: 422, body: { detail: [{ loc: ['body', 'response_format', 'type'] }] } },
    { status: 400, body: 'json_schema is not supported' },
  ];
  const model = await useProvider(
    t,
    'openai',
    ...refusals.flatMap((refusal) => [refusal, { body: DIALECTS.openai.answer(GOOD) }]),
  );
  for (const _ of refusals) {
    assert.deepEqual(await model.ask(), { ok: true, value: { summary: 'Fine.' } });
    const { response_format, messages } = model.requests.at(-1).body;
    assert.deepEqual([response_format, messages[0]], [{ type: 'json_object' }, withSchema]);
  }
});

test('any other bad request is not tried again', async (t) => {
  const model = await useProvider(t, 'openai', { status: 400, body: { error: { message: 'The prompt is too long' } } });
  assert.equal((await model.ask()).ok, false);
  assert.equal(model.requests.length, 1);
});
