import assert from 'node:assert/strict';
import { test } from 'node:test';
import { useProvider } from '../support/ask-model.ts';
import { DIALECTS } from '../support/model-server.ts';

// Each failing response holds this word, often in an answer that would otherwise be valid.
const WORD = 'xylophone';
const VALID = JSON.stringify({ summary: WORD });
const error = (status, fields = {}, headers = {}) => ({ status, headers, body: { error: { message: WORD, ...fields } } });
const stopped = (provider, ...why) => ({ body: DIALECTS[provider].answer(VALID, ...why) });

const common = ({ answer }) => [
  ['prose', { body: answer(`Sure, ${WORD}!`) }, 'invalid', /prose/],
  ['broken JSON', { body: answer(VALID.slice(0, -1)) }, 'invalid', /broken JSON/],
  ['JSON of another shape', { body: answer(`{"other":"${WORD}"}`) }, 'invalid', /right shape/],
  ['a usage-limit notice', { body: answer(`You have hit your usage limit, ${WORD}`) }, 'limit', /usage limit/],
  ['an object that holds no answer', { body: { note: WORD } }, 'invalid', /empty/],
  ['a web page', { body: `<html>${WORD}</html>` }, 'invalid', /baseUrl/],
  ['401', error(401), 'auth', /key was refused \(401\)/],
  ['404', error(404), 'setup', /not found/],
  ['429', error(429), 'limit', /429/],
  ['502 from a gateway', { status: 502, body: `<html>${WORD}</html>` }, 'server', /502/],
  ['529', error(529), 'server', /overloaded/],
  ['a redirect', error(307, {}, { location: '/elsewhere' }), 'setup', /307/],
];

const OWN = {
  anthropic: [
    ['a refusal', stopped('anthropic', 'refusal'), 'refused', /refused/],
    ['the token limit', stopped('anthropic', 'max_tokens'), 'invalid', /cut off/],
    ['a full context window', stopped('anthropic', 'model_context_window_exceeded'), 'invalid', /cut off/],
    ['a schema that was not enforced', stopped('anthropic', 'schema_enforcement_failed'), 'invalid', /right shape/],
    ['an empty account', error(400, { message: `Your credit balance is too low, ${WORD}` }), 'limit', /usage limit/],
  ],
  openai: [
    ['a refusal', { body: DIALECTS.openai.answer(null, 'stop', `No ${WORD}`) }, 'refused', /refused/],
    ['the content filter', stopped('openai', 'content_filter'), 'refused', /refused/],
    ['the token limit', stopped('openai', 'length'), 'invalid', /cut off/],
    ['an empty account', error(429, { code: 'insufficient_quota' }), 'limit', /no credit/],
  ],
  google: [
    ['a blocked prompt', { body: { promptFeedback: { blockReason: 'SAFETY', note: WORD } } }, 'refused', /refused/],
    ['a blocked answer', stopped('google', 'PROHIBITED_CONTENT'), 'refused', /refused/],
    ['the token limit', stopped('google', 'MAX_TOKENS'), 'invalid', /cut off/],
    ['a bad key', error(400, { details: [{ reason: 'API_KEY_INVALID' }] }), 'auth', /key was refused/],
  ],
  moonshotai: [
    ['moderation', error(400, { type: 'content_filter' }), 'refused', /refused/],
    ['the token limit', stopped('moonshotai', 'length'), 'invalid', /cut off/],
    ['an empty account', error(429, { type: 'exceeded_current_quota_error' }), 'limit', /no credit/],
  ],
  ollama: [
    ['the token limit', stopped('ollama', 'length'), 'invalid', /cut off/],
    ['a missing model', { status: 404, body: { error: `model '${WORD}' not found` } }, 'setup', /ollama pull gemma3/],
  ],
};

for (const [provider, dialect] of Object.entries(DIALECTS)) {
  for (const [name, reply, kind, reason] of [...common(dialect), ...OWN[provider]]) {
    test(`${provider}: ${name} is a failure that pauses calls, and none of its words are kept`, async (t) => {
      const model = await useProvider(t, provider, reply);
      const answer = await model.ask();
      assert.equal(answer.kind, kind);
      assert.match(answer.message, reason);
      assert.equal((await model.ask()).kind, 'backoff');
      assert.equal(model.requests.length, 1);
      assert.match(model.stored(), reason);
      assert.doesNotMatch(answer.message + model.stored(), new RegExp(WORD));
    });
  }
}
