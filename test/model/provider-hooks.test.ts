import assert from 'node:assert/strict';
import { test } from 'node:test';
import { DIALECTS, startModelServer } from '../support/model-server.ts';
import { contextOf, memory } from '../support/sandbox.ts';

const ANSWER = JSON.stringify({
  lessons: [{ text: 'Deploy with helm.', target: 'TOOLS.md', quote: 'deploy with helm' }],
  summary: 'A summary by the model.',
});

async function holdSession(t, provider) {
  const { key, answer } = DIALECTS[provider];
  const sandbox = await memory(t);
  const server = await startModelServer(t, { body: answer(ANSWER) });
  Object.assign(sandbox.env, { CLAWLIKE_PROVIDER: provider, CLAWLIKE_BASE_URL: server.url }, key && { [key]: 'dummy' });
  await sandbox.ok(['config', 'set', 'classifier.waitSecs', '120']);
  const transcript = sandbox.transcript().user('always deploy with helm').assistant('Understood.');
  const raised = contextOf(await sandbox.hook('Stop', transcript));
  await sandbox.hook('SessionEnd', transcript);
  await sandbox.sync();
  return { raised, requests: server.requests, session: sandbox.read(`.clawlike/sessions/${transcript.session}.md`) };
}

for (const provider of Object.keys(DIALECTS)) {
  test(`through ${provider}, the hooks raise a lesson and summarise the session`, async (t) => {
    const { raised, session } = await holdSession(t, provider);
    assert.match(raised, /Lesson: Deploy with helm\./);
    assert.match(session, /## Summary\nA summary by the model\./);
  });
}

function assertStrict({ type, properties, required, additionalProperties, items, anyOf, enum: _, description: __, ...rest }) {
  assert.deepEqual(rest, {});
  if (type === 'object') assert.deepEqual([required, additionalProperties], [Object.keys(properties), false]);
  for (const inner of [...Object.values(properties ?? {}), ...(anyOf ?? []), ...(items ? [items] : [])]) assertStrict(inner);
}

test('every schema that the hooks send keeps to what strict structured output takes', async (t) => {
  const { requests } = await holdSession(t, 'openai');
  assert.equal(requests.length, 2);
  for (const { body } of requests) assertStrict(body.response_format.json_schema.schema);
});
