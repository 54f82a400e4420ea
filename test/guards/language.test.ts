import assert from 'node:assert/strict';
import { test } from 'node:test';
import { describeTriggers } from '../../lib/guards/describe.ts';
import { tryExample } from '../../lib/guards/examples.ts';
import { parseLesson, renderLesson } from '../../lib/lessons/lesson.ts';
import { triggerProblems } from '../../lib/lessons/trigger-problems.ts';
import { guardLesson } from '../support/guards.ts';

/** For each guard, the lines of shell that it stops and those that it lets pass. */
const CASES = {
  '{run: npm install}': [
    ['npm i zod', 'npm add zod', 'npm --silent install', 'npm --prefix web i', 'corepack npm install'],
    ['pnpm install', 'npm help install', 'npm install --help', 'npm install --dry-run', 'npm run install', 'npm view install'],
  ],
  '{run: npm test}': [
    ['npm t', 'npm run test -- cart', 'npm run-script test'],
    ['npm run test:e2e', 'npm run build -- test'],
  ],
  '{run: pnpm lint}': [['pnpm run lint', 'pnpm --filter web lint'], ['pnpm add lint']],
  '{run: yarn install}': [
    ['yarn', 'yarn --frozen-lockfile'],
    ['yarn build', 'yarn --version'],
  ],
  '{run: git push}': [
    ['git -C web push', 'git -c a=b --no-pager push origin'],
    ['git stash push -m wip', 'git --no-pager stash push', 'git commit -m push', 'git push --dry-run', 'git log --grep push'],
  ],
  '{run: git push --force}': [
    ['git push -f', 'git push -uf origin x', 'git push origin +main'],
    ['git push --force-with-lease', 'git fetch -f'],
  ],
  '{run: git stash}': [
    ['git stash -u', 'git stash pop'],
    ['git stash list', 'git stash show -p'],
  ],
  '{run: git stash list}': [['git stash list'], ['git stash']],
  '{run: git checkout --}': [['git checkout -- a.ts', 'git checkout HEAD -- .'], ['git checkout main']],
  '{run: git branch -D}': [['git branch -D x'], ['git branch -d x']],
  '{run: git add .}': [
    ['git add .', 'git add -v ./'],
    ['git add ./a.ts', 'git add .gitignore'],
  ],
  '{run: prisma migrate reset}': [
    [
      'bun run prisma migrate reset',
      'doppler run -- prisma migrate reset',
      'op run --env-file=.env -- npx prisma migrate reset -f',
      'prisma --schema a migrate reset',
    ],
    ['prisma migrate dev --name reset', 'echo -- prisma migrate reset', 'git log -- prisma migrate reset'],
  ],
  '{run: --no-verify}': [
    ['git commit --no-verify -m x', 'git commit -nm x', 'sudo git push --no-verify'],
    [
      'git commit -m x',
      'git commit -m --no-verify',
      'git commit -m "no --no-verify"',
      'sudo grep -r --no-verify .',
      'git push -n',
    ],
  ],
  '{run: rm -rf}': [
    ['rm -fr x', 'rm -R --force x', 'xargs rm -r -f'],
    ['rm -r x', 'rm -f x', 'rm -- -rf'],
  ],
  '{run: make deploy}': [
    ['make build deploy', 'make -C web deploy'],
    ['make -n deploy', 'make -C deploy build'],
  ],
  '{run: kubectl delete -n prod}': [['kubectl --namespace=prod delete pod a'], ['kubectl -n dev delete pod prod']],
  '{run: pip install}': [
    ['pip3 install x', 'python3.12 -m pip install x'],
    ['uv pip install x', 'pip show install'],
  ],
  '{run: docker-compose}': [['docker-compose up'], ['docker compose up']],
  '{run: docker compose down -v}': [
    ['docker-compose down --volumes', 'docker compose -f a.yml down -v'],
    ['docker compose down'],
  ],
  '{run: ./scripts/deploy.sh}': [
    ['bash scripts/deploy.sh', 'cd scripts && ./deploy.sh'],
    ['cat scripts/deploy.sh', 'bash -n scripts/deploy.sh'],
  ],
  '{run: HUSKY=0}': [
    ['HUSKY=0 git commit', 'env HUSKY=0 git commit', 'export HUSKY=0'],
    ['HUSKY=1 git commit', 'echo HUSKY=0'],
  ],
  '{run: go test, unless: -run}': [
    ['go test ./...', 'go test -race', 'go test -run A && go test'],
    ['go test -run A', 'go test -run=A ./...'],
  ],
  '{run: git commit, unless: -s}': [
    ['git commit -m s', 'git commit -m -s'],
    ['git commit --signoff', 'git commit -sm x'],
  ],
  '{run: pytest, unless: uv run}': [
    ['pytest -q', 'python -m pytest', 'python -u -X dev -m pytest', 'coverage run -m pytest', 'xvfb-run -a pytest'],
    ['uv run pytest -q', 'uv run --with x python -m pytest', 'python run.py -m pytest'],
  ],
  '{run: npm, in: web/}': [
    ['cd web && npm i', 'cd web/src; npm i', 'npm --prefix web i', '(cd api && ls); cd web && sudo npm i'],
    ['npm i', 'cd api && npm i', 'cd website && npm i', '(cd web && ls) && npm i', 'echo x > web/a'],
  ],
  '{run: git push, branch: [main, release/*]}': [
    ['git push origin HEAD:main', 'git push origin +a:refs/heads/release/1', 'git switch main && git push', 'git push --all'],
    ['git push origin topic', 'git push origin main:topic', 'git checkout -b x && git push -u origin HEAD', 'git push --tags'],
  ],
  '{run: git commit, message: "/^(feat|fix): /"}': [
    [
      'git commit -m x',
      'git commit -am "Fix it" -m "fix: body"',
      `git commit -m "$(cat <<'EOF'\nWrong\nEOF\n)"`,
      'git commit -F - <<< no',
      'echo no > m && git commit -F m',
    ],
    [
      `git commit -m "$(cat <<'EOF'\nfix: it\n\nBody\nEOF\n)"`,
      'git commit --message="feat: a"',
      'git commit -m "$subject"',
      'git commit --amend --no-edit',
      'git commit -m "fixup! x"',
    ],
  ],
  '{run: git, name: kim/*}': [
    ['git checkout -b x', 'git switch --create x', 'git branch x', 'git branch -m kim/a x', 'git worktree add -b x ../x'],
    [
      'git -C web switch -c kim/x',
      'git checkout x',
      'git branch -D x',
      'git branch --contains x',
      'git branch',
      'git checkout -b "$name"',
    ],
  ],
  '{run: git commit, needs: [make lint, make test]}': [
    [
      'git commit',
      'make lint && git commit',
      'make lint test; git commit',
      'make lint test || true && git commit',
      'make lint test | tail && git commit',
      'make lint test & git commit',
      '! make lint test && git commit',
      'make -n lint test && git commit',
      'make lint test && echo x > a.go && git commit',
      'git commit && make lint test',
    ],
    [
      'make lint && make test && git add . && git commit',
      'make lint test > log && git commit',
      'set -e; make lint; make test; git commit',
      'set -o pipefail; make lint test | tee log && git commit',
      'make lint test || exit 1\ngit commit',
      'if make lint test; then git commit; fi',
      '(cd api && timeout 9 make lint test) && git commit',
      'bash -c "make lint && make test" && git commit',
      'make lint test && echo x > /tmp/message && git commit -F /tmp/message',
    ],
  ],
  '{write: gen/client.ts}': [
    [
      "sed -i 's/a/b/' gen/client.ts",
      "sed -i '' -e s/a/b/ gen/client.ts",
      'sed -Ei.bak s/a/b/ a.ts gen/client.ts',
      "perl -pi -e 's/a/b/' gen/client.ts",
      'cat > gen/client.ts <<EOF\nx\nEOF',
      'cd gen && echo x | sudo tee -a client.ts',
      'cp /tmp/client.ts gen/',
      'mv gen/client.ts old.ts',
      'git rm gen/client.ts',
      'rm -rf gen',
      'install -m 644 /tmp/new.ts gen/client.ts',
      'patch gen/client.ts < fix.diff',
      'patch -d gen -p2 <<EOF\n--- a/x/client.ts\n+++ b/x/client.ts\n@@ -1 +1 @@\n-a\n+b\nEOF',
      'git apply <<EOF\n--- a/gen/client.ts\n+++ /dev/null\n@@ -1 +0,0 @@\n-a\nEOF',
      'find gen -type f -delete',
      'find gen -name client.ts -delete',
      'rm gen/{server,client}.ts',
      '{ echo a; } >> "$PWD/gen/client.ts"',
    ],
    [
      'cat gen/client.ts',
      'sed -n 1p gen/client.ts',
      'git add gen/client.ts',
      'cp gen/client.ts /tmp/',
      'make gen',
      'diff a gen/client.ts > out',
      'rm -rf generic',
      'npm install x gen/client.ts',
      'install gen/client.ts /tmp/x',
      'patch --dry-run gen/client.ts fix.diff',
      'patch -o out.ts gen/client.ts fix.diff',
      'git apply --check <<EOF\n--- a/gen/client.ts\n+++ b/gen/client.ts\nEOF',
      'find gen -name client.ts',
      "find gen -name '*.orig' -delete",
      'find gen -empty -delete',
    ],
  ],
  '{write: "src/**", adds: console.log(, unless: "*.test.ts"}': [
    [
      'echo "console.log(1)" >> src/a.ts',
      '{ echo a; echo "console.log(1)"; } > src/a.ts',
      "sed -i 's/log(/console.log(/' src/a.ts",
      "printf '%s\\n' 'console.log(1)' | tee src/a.ts",
      'patch -p1 <<EOF\n--- a/b.ts\n+++ b/b.ts\n+x\n--- a/src/a.ts\n+++ b/src/a.ts\n+console.log(1)\nEOF',
    ],
    [
      'echo "console.log(1)" >> src/a.test.ts',
      "sed -i '/console.log(/d' src/a.ts",
      "sed -i 's/console\\.log(1/console.log(2/' src/a.ts",
      'grep "console.log(" src/a.ts > src/list',
      'git apply -R <<EOF\n--- a/src/a.ts\n+++ b/src/a.ts\n+console.log(1)\nEOF',
      'patch -p1 <<EOF\n--- a/src/a.ts\n+++ b/src/a.ts\n-console.log(1)\n--- a/b.ts\n+++ b/b.ts\n+console.log(1)\nEOF',
    ],
  ],
  '{write: src/, adds: process.env, unless: config.ts}': [
    ['echo "process.env.A // see config.ts" > src/a.ts'],
    ['echo process.env.A > src/config.ts'],
  ],
  '{read: .env*, unless: .env.example}': [
    ['cat .env', 'cd web; grep KEY .env.local', 'source .env', 'wc -l < .env'],
    ['cat .env.example', 'ls .env', 'grep .env .gitignore'],
  ],
  '{write: db/, unread: docs/db.md}': [['echo x > db/a.sql'], ['cat docs/db.md && echo x > db/a.sql', 'echo x > docs/db.md']],
  '{finish: true, changed: a.rb, with: [b.yml, c.yml]}': [
    ['echo x >> a.rb', 'echo x | tee a.rb b.yml'],
    ['echo x | tee a.rb b.yml c.yml', 'echo x > b.yml', 'ls'],
  ],
};

for (const [guard, [stop, pass]] of Object.entries(CASES)) {
  test(`${guard} stops what it names, and nothing else`, () => {
    const lesson = parseLesson(guardLesson(guard));
    assert.deepEqual(
      {
        problems: triggerProblems(lesson),
        gotThrough: stop.filter((line) => !tryExample(lesson, line)),
        stopped: pass.filter((line) => tryExample(lesson, line)),
      },
      { problems: [], gotThrough: [], stopped: [] },
    );
    assert.deepEqual(parseLesson(renderLesson(lesson)).guards, lesson.guards);
  });
}

test('every guard is one plain sentence', () => {
  const sentences = {
    '{run: git commit, changed: "**/*.go", needs: [make lint, make test]}':
      'deny `git commit` when `**/*.go` has changed, until `make lint` and `make test` have passed',
    '{write: src/**, adds: console.log(, unless: "*.test.ts"}': 'deny adding `console.log(` to `src/**` except for `*.test.ts`',
    '{run: git push, branch: main, in: web/, action: ask}': 'ask before `git push` on `main` in `web/`',
    '{finish: true, changed: a.rb, with: b.yml}': 'send a turn back when `a.rb` has changed, until `b.yml` has changed too',
    '{read: .env, action: warn}': 'warn on reading `.env`',
    '{run: git, name: kim/*}': 'deny a new branch that is not named like `kim/*`',
    '{tool: mcp__db, adds: "/(?P<a_dropped_table>)drop +table/i"}': 'deny the tool `mcp__db` whose text has a dropped table',
  };
  for (const [guard, sentence] of Object.entries(sentences))
    assert.equal(describeTriggers(parseLesson(guardLesson(guard))), sentence);
});

test('guards are read as people type them', () => {
  const meant = [
    { write: ['*.ts', '!a.d.ts'], adds: ['@ts-ignore', '# noqa'], action: 'deny' },
    { run: ['git commit'], message: ['/^(feat|fix)\\b, /'], action: 'ask' },
  ];
  const forms = [
    'guards:\n  - write: [*.ts, !a.d.ts]   # sources\n    adds:\n      - @ts-ignore\n      - "# noqa"\n    action: Deny\n  - run: git commit\n    message: /^(feat|fix)\\b, /\n    action: ask',
    'guards:\n- {write: *.ts, !a.d.ts, adds: [@ts-ignore, \'# noqa\'], action: deny}\n\n# Messages\n- {Run: git commit,\n   message: "/^(feat|fix)\\b, /", action: ask}',
    'action: deny\nGuards:\n\t-\n\t\twrite:\n\t\t- “*.ts”\n\t\t- `!a.d.ts`\n\t\tadds: @ts-ignore\n\t\tadds: # noqa\n\t- {"run":"git commit","message":"/^(feat|fix)\\\\b, /","action":"ask"}',
  ];
  for (const form of forms) assert.deepEqual(parseLesson(`---\n${form}\n---\nText`).guards, meant, form);
});

test('an entry that cannot be read never fires in part, says why, and survives a rewrite', () => {
  const problems = {
    '{run: git commit, neds: make test}': /"neds" is not a key/,
    '{run: git commit, needs: }': /"needs" takes a text/,
    '{run: git commit, write: a}': /both "run" and "write"/,
    '{run: git commit, new: true}': /"new" does not go with "run"/,
    '{needs: git commit}': /needs one of run, write/,
    '{run: git commit, action: block}': /one of warn, ask, deny/,
    '{run: git commit, message: "/(?<=a)b/"}': /never matches/,
    'git commit': /is not a map/,
  };
  for (const [guard, problem] of Object.entries(problems)) {
    const lesson = parseLesson(renderLesson(parseLesson(guardLesson([guard, '{run: npm}']))));
    assert.match(triggerProblems(lesson).join(), problem);
    assert.deepEqual([tryExample(lesson, 'git commit -m x'), tryExample(lesson, 'npm i')?.action], [undefined, 'deny'], guard);
  }
});

test('a lesson is format 2 only while it has guards, and gives an earlier release no action or trigger', () => {
  const lesson = parseLesson(guardLesson('{run: npm}'));
  assert.equal(
    renderLesson(lesson),
    '---\nformat: 2\nkind: rule\nstatus: active\nguards:\n  - {run: npm, action: deny}\n---\nKeep to the rule.\n',
  );
  assert.match(renderLesson({ ...lesson, guards: [] }), /^---\nformat: 1\n/);
  assert.match(
    renderLesson(parseLesson('---\nexamples: {stop: [1]}\n---\nText')),
    /^---\nformat: 1\n.*\nexamples: \{stop: \[1\]\}\n/s,
  );
});
