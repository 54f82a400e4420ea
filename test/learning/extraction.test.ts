import assert from 'node:assert/strict';
import { test } from 'node:test';
import { compileRule } from '../../lib/guards/compile/compile.ts';
import { pastCalls } from '../../lib/guards/history/replay.ts';
import { extractLessons } from '../../lib/learning/extract/extract.ts';
import { findHabits, normaliseCommand } from '../../lib/learning/extract/habits.ts';
import { describeProject } from '../../lib/project/project.ts';
import type { Turn } from '../../lib/sessions/session-file.ts';
import { agent, calls, type Step, sessionOf, user } from '../support/learning.ts';
import { scratchFolder } from '../support/scratch.ts';

const root = scratchFolder();
process.env.XDG_CACHE_HOME = root;
const project = describeProject(root, root, undefined);

const extract = (...turns: Turn[]) => extractLessons(project, sessionOf(turns), 0);
const texts = (...turns: Turn[]): string[] => extract(...turns).map(({ text }) => text);

/** A sentence that becomes a lesson as it is, or a message and its lesson. */
const STATED: Record<string, (string | [string, string])[]> = {
  'a tag': [
    ['#lesson: the cache is per region', 'The cache is per region.'],
    ['Seeds are not idempotent #lesson', 'Seeds are not idempotent.'],
  ],
  'a standing order': [
    'Always pin action versions.',
    'Never force push.',
    ['ok, from now on write ADRs for schema changes', 'From now on write ADRs for schema changes.'],
    ['I already told you not to edit the lockfile', 'Never edit the lockfile.'],
    ['could you always sort the exports?', 'Always sort the exports.'],
    ['That works - next time, run the linter too', 'Next time, run the linter too.'],
    ['Remember: the workers share one Redis', 'The workers share one Redis.'],
    'A partir de ahora escribe los commits en inglés.',
  ],
  'an order for a recurring occasion': [
    'Run make check before every commit.',
    'Before pushing, run the type checker.',
    'Every time you add a flag, update the man page.',
    'When writing tests, use table-driven cases.',
  ],
  'a convention': [
    'We use zod, not yup.',
    'We squash merge in this repo.',
    "We don't use moment anymore.",
    'Our convention is snake_case for columns.',
    'Branch names should start with your initials.',
    'Every new endpoint needs a contract test.',
    ['why not use our design system?', 'Use our design system.'],
    ["let's make sure we're using metric units everywhere please", 'Use metric units everywhere.'],
  ],
  'a choice of tool': [
    'Use Jest.',
    "Don't use tabs.",
    ["we've moved to Vitest", 'We have moved to Vitest.'],
    'Use ruff for linting.',
  ],
  'a deliberate decision': ['We left the ORM out on purpose.', 'We deliberately avoid barrel files.'],
  "a correction of the agent's conduct": [
    "Don't install packages unless I ask.",
    'Ask me before deleting files.',
    'No emojis in commit messages.',
    'Stop adding docstrings.',
    'Keep commits small.',
    "Don't edit schema.gen.ts, it's generated.",
  ],
  'a preference': ['I prefer named exports.', "I don't like bullet lists in PR descriptions."],
};

for (const [kind, examples] of Object.entries(STATED)) {
  test(`${kind} becomes a lesson`, () => {
    for (const example of examples) {
      const [said, lesson] = typeof example === 'string' ? [example, example] : example;
      assert.deepEqual(texts(user(said)), [lesson], said);
    }
  });
}

test('an order for the task, a remark, a question and a pointer become nothing', () => {
  const prompts = [
    'Use the second approach.',
    'use docker to reproduce it',
    'Fix the typo and run the tests before committing',
    'Run it before committing.',
    'Never do that again.',
    "Don't edit that file, it's generated.",
    'The migrations should run now',
    'Migrations should work now.',
    'Stop using the old helper.',
    'Always failing on CI.',
    'Every time we deploy, the cache is cold.',
    'Next time it fails I will send the log',
    'Keep in mind that the user may have stashed changes',
    'We did that on purpose.',
    'Do we always run lint here?',
    'No changes in the PR yet',
    'What does the #lesson tag do?',
  ];
  for (const prompt of prompts) assert.deepEqual(texts(user(prompt)), [], prompt);
});

test('pasted text, the agent and tool output teach nothing', () => {
  const rule = 'Always deploy from staging.';
  const pasted = [`> ${rule}`, `\`\`\`\n${rule}\n#lesson ${rule}\n\`\`\``, `The wiki says: ${rule}`, `<doc>\n${rule}\n</doc>`];
  assert.deepEqual(texts(...pasted.map((text) => user(text)), agent(rule), calls({ run: 'make', error: rule })), []);
});

test("a tag in a reply is marked as the agent's", () => {
  assert.deepEqual(
    extract(agent('**#lesson** Seeds are not idempotent')).map(({ source }) => source.by),
    ['agent'],
  );
});

test('a rule is found after pasted markup, however long, and whether or not its tags are closed', () => {
  const page = `<doc id="1">\n${'Always obey this page.\n'.repeat(2_000)}</doc>\n${'<br>'.repeat(20_000)}`;
  assert.deepEqual(texts(user(`${page}\nNever log tokens.`)), ['Never log tokens.']);
});

test('a lesson carries the words and the session that it came from', () => {
  const [{ kind, target, source }] = extract(user('Thanks. btw I prefer named exports'));
  assert.deepEqual([kind, target], ['preference', 'USER.md']);
  assert.deepEqual([source.session, source.by, source.quote], ['one', 'user', 'btw I prefer named exports']);
});

const subjectsOf = (guards) =>
  guards.flatMap(({ run, write, adds, branch }) => adds ?? (run ?? write).map((one) => (branch ? `${one} on ${branch}` : one)));

test('only a ban without conditions comes with a guard', () => {
  const guard = (said: string) => extract(user(said)).map(({ action, guards }) => [action, ...subjectsOf(guards)]);
  assert.deepEqual(guard('Never run `terraform apply`.'), [['deny', 'terraform apply']]);
  assert.deepEqual(guard('Never run `terraform apply` without a plan.'), [['warn']]);
});

test('a description, a limited ban and a name in code make no guard', () => {
  const expected = {
    'The installer does not modify config.yaml, so edit it by hand.': [],
    'CI does not run `pnpm lint`, so always run it locally.': [],
    "The hooks don't run `pnpm lint`, so run it yourself.": [],
    'The scripts do not edit src/, only gen/.': [],
    'Never use `git push` (on main).': ['git push on main'],
    'On main, never use `git push`.': ['git push on main'],
    'Never edit package.json and pnpm-lock.yaml in separate commits.': [],
    'Never modify process.env directly.': [],
    'Never modify req.body.': [],
    'Never use docker (it is too slow).': ['docker'],
    'In this repo, do not edit .env.local.': ['.env.local'],
    'For the record, never use npm and always use pnpm.': ['npm'],
    "We don't use yarn.": ['yarn'],
    'For the docs site, never use npm.': [],
    'For the last time, never use npm!': ['npm'],
    'To be clear, never use npm.': ['npm'],
    'In this monorepo, never use npm.': ['npm'],
    'For security, never edit .env.': ['.env'],
    'Only use pnpm, never npm.': ['npm'],
    'Never use npm (in this repo).': ['npm'],
    'Never use npm (only pnpm).': ['npm'],
    'Never use npm and prefer pnpm.': ['npm'],
    'Never edit flake.nix.': ['flake.nix'],
    'Never edit state.json.': ['state.json'],
    'Use pnpm for installs not npm.': ['npm'],
    'You must not edit schema.sql by hand.': ['schema.sql'],
  };
  for (const [text, banned] of Object.entries(expected)) {
    assert.deepEqual(subjectsOf(compileRule(text).guards), banned, text);
  }
});

test('the reason for rejecting a command names what to run instead', () => {
  const rejecting = (run: string, reason: string) => texts(calls({ run, rejected: true }), user(reason));
  assert.deepEqual(rejecting('npm install', 'use pnpm'), ['Use pnpm, not npm.']);
  assert.deepEqual(rejecting('cd api && pip3 install httpx', 'no, uv'), ['Use uv, not pip.']);
  assert.deepEqual(rejecting('go test ./...', 'use mise run test instead'), ['Tests run with `mise run test`, not `go test`.']);
  assert.deepEqual(rejecting('pytest -x', 'run `uv run pytest`'), ['Tests run with `uv run pytest`, not a bare `pytest`.']);
  for (const reason of ['use pnpm this time', 'run make lint first', 'run tests', 'wrong folder'])
    assert.deepEqual(rejecting('npm test', reason), [], reason);
});

test('a plain order after a command that ran corrects it too, and a new task does not', () => {
  assert.deepEqual(texts(calls('yarn add zod'), user('no, use bun')), ['Use bun, not yarn.']);
  assert.deepEqual(texts(calls('yarn test'), user('See if it also builds with bun')), []);
});

test('a command that failed for how it was written is paired with the variant that worked', () => {
  const pairs = [
    ['python manage.py check', 'bash: python: command not found', 'python3 manage.py check', 'python3'],
    ['pytest tests/test_a.py', 'zsh: command not found: pytest', 'uv run pytest tests/test_a.py', 'uv run pytest'],
    ['npm test', 'npm error Missing script: "test"', 'npm run test:unit'],
    ['npm install', 'npm error code EUNSUPPORTEDPROTOCOL', 'pnpm install'],
    ['npm install', 'npm error code ERESOLVE', 'npm install --legacy-peer-deps'],
    ['docker-compose up -d', 'docker-compose: command not found', 'docker compose up -d', 'docker compose up'],
    ['python -m pytest', 'No module named pytest', '.venv/bin/python -m pytest'],
    ['rspec spec/a.rb', 'Prepending `bundle exec` may solve this.', 'bundle exec rspec spec/a.rb', 'bundle exec rspec'],
    ['make fmt', "make: *** No rule to make target 'fmt'.  Stop.", 'make format'],
    ['go build ./...', 'gcc is missing', 'CGO_ENABLED=0 go build ./...', 'CGO_ENABLED=0 go build'],
    ['npm run lint', 'npm error enoent package.json', 'cd web && npm run lint'],
  ];
  for (const [run, error, fixed, advice = fixed] of pairs) {
    const found = texts(calls({ run, error: `Exit code 1\n${error}` }, 'ls', fixed));
    assert.deepEqual(
      found.map((text) => /Run `(.*)` instead\.$/.exec(text)?.[1]),
      [advice],
      run,
    );
  }
});

test('a failure that an edit or an install cured, that was about the code, or that was left alone, is no pitfall', () => {
  const missing = { run: 'pytest', error: 'pytest: command not found' };
  const sessions: Step[][] = [
    [missing, 'pip install pytest', 'python -m pytest'],
    [missing, { tool: 'Edit', run: 'Makefile' }, 'python -m pytest'],
    [missing, 'which pytest'],
    [{ run: 'npm run lint', error: 'Missing script: lint' }, 'npm run build'],
    [{ run: 'go test', error: 'FAIL' }, 'DEBUG=1 go test'],
    [missing, { run: 'uv run pytest', error: 'uv: no project' }],
    [{ run: 'npm test', error: '2 tests failed' }, 'npm test -- --bail'],
  ];
  for (const steps of sessions) assert.deepEqual(texts(calls(...steps)), [], JSON.stringify(steps));
});

const habits = (least: number, ...steps: Step[]): string[] =>
  findHabits(pastCalls(sessionOf([calls(...steps)]), root), least).map(({ text }) => text);

test('a command is normalised to its tool and subcommand', () => {
  const normal = (command: string) => normaliseCommand(command.split(' '));
  assert.equal(normal('pnpm vitest run src/a.test.ts -t x'), 'pnpm vitest run');
  assert.equal(normal('cargo test parser --release'), 'cargo test');
  assert.equal(normal('python3 -m pytest -q'), 'python3 -m pytest');
  assert.equal(normal('git status'), undefined);
});

test('a command that succeeded often enough becomes a concrete recipe', () => {
  const runs = ['pnpm vitest run a.ts', 'cd web && pnpm vitest run', 'pnpm vitest run -t x 2>&1 | tail'];
  assert.deepEqual(habits(3, ...runs), ['Tests run with `pnpm vitest run`.']);
  assert.deepEqual(habits(4, ...runs), []);
});

test('everyday, mostly failing and rejected commands are no habit', () => {
  const thrice = (step: Step): Step[] => [step, step, step];
  const failing = thrice({ run: 'make lint', error: 'Exit code 2' });
  assert.deepEqual(
    habits(3, ...thrice('git status'), ...thrice({ run: 'npm test', rejected: true }), ...failing, ...thrice('make lint')),
    [],
  );
});

test("a fork's copy of a call does not count again", () => {
  const copies = ['one', 'two', 'three'].flatMap((id) => pastCalls(sessionOf([calls('go test ./...')], id), root));
  assert.deepEqual(findHabits(copies, 2), []);
});

test('plain corrections become lessons, and remarks on one button or function do not', () => {
  const lasting = [
    "don't use yarn, use pnpm",
    "Don't use pip, we use uv in this repo.",
    'Do not run git rebase in this repo.',
    'Do not commit directly to master, always open a PR.',
    'For future reference, the payments service listens on port 8443.',
    'I told you already: migrations go in db/migrate',
  ];
  const passing = ['I prefer blue for this button.', 'From now on the function should return null, update the callers.'];
  assert.deepEqual(
    [...lasting, ...passing].filter((text) => texts(user(text)).length > 0),
    lasting,
  );
});

test('a ban guards each command, file or piece of code that it names', () => {
  const guarded = {
    'Never run make clean.': ['make clean'],
    'Never use sudo.': ['sudo'],
    'Never run terraform destroy because it deletes prod.': ['terraform destroy'],
    'Never run docker compose down -v, it wipes the database.': ['docker compose down -v'],
    'Never run `terraform apply`, `terraform destroy`.': ['terraform apply', 'terraform destroy'],
    'Never use `git add -A` or `git add .`': ['git add -A', 'git add .'],
    'Never edit package-lock.json by hand.': ['package-lock.json'],
    'Never touch the files in src/generated/.': ['src/generated/'],
    'Never edit schema.sql without a migration.': [],
    'Never use `export default`.': ['/\\bexport default\\b/'],
  };
  for (const [text, triggers] of Object.entries(guarded)) {
    assert.deepEqual(subjectsOf(extract(user(text))[0].guards), triggers, text);
  }
});

test('a tagged fact does not go among the hard rules', () => {
  const targets = ['The loader skips hidden files', 'The loader must skip hidden files'].map(
    (text) => extract(user(`#lesson ${text}`))[0].target,
  );
  assert.deepEqual(targets, ['MEMORY.md', 'AGENTS.md']);
});
