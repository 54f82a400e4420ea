import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { compileRule } from '../../lib/guards/compile/compile.ts';
import { describeTriggers } from '../../lib/guards/describe.ts';
import { newLesson, parseLesson } from '../../lib/lessons/lesson.ts';
import { guardLesson } from '../support/guards.ts';
import { PACKAGE } from '../support/sandbox.ts';

const sentenceOf = (text) => describeTriggers(newLesson({ text, ...compileRule(text) }));

const CHECKABLE = {
  'NEVER run: `make nuke`, `npm test`': 'deny `make nuke` or `npm test`',
  'Never: Force push to main': 'deny `git push --force` or `git push --force-with-lease` on `main`',
  'Forbidden: `git clean -fd`': 'deny `git clean -fd`',
  'Forbidden operations: These can lose work: `git reset --hard` - it drops your changes': 'deny `git reset --hard`',
  'Never run these:\n```sh\nterraform destroy\nkubectl delete ns prod\n```':
    'deny `terraform destroy` or `kubectl delete ns prod`',
  'Ask me before you run `terraform apply`.': 'ask before `terraform apply`',
  'Prefer `rg` over `grep`.': 'warn on `grep`',
  'Use `just build` instead of `cargo build`.': 'deny `cargo build`',
  'Don’t push with `--force`; `--force-with-lease` is fine.': 'deny `git push --force`',
  'Always pass `--locked` to `cargo build`.': 'deny `cargo build` unless it has `--locked`',
  '`vendor/` is read-only.': 'deny writing `vendor/`',
  'Never read `.env`.': 'deny reading `.env`',
  'Never commit `.env.local`.': 'deny `git commit` when `.env.local` has changed',
  'No `console.log` in `src/`, except in tests.': 'deny adding `console.log` to `src/` except for tests',
  'Code in `core/` must not import `ui/`.': 'deny adding an import of ui to `core/`',
  'Run `make lint` and `make test` before you push.': 'deny `git push` until `make lint` and `make test` have passed',
  'Do not open a PR until `npm test` passes.': 'deny `gh pr create` until `npm test` has passed',
  'After editing `*.proto`, run `buf generate`.': 'send a turn back when `*.proto` has changed, until `buf generate` has passed',
  'If you change `en.json`, update `fr.json` too.':
    'send a turn back when `en.json` has changed, until `fr.json` has changed too',
  'Read `docs/db.md` before you change anything in `db/`.': 'deny writing `db/` until `docs/db.md` has been read',
  'New `*.sql` files go in `db/migrations/`.': 'deny creating `*.sql` except for `db/migrations/`',
  'Prefix branch names with `kim/`.': 'deny a new branch that is not named like `kim/*`',
  'Use conventional commits.': 'deny `git commit` with a message other than a conventional commit',
  'Keep commit subjects under 72 characters.': 'deny `git commit` with a message other than a subject of up to 72 characters',
  'No, use `uv` instead of `pip`.': 'deny `pip`',
  'why did you force push?? never force push': 'deny `git push --force` or `git push --force-with-lease`',
  'Ask first: Running `terraform apply`': 'ask before `terraform apply`',
  'Do’s and don’ts: Never run `make nuke`': 'deny `make nuke`',
  'Common mistakes: Never run `make nuke`': 'deny `make nuke`',
  'can you stop using npm?': 'deny `npm`',
  'Use the Gradle wrapper (`./gradlew`), never `gradle`.': 'deny `gradle`',
  'Use `poetry add` rather than `pip install` for dependencies.': 'deny `pip install`',
  'Tests must be run with `cargo nextest run` instead of `cargo test`.': 'deny `cargo test`',
  'Files in `gen/` are generated and must not be edited.': 'deny writing `gen/`',
  'Never commit anything in `dist/`.': 'deny `git commit` when `dist/` has changed',
  'Never run `git add *`.': 'deny exactly `git add *`',
  'Do not use `@ts-ignore` to silence errors.': 'deny adding `@ts-ignore` to any file but docs',
  'No `dbg!` in the entire codebase.': 'deny adding `dbg!` to any file but docs',
  'In `web/`, run `npm test` before committing.': 'deny `git commit` when `web/` has changed, until `npm test` has passed',
  'Run Black before you commit: `uv run black .`': 'deny `git commit` until `uv run black` has passed',
  'After changing the schema in `db/schema.sql`, run `prisma migrate dev`.':
    'send a turn back when `db/schema.sql` has changed, until `prisma migrate dev` has passed',
  'never run plain `git push`; name the remote': 'deny exactly `git push`',
  'Use `git pull --rebase`, not plain `git pull`.': 'deny exactly `git pull`',
  'Never run bare `pytest`; use `uv run pytest`.': 'deny `pytest` unless it has `uv run`',
  'Use `./gradlew`, never a system `gradle`.': 'deny `gradle`',
  'I use `pnpm`, not `npm`.': 'deny `npm`',
  'Make sure you never run `make nuke`.': 'deny `make nuke`',
  'You always have to run `make test` before you push.': 'deny `git push` until `make test` has passed',
  'Git branch names must start with `kim/`.': 'deny a new branch that is not named like `kim/*`',
};

test('each kind of plain rule gives its guard', () => {
  for (const [text, sentence] of Object.entries(CHECKABLE)) assert.equal(sentenceOf(text), sentence, text);
});

test('a description, a limit that is not understood, an example and advice stay words', () => {
  for (const text of [
    'CI runs `make lint` before every commit.',
    'With `--git`, the script stages only those files, commits them, and pushes them.',
    'Never run `make seed` while the importer is running.',
    'Use the root (not `os.Getwd()`) when working with paths from git.',
    'Use `scripts/find.py` instead of plain grep.',
    'Put the short clause first. For example, prefer `if a { b }` over `if !a { c }`.',
    'Comments say "why" not "what". Use them to explain "why" not "what".',
    'Prefer the `?` operator over manual `match` statements.',
    'Some folders have a guide. Read it before changing code there: `cli/GUIDE.md`.',
    'Before every commit: Common failures: Test failures → run `make test` and fix',
    'Do not forget that `npm test` is slow.',
    'You can run `make fmt` before committing.',
    'Run `make lint` or `make check` before committing.',
    'Never run `git`.',
    'Keep functions short.',
  ])
    assert.equal(sentenceOf(text), '', text);
});

/** Rules whose guard would stop what they allow. */
const NARROWER_THAN_A_GUARD = {
  'an act with an object': ['Never commit generated files.', 'Do not commit comments.', 'Never commit snapshots.'],
  'a heading that says two things': [
    "Do's and don'ts: Use `just test`",
    'Allowed and forbidden commands: `git status`',
    'Anti-patterns: Run `make clean` before pushing',
    'Common mistakes to avoid: Use `poetry run pytest`',
    'Forbidden: Replacement: `uv sync`',
  ],
  'a subject, which may be a reproach': [
    'You never run `make test`.',
    'ugh, you never run `make test`',
    'You always use npm.',
    'You keep running `npm install` instead of `pnpm install`.',
    'You used `npm`, not `pnpm`.',
    'I never run `make e2e`.',
  ],
  'a word that limits its object': ['Never use the system `python`.', 'Never use global `pip`.', 'Never use plain `Error`.'],
  'a purpose': [
    'Do not use `useEffect` to fetch data.',
    'Use `Decimal` for money, not `float`.',
    'For internal links use `<Link>`, not `<a>`.',
    'Do not parse HTML with `re.search`.',
    'Always use `git push --force-with-lease`.',
  ],
  'a setting': [
    'On macOS use `gsed`, not `sed`.',
    'Never run `rails console` in production.',
    'Frontend: run `npm test` before committing.',
    'Run `npm test` before committing (web only).',
    'For releases, run `make dist` before pushing.',
    'Releasing: Run `make changelog` before committing.',
    'When CI is red, stop. Do not push.',
    'Do not run `pytest` on the whole repo.',
    'Do not run `tsc` on any file you have not changed.',
  ],
  'an exception': [
    'No `console.log`. Scripts are exempt.',
    'Do not use `any`; if you must, add a comment.',
    'Use `--force` with `npm install` only as a last resort.',
    'Use `unwrap()` only in tests or when you are certain.',
  ],
  'a part of a file, or some of a kind': [
    'When you change the public API in `src/`, update `docs/api.md`.',
    'Read `docs/a.md` before making big changes in `src/`.',
    'Release branches are named `release/*`.',
    'Commit messages for docs start with `docs:`.',
    'Unit tests go in `tests/unit/`.',
    'Components go in `src/components/`.',
  ],
  'a sample or a chain': [
    'Do not use vague names (`data`).',
    'No magic numbers (e.g. `86400`).',
    'Never run `git add . && git commit`.',
  ],
  'a step that is done once, or never ends': [
    'Run `nvm use` before `npm install`.',
    'Before the first commit, run `pre-commit install`.',
    'After changes, run `npm run dev`.',
    'Run `npm install` after changing branches.',
  ],
  'another sense of its words': [
    'Stop `postgres` first.',
    'Never follow `docs/old.md`.',
    'Do not put `rm -rf` in the Makefile.',
    '`scripts/` must not use `sudo`.',
    'Edit `spec.yaml` and regenerate `api.ts`; do not edit it directly.',
    '`npm test` is run before every push by the hook.',
    'The changelog is generated from conventional commits.',
  ],
};

for (const [kind, texts] of Object.entries(NARROWER_THAN_A_GUARD))
  test(`a rule with ${kind} stays words`, () => {
    for (const text of texts) assert.equal(sentenceOf(text), '', text);
  });

test("each of the cookbook's rules gives the guard that stands beside it", () => {
  const rows = [...readFileSync(join(PACKAGE, 'docs/cookbook.md'), 'utf8').matchAll(/^\| (.*) \| `(\{.*\})` \|$/gm)];
  assert.ok(rows.length >= 20);
  for (const [, rule, guard] of rows) assert.equal(sentenceOf(rule), describeTriggers(parseLesson(guardLesson(guard))), rule);
});
