import assert from 'node:assert/strict';
import { mkdirSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { countGitRuns } from '../support/git.ts';
import { agentIn, guardLesson } from '../support/guards.ts';
import { memory } from '../support/sandbox.ts';
import { Transcript } from '../support/transcript.ts';

async function guarded(t, guards, text?) {
  const box = await memory(t);
  box.write('.clawlike/lessons/rule.md', guardLesson(guards, text));
  return [box, agentIn(box)];
}

/** bash trusts its lists once they are newer than all that they rest on, and only then is the prefilter put to the test. */
async function throughScripts(box, agent) {
  const past = new Date(Date.now() - 3_000);
  for (const folder of ['.clawlike/lessons', '.clawlike']) utimesSync(join(box.repo, folder), past, past);
  await agent.run('ls');
  box.useHookScripts();
}

test('a commit waits for a check that has passed since the last change, and the denial says what is missing', async (t) => {
  const [box, agent] = await guarded(t, '{run: git commit, needs: [make lint, make test]}', 'Check before you commit.');
  box.write('.gitignore', 'dist/\n');
  await agent.write('a.go');
  assert.match(
    await agent.run('git commit -am x'),
    /^Stopped by project memory\. Check before you commit\. .* Run `make lint` first\. Run `make test` first\.\n/,
  );
  await agent.run('make lint');
  await agent.run('make test', true);
  assert.match(await agent.run('git commit -am x'), /rule\) `make test` failed when it last ran/);
  await agent.run('make test 2>&1 | tail -5');
  assert.match(await agent.run('git commit -am x'), /a pipe or a ";" hides/);
  await agent.call('Bash', { command: 'make test', run_in_background: true });
  assert.ok(await agent.run('git commit -am x'));

  await agent.run('make test');
  await agent.run('gofmt -w . && rm -rf dist/old');
  await agent.write(join(box.dir, 'notes.txt'));
  await agent.call('Edit', { file_path: join(box.repo, 'a.go'), old_string: 'a', new_string: 'b' }, { error: 'Not found' });
  assert.equal(await agent.run('git commit -am x'), undefined);

  await agent.run("sed -i 's/a/b/' a.go");
  assert.match(await agent.run('git commit -am x'), /Run `make lint` again: `a\.go` has changed since/);
  await agent.run('make lint test');
  await agent.run('make lint', true);
  assert.match(await agent.run('git commit -am x'), /`make lint` failed/);
  assert.ok(await agentIn(box).run('git commit -am x'), 'another session has passed nothing');
});

test("a subagent's check and its edits count for the session", async (t) => {
  const [box, agent] = await guarded(t, '{run: git commit, needs: make test}');
  await agent.write('a.go');
  const { path, session, time } = agent.transcript;
  const helper = new Transcript(path.replace(/\.jsonl$/, '/subagents/agent-a1.jsonl'), session, box.repo, time);
  const add = helper.add.bind(helper);
  helper.add = (fields) => add({ ...fields, isSidechain: true });
  helper.user('Test it.').tool('Bash', { command: 'make test' });
  assert.equal(await agent.run('git commit -am x'), undefined);
  helper.tool('Edit', { file_path: join(box.repo, 'a.go') });
  assert.match(await agent.run('git commit -am x'), /`a\.go` has changed since/);
});

test('"changed" goes by what the commit would take', async (t) => {
  const [box, agent] = await guarded(t, '{run: git commit, changed: "**/*.go", needs: go vet}');
  for (const name of ['a.go', 'b.md']) box.write(name, '1');
  box.git(['add', 'a.go', 'b.md']);
  box.git(['commit', '--quiet', '-m', 'Add two']);
  for (const name of ['a.go', 'b.md', 'new/c.go']) box.write(name, '2');
  box.git(['add', 'b.md']);
  const stopped = [];
  const lines = [
    'git commit',
    'git add b.md && git commit',
    'git commit b.md',
    'git commit -a',
    'git add new && git commit',
    'git add -A; git commit',
    'git commit a.go',
  ];
  for (const line of lines) if (await agent.run(line)) stopped.push(line);
  assert.deepEqual(stopped, lines.slice(3));

  await agent.run('go vet ./...');
  await agent.write('b.md');
  assert.equal(await agent.run('git commit -a'), undefined, 'only a change to such a file undoes the check');
});

test('"branch" is the branch that is out where the command acts', async (t) => {
  const [box, agent] = await guarded(t, '{run: git commit, branch: main}');
  box.git(['worktree', 'add', '--quiet', '-b', 'topic', join(box.repo, '../topic')]);
  assert.ok(await agent.run('git commit -m x'));
  assert.equal(await agent.run('git -C ../topic commit -m x'), undefined);
  assert.equal(await agent.run('git switch -c fix && git commit -m x'), undefined);
  box.git(['switch', '--quiet', '-c', 'other']);
  assert.equal(await agent.run('git commit -m x'), undefined);
});

test('a turn is sent back once for a file that should have changed too, and never in a headless run', async (t) => {
  const [box, agent] = await guarded(t, '{finish: true, changed: routes.rb, with: api.yml}', 'Keep the spec current.');
  assert.equal(await agent.finish(), undefined);
  agent.transcript.user('Add a route.');
  await agent.write('routes.rb');
  assert.equal(await agent.finish({}, { CLAUDE_CODE_SESSION_ATTENDED: '0' }), undefined);
  assert.match(await agent.finish(), /Keep the spec current\. \(lesson rule\) `api\.yml` must change too\./);
  assert.equal(await agent.finish({ stop_hook_active: true }), undefined);
  agent.transcript.user('What does it do?');
  assert.equal(await agent.finish(), undefined, 'this turn changed nothing');

  const other = agentIn(box, { time: Date.now() - 60_000 });
  await other.write('routes.rb');
  await other.run('make spec');
  box.write('api.yml', 'generated');
  assert.equal(await other.finish(), undefined);
});

test('the end of a turn sees a change however the shell spelled it, and asks git once for many guards', async (t) => {
  const [box] = await guarded(t, '{finish: true, changed: api/routes.rb, with: api.yml}');
  for (const command of [
    'touch a""pi/rou\\tes.rb',
    'touch a{p,x}i/route{s,}.rb',
    "touch $'\\x61pi/\\x72outes.rb'",
    'cd api && touch routes.rb',
  ]) {
    const agent = agentIn(box);
    agent.transcript.user('Go on.');
    await agent.run(command);
    assert.match((await agent.finish()) ?? '', /must change too/, command);
  }

  const turn = async () => {
    const agent = agentIn(box);
    agent.transcript.user('Go on.');
    await agent.write('a.go');
    return (await countGitRuns(box, () => agent.finish())).count;
  };
  const runsWith = async (amount) => {
    for (let n = 0; n < amount; n++)
      box.write(`.clawlike/lessons/${n}.md`, `---\nformat: 2\nguards: [{finish: true, needs: make ${n}}]\n---\nRun ${n}.\n`);
    await turn();
    return turn();
  };
  const few = await runsWith(1);
  assert.ok((await runsWith(20)) <= few + 5);
});

test('a document that must be read first is, by the tool or the shell, once in a session', async (t) => {
  const [box, agent] = await guarded(t, '{write: db/, unread: docs/db.md}');
  assert.match(await agent.write('db/a.sql'), /Read `docs\/db\.md` first/);
  await agent.read('docs/db.md');
  assert.equal(await agent.write('db/a.sql'), undefined);
  const other = agentIn(box);
  await other.run('cd docs && head -50 db.md');
  assert.equal(await other.write('db/b.sql'), undefined);
});

test('"new" is about files that do not exist yet', async (t) => {
  const [box, agent] = await guarded(t, ['{write: "*.test.ts", new: true, unless: tests/}', '{write: migrations/, new: false}']);
  for (const name of ['src/old.test.ts', 'migrations/1.sql']) box.write(name, '');
  const stopped = [];
  for (const name of ['src/new.test.ts', 'migrations/1.sql', 'src/old.test.ts', 'tests/new.test.ts', 'migrations/2.sql'])
    if (await agent.write(name)) stopped.push(name);
  assert.deepEqual(stopped, ['src/new.test.ts', 'migrations/1.sql']);
});

for (const [form, lesson] of Object.entries({
  'an entry': (fields) => guardLesson(`{${fields[0]}}`),
  'the released lists': (fields) => `---\n${fields[1]}\naction: deny\n---\nNo.\n`,
})) {
  test(`text that an edit only keeps is not added, for ${form}`, async (t) => {
    const box = await memory(t);
    box.write('.clawlike/lessons/rule.md', lesson(['write: "*.go", adds: fmt.Println', 'paths: "*.go"\ncontent: fmt.Println']));
    box.write('a.go', 'fmt.Println(1)\n');
    const agent = agentIn(box);
    assert.equal(await agent.edit('a.go', 'fmt.Println(1)', 'fmt.Println(2)'), undefined);
    assert.equal(await agent.write('a.go', 'x := 1\nfmt.Println(x)\n'), undefined);
    assert.ok(await agent.edit('a.go', 'fmt.Println(x)', 'fmt.Println(x)\nfmt.Println(2)'));
    assert.ok(await agent.write('b.go', 'fmt.Println(1)\n'));
    assert.ok(await agent.run('cat >> a.go <<EOF\nfmt.Println(3)\nEOF'));
  });

  test(`every shell tool, a shell's writes, decomposed names and symlinks are seen, for ${form}`, async (t) => {
    const box = await memory(t);
    box.write('.clawlike/lessons/run.md', lesson(['run: terraform apply', 'commands: terraform apply']));
    box.write('.clawlike/lessons/write.md', lesson(['write: [café/, gen/, out/]', 'paths: [café/, gen/, out/]']));
    for (const name of ['gen/client.ts', 'build/real/a.js']) box.write(name, '');
    symlinkSync('gen', join(box.repo, 'alias'));
    symlinkSync('build/real', join(box.repo, 'out'));
    const agent = agentIn(box);
    await throughScripts(box, agent);
    for (const tool of ['Monitor', 'PowerShell']) assert.ok(await agent.call(tool, { command: 'terraform apply' }), tool);
    for (const path of ['cafe\u0301/menu.md', 'alias/client.ts', 'build/real/a.js']) assert.ok(await agent.write(path), path);
    for (const line of ['sed -i s/a/b/ gen/*.ts', 'echo x > alias/client.ts']) assert.ok(await agent.run(line), line);
    assert.equal(await agent.run('cat gen/client.ts > /dev/null'), undefined);
  });
}

test('the guards that apply are those of the memory acted in', async (t) => {
  const [box, agent] = await guarded(t, '{run: yarn}', 'No yarn here.');
  const other = await memory(t);
  other.write(
    '.clawlike/lessons/theirs.md',
    guardLesson(['{write: gen/}', '{run: npm}', '{read: gen/}'], 'Not in the other one.'),
  );
  mkdirSync(join(box.repo, 'web'));
  await box.ok(['init', '--no-wire', '--here'], { cwd: join(box.repo, 'web') });
  box.write('web/.clawlike/lessons/nested.md', guardLesson(['{write: dist/}', '{run: bun}'], 'Not in web.'));
  await throughScripts(box, agent);

  assert.match(
    await agent.write(join(other.repo, 'gen/a.ts')),
    /Not in the other one\..*\ncd \S+ && clawlike mute|Not in the other one\..*once: cd \S+ && clawlike mute theirs/s,
  );
  assert.match(await agent.run(`cd ${other.repo} && npm i`), /Not in the other one/);
  assert.match(await agent.write('web/dist/a.js'), /Not in web/);
  assert.match(await agent.run('cd web && bun i'), /Not in web/);
  assert.match(await agentIn(box, { cwd: join(box.repo, 'web') }).run('yarn'), /No yarn here/);
  for (const line of ['npm i', 'bun i', `cd ${other.repo} && yarn`, `cat ${other.repo}/gen/a.ts`])
    assert.equal(await agent.run(line), undefined, line);
});

test('bash sees a write, a read and a nested memory on any line of a command, however the file is spelled', async (t) => {
  const [box, agent] = await guarded(t, ['{write: gen/client.ts}', '{read: secret.pem}']);
  for (const path of ['gen/client.ts', 'secret.pem', 'web/.clawlike/context/AGENTS.md']) box.write(path, 'text\n');
  box.write('web/.clawlike/lessons/nested.md', guardLesson('{run: npm}'));
  await throughScripts(box, agent);
  for (const command of [
    'cd gen\nrm client.ts',
    'ls\nsed -i s/a/b/ gen/client.ts',
    'if true; then\n\ttouch gen/client.ts\nfi',
    'ls | \\tee gen/client.ts',
    "printf 'ls\\nrm gen/client.ts' | sh",
    'rm g{e,a}n/cli{e,a}nt.ts',
    'cat sec*',
    'cat secret.{pub,pem}',
    'cd web\nnpm install',
  ])
    assert.match((await agent.run(command)) ?? 'passed', /Keep to the rule/, command);
});

test('a guard that spares tests spares those at the end of a Rust file', async (t) => {
  const [, agent] = await guarded(t, '{write: "*.rs", adds: .unwrap(, unless: tests/}');
  const tests = '#[cfg(test)]\nmod tests {\n    fn b() { two().unwrap(); }\n}\n';
  assert.equal(await agent.write('src/a.rs', `fn a() { one() }\n${tests}`), undefined);
  assert.equal(await agent.edit('src/a.rs', 'fn b() {', 'fn b() { three().unwrap();'), undefined);
  assert.ok(await agent.edit('src/a.rs', 'one()', 'one().unwrap()'));
  assert.ok(await agent.write('src/a.rs', `fn a() { one().unwrap() }\n${tests}`));
});

test('a lesson of costly patterns is refused by a stated limit, and the other guards answer', async (t) => {
  const [box, agent] = await guarded(t, '{run: npm}');
  const patterns = Array.from({ length: 1_700 }, (_, n) => `"/${n}|(?:[a-z ]?){1000}/"`);
  box.write('.clawlike/lessons/many.md', `---\ncommands: [${patterns}]\naction: deny\n---\nMany.\n`);
  box.write('.clawlike/lessons/few.md', `---\ncontent: [${patterns.slice(0, 20)}]\naction: deny\n---\nFew.\n`);
  box.write('.clawlike/lessons/one.md', '---\ncommands: "/((a|b){100}){100}/"\naction: deny\n---\nOne.\n');
  assert.match(await agent.run('npm i'), /Keep to the rule/);
  assert.equal(await agent.run('ls'), undefined);
  const problems = Object.fromEntries((await box.json(['lessons'])).map(({ id, problems }) => [id, problems.join()]));
  assert.match(problems.many, /over 500 patterns/);
  assert.match(problems.few, /over 10000 steps/);
  assert.match(problems.one, /over \d+ steps/);
});

test('a call that is too large for a guard to check is put to the user, and never let through', async (t) => {
  const [box, agent] = await guarded(t, '{write: "**", adds: "/(?:[a-z ]?){1000}[0-9]/"}');
  const [reply] = await box.hook('PreToolUse', agent.transcript, {
    tool_name: 'Write',
    tool_input: { file_path: join(box.repo, 'a'), content: 'ab '.repeat(30_000) },
  });
  assert.equal(reply.hookSpecificOutput.permissionDecision, 'ask');
  assert.match(reply.hookSpecificOutput.permissionDecisionReason, /too large to check/);
});
