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
