import assert from 'node:assert/strict';
import { test } from 'node:test';
import { abilitiesIn, fitReply } from '../../lib/hosts/fit-reply.ts';
import { hostOf } from '../../lib/hosts/registry.ts';

const able = hostOf('claude').abilities;
const reply = { context: 'Known.', notices: ['Told.'], continueWith: 'Go on.', stop: { action: 'ask', reason: 'Really?' } };

test('a host that can do everything gets the reply as it is', () => {
  assert.deepEqual(fitReply(reply, able), reply);
});

test('a headless run is neither continued nor sent a notice', () => {
  assert.deepEqual(fitReply(reply, abilitiesIn('headless', able)), { ...reply, notices: undefined, continueWith: undefined });
});

test('a question becomes a denial where the host cannot ask, so that the call does not run', () => {
  const { stop } = fitReply(reply, { ...able, asks: false });
  assert.equal(stop.action, 'deny');
  assert.match(stop.reason, /Really\?\n.*put it to the user/);
});
