import assert from 'node:assert/strict';
import { test } from 'node:test';
import { guardLesson } from '../support/guards.ts';
import { repository } from '../support/sandbox.ts';

const GUARDS = {
  print: ['{write: "*.go", adds: fmt.Println}', 'Log with slog, 100% of the time.\n::error::Not fmt.'],
  todo: ['{write: "**", adds: FIXME, action: warn}', 'No FIXME.'],
  gen: ['{write: gen/}', 'Do not edit gen.'],
  spec: ['{finish: true, changed: routes.rb, with: openapi.yml}', 'Keep the spec current.'],
  form: ['{run: git commit, message: "/^(feat|fix): /"}', 'Use a type.'],
  tests: ['{run: git commit, needs: make test}', 'Test first.'],
};

/** A checkout of a team's repository, in which nobody has run `init`. */
function checkout(t) {
  const box = repository(t);
  for (const [id, [guard, text]] of Object.entries(GUARDS)) box.write(`.clawlike/lessons/${id}.md`, guardLesson(guard, text));
  box.write('old.go', 'fmt.Println(1)\n');
  const commit = (message) => box.git(['add', '--all']) + box.git(['commit', '--quiet', '-m', message]);
  commit('feat: start');
  box.git(['switch', '--quiet', '-c', 'topic']);
  return { box, commit };
}

const brief = (stdout) =>
  JSON.parse(stdout)
    .map(({ id, level, path, line }) => `${level} ${id} ${path}:${line}`)
    .sort();

test('a range is checked by the guards of its base, line by line, whatever the change does to them', async (t) => {
  const { box, commit } = checkout(t);
  box.write('sub dir/né,w.go', 'package a\r\n\r\nfmt.Println(2) // FIXME\r\n');
  box.write('old.go', '// Moved down.\nfmt.Println(1)\n');
  for (const path of ['gen/client.ts', 'routes.rb']) box.write(path, 'x\n');
  box.git(['rm', '--quiet', '.clawlike/lessons/print.md']);
  commit('stuff');

  const { code, stdout } = await box.clawlike(['check', '--diff', 'main...HEAD', '--json']);
  assert.deepEqual(brief(stdout), [
    'error form null:null',
    'error print sub dir/né,w.go:3',
    'error spec routes.rb:1',
    'note gen gen/client.ts:1',
    'warning todo sub dir/né,w.go:3',
  ]);
  assert.equal(code, 1);

  const annotated = await box.clawlike(['check', '--diff', 'main...HEAD'], { env: { GITHUB_ACTIONS: 'true' } });
  assert.match(annotated.stdout, /^::error file=sub dir\/né%2Cw\.go,line=3[^\n]*::Log with slog, 100%25 of the time\. /m);
  assert.doesNotMatch(annotated.stdout, /^\s*::error::/m);
});

test('what is staged is checked, and not what is only in the working tree; a note or a warning is no failure', async (t) => {
  const { box } = checkout(t);
  box.write('gen/client.ts', 'FIXME\n');
  box.git(['add', '--all']);
  box.write('new.go', 'fmt.Println(2)\n');
  assert.match(await box.ok(['check', '--staged']), /^gen\/client\.ts:1: /m);
  box.git(['add', '--all']);
  const { code, stdout } = await box.clawlike(['check', '--staged']);
  assert.deepEqual([code, /^new\.go:1: .*Log with slog/m.test(stdout)], [1, true]);
});

test('a range that git does not know is an error that says what to do', async (t) => {
  assert.match(await checkout(t).box.fails(2, ['check', '--diff', 'origin/main...HEAD']), /origin\/main.*fetch/s);
});

test("a command's own flags stay its own, and --exit-code tells of a denial", async (t) => {
  const { box } = checkout(t);
  await box.init();
  await box.ok(['remember', 'No staged diffs.', '--run', 'git diff --staged', '--action', 'deny']);
  assert.match(await box.ok(['check', 'git', 'diff', '--staged', '--exit-code']), /^deny/);
  const codes = [];
  for (const line of ['git diff --cached', 'git diff']) codes.push((await box.clawlike(['check', '--exit-code', line])).code);
  assert.deepEqual(codes, [1, 0]);
});

test("a Rust file's own tests are spared, and a change that may be among them only warns", async (t) => {
  const { box, commit } = checkout(t);
  box.write('.clawlike/lessons/unwrap.md', guardLesson('{write: "*.rs", adds: .unwrap(, unless: tests/}'));
  box.write('old.rs', '#[cfg(test)]\nmod tests {\n}\n');
  commit('feat: guard');
  box.write('old.rs', '#[cfg(test)]\nmod tests {\n  a.unwrap();\n}\n');
  box.write('new.rs', 'a.unwrap();\n#[cfg(test)]\nmod tests {\n  b.unwrap();\n}\n');
  box.git(['add', '--all']);
  const { stdout } = await box.clawlike(['check', '--staged', '--json']);
  assert.deepEqual(brief(stdout), ['error unwrap new.rs:1', 'warning unwrap old.rs:3']);
});

test('a range whose base has no guards says so', async (t) => {
  const box = repository(t);
  for (const message of ['one', 'two']) box.git(['commit', '--quiet', '--allow-empty', '-m', message]);
  const { code, stderr } = await box.clawlike(['check', '--diff', 'HEAD~1..HEAD']);
  assert.equal(code, 0);
  assert.match(stderr, /base has no team guards/);
});
