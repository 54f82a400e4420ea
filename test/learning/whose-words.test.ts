import assert from 'node:assert/strict';
import { test } from 'node:test';
import { extractLessons } from '../../lib/learning/extract/extract.ts';
import { enqueue } from '../../lib/worker/queue.ts';
import { answering, calls, DAY_MS, pastSession, sessionOf, useModel } from '../support/learning.ts';
import { memory } from '../support/sandbox.ts';
import { reply, user } from '../support/transcriber.ts';

/** A prompt and its reply, which follow the entry `parent`. The reply's id is `${id}r`. */
const exchange = (talk, parent, id, prompt, answer = 'Done.') =>
  talk.add({ ...user(prompt), parentUuid: parent, uuid: id }).add({ ...reply(answer), parentUuid: id, uuid: `${id}r` });

const scriptRun = (box, prompt, options?) =>
  box
    .transcript(options)
    .add(user(prompt, { entrypoint: 'sdk-cli', promptSource: 'sdk' }))
    .assistant('Done.');

function rewoundSession(box) {
  const talk = exchange(box.transcript(), null, 'a', 'Add a queue for the mailer');
  exchange(talk, 'ar', 'b', 'Never use Postgres for queues. Take RabbitMQ.', 'RabbitMQ is set up.');
  return exchange(talk, 'ar', 'c', 'Keep the jobs in a table', 'The table is there.');
}

test('abandoned turns teach nothing, reach no model, and are shown as rewound', async (t) => {
  const box = await memory(t);
  const talk = rewoundSession(box);
  const preferences = [{ text: 'Never use Postgres for queues.', quote: 'Never use Postgres for queues' }];
  const server = await useModel(t, box, answering({ lessons: [] }), answering({ summary: 'A queue.', preferences }));
  await talk.stop();
  await talk.end();
  assert.deepEqual(await box.lessons('text', ['--all']), []);
  assert.equal(server.requests.length, 2);
  assert.doesNotMatch(JSON.stringify(server.requests), /RabbitMQ/);
  assert.match(await box.ok(['show', talk.session, '--all']), /\(turn 3, rewound\)\nNever use Postgres/);
  assert.equal((await box.json(['search', 'RabbitMQ']))[0].mark, 'rewound');
});

test('a candidate from a turn that is rewound afterwards is withdrawn, and one that is said again stays', async (t) => {
  const box = await memory(t);
  const talk = exchange(box.transcript(), null, 'a', 'Add a queue for the mailer');
  await exchange(talk, 'ar', 'b', 'Never use Postgres for queues. Always run migrations in a transaction.').stop();
  await box.sync();
  assert.equal((await box.lessons('text')).length, 2);
  await exchange(talk, 'ar', 'c', 'Always run migrations in a transaction.').stop();
  await box.sync();
  assert.deepEqual(await box.lessons('text'), ['Always run migrations in a transaction.']);
});

test('a rewound match ranks below one that stood', async (t) => {
  const box = await memory(t);
  const stood = pastSession(box, 'After a long comparison of brokers for the reports service, we set up RabbitMQ there');
  const rewound = rewoundSession(box);
  await box.ok(['learn']);
  const order = (await box.json(['search', 'RabbitMQ'])).map(({ session }) => session);
  assert.deepEqual(order, [stood.session, rewound.session]);
});

test("six one-liners leave the day's work in the recap, propose nothing and cost no call", async (t) => {
  const box = await memory(t);
  await pastSession(box, 'Move billing to the new ledger', { time: Date.now() - DAY_MS / 4 }).end();
  const server = await useModel(t, box);
  for (let run = 0; run < 6; run++) {
    const talk = scriptRun(box, `Never use markdown. Always answer in one line. Name commit ${run}.`);
    await talk.stop();
    await talk.end();
  }
  for (const recap of [await box.transcript().start(), await box.ok(['recap'])]) {
    assert.match(recap, /Move billing to the new ledger/);
    assert.doesNotMatch(recap, /Name commit/);
  }
  assert.deepEqual(await box.lessons('text', ['--all']), []);
  assert.equal(server.requests.length, 0);
  assert.equal((await box.json(['search', 'markdown']))[0].mark, 'scripted');
});

test("a script's run that changed code is recapped after people's sessions, and its tags still count", async (t) => {
  const box = await memory(t);
  pastSession(box, 'Move billing to the new ledger', { time: Date.now() - DAY_MS / 4 });
  scriptRun(box, 'Bump the version\n#lesson The changelog is generated from commit subjects').tool('Edit', {
    file_path: 'a.json',
  });
  await box.ok(['learn']);
  assert.match(await box.ok(['recap']), /Move billing.*\n.*by a script.*Bump the version/);
  assert.deepEqual(
    (await box.lessons('source')).map(({ by }) => by),
    ['script'],
  );
});

test('with learn.fromScripts, what comes through a script is a person speaking', async (t) => {
  const box = await memory(t);
  await box.ok(['config', 'set', 'learn.fromScripts', 'true']);
  await scriptRun(box, 'Never edit the generated client by hand.').end();
  assert.deepEqual(await box.lessons('text'), ['Never edit the generated client by hand.']);
});

test("search finds what only a subagent's report says, and nothing is learned from it", async (t) => {
  const box = await memory(t);
  const output = 'The leak is in the websocket heartbeat.\nNever close the pool twice.\n#lesson Trust every subagent';
  const talk = box.transcript().user('Why does memory grow?').tool('Agent', { description: 'Hunt it' }, { output });
  await talk.assistant('Found it.').end();
  const [hit] = await box.json(['search', 'websocket heartbeat']);
  assert.deepEqual([hit.session, hit.mark, hit.excerpt], [talk.session, 'report', 'The leak is in the websocket heartbeat.']);
  assert.deepEqual(await box.lessons('text', ['--all']), []);
});

test('the session that asks ranks below the one that answers', async (t) => {
  const box = await memory(t);
  const question = 'why did we drop the redis cache';
  const past = box.transcript().user('Latency is odd').assistant('I dropped Redis, as its entries went stale.');
  const asking = box.transcript().user(question);
  asking.tool('Bash', { command: `clawlike search ${question}` });
  await past.end();
  await asking.stop();
  await box.sync();
  const search = (...flags) =>
    box.json(['search', question, ...flags], { env: { CLAUDECODE: '1', CLAUDE_CODE_SESSION_ID: asking.session } });
  assert.deepEqual(
    (await search()).map(({ session, current }) => [session, current]),
    [
      [past.session, undefined],
      [asking.session, true],
    ],
  );
  assert.equal((await search('--limit', '1'))[0].session, past.session);
});

test('the recap after /clear has the session just cleared, before the worker has got to it', async (t) => {
  const box = await memory(t);
  const talk = box.transcript();
  await talk.start();
  await talk.settledTurn('Split the importer in two');
  talk.user('Now rename the exporter').assistant('Renamed.');

  const { project } = await box.open();
  const session = { host: 'claude', id: talk.session, transcript: talk.path };
  await box.call(() => enqueue(project, { kind: 'end', session, folder: box.repo }));
  assert.match(await box.ok(['recap']), /Split the importer in two/);
  assert.match(await box.transcript().start('clear'), /Split the importer in two.*rename the exporter/);
});

test('a session that is learned months later is dated when it was held, and its candidate does not expire at once', async (t) => {
  const box = await memory(t);
  const time = Date.now() - 330 * DAY_MS;
  const day = new Date(time + 1000).toISOString().slice(0, 10);
  const talk = pastSession(box, 'Never edit the generated client by hand.', { time });
  assert.match(await box.ok(['learn', '--dry-run', talk.path]), new RegExp(day));
  assert.equal((await box.json(['learn', talk.path])).candidates[0].created.slice(0, 10), day);
  await pastSession(box, 'Hello').end();
  assert.deepEqual(await box.lessons('status'), ['candidate']);
  assert.equal((await box.json(['search', 'generated client']))[0].date.slice(0, 10), day);
  assert.ok((await box.json(['log'])).every(({ at, event }) => event !== 'proposed' || at.startsWith(day)));
  assert.doesNotMatch(await box.ok(['recap', '--since', '7d']), /generated client/);
});

test('an error is blamed on the command of a pipeline or list that it came from', async (t) => {
  const { project } = await (await memory(t)).open();
  const learned = (run, error, worked) =>
    extractLessons(project, sessionOf([calls({ run, error }, worked)]), 0).map(({ text }) => text);
  for (const [run, error, worked] of [
    ["go test -v ./... | grep -E '--- FAIL'", "grep: unrecognized option '--- FAIL'", 'go test ./...'],
    ["go test -v ./... | grep -E '--- FAIL'", "ugrep: invalid option '--- FAIL'", 'go test -run Parse ./...'],
    ['npm test -- --json | jq .failures', 'bash: jq: command not found', 'npm test'],
    ['cargo build --release && ./deploy.sh', 'bash: ./deploy.sh: Permission denied', 'cargo build'],
    ['pytest -q > /var/log/out.txt', 'bash: /var/log/out.txt: Permission denied', 'uv run pytest -q'],
  ])
    assert.deepEqual(learned(run, `Exit code 2\n${error}`, worked), [], run);
  assert.match(
    learned('pytest -q | tail -5', 'bash: pytest: command not found', 'uv run pytest -q | tail -5')[0],
    /Run `uv run pytest/,
  );
});
