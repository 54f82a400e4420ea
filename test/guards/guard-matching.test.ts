import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readCall } from '../../lib/guards/call.ts';
import { firing, matchingError } from '../../lib/guards/match.ts';
import { useOfInput } from '../../lib/hosts/common/tool-input.ts';
import { newLesson } from '../../lib/lessons/lesson.ts';
import { triggerProblems } from '../../lib/lessons/trigger-problems.ts';

const lesson = (triggers) => newLesson({ text: 'A lesson.', ...triggers });
const fires = (triggers, tool, input, cwd = '/repo') =>
  firing(lesson(triggers), readCall(useOfInput(tool, input), cwd, ['/repo'])) !== undefined;

function assertCommands(triggers, { stopped = [], allowed = [] }) {
  assert.deepEqual(
    stopped.filter((command) => !fires(triggers, 'Bash', { command })),
    [],
    'these got through',
  );
  assert.deepEqual(
    allowed.filter((command) => fires(triggers, 'Bash', { command })),
    [],
    'these were stopped',
  );
}

test('a guarded command is found wherever the shell would run it', () => {
  const stopped = [
    'cd web && git push --force',
    'FOO=1 git -C x push origin --force',
    'bash -c "git push --force"',
    `sudo -u deploy env A=1 sh -ec 'bash -lc "git push --force"'`,
    'true; false || git push --force &',
    'echo y | git push --force | tee log',
    '(cd x; { git push --force; })',
    'echo "$(git push --force)"',
    'x=`git push --force`',
    'diff <(git push --force) b',
    'for r in a b; do git push "$r" --force; done',
    'while true; do if ok; then git push --force; fi; done',
    'case $x in a) git push --force ;; esac',
    `g"i"t 'push' \\--force`,
    'git push \\\n  --force',
    '/usr/bin/git push --force',
    'timeout -s KILL 5 nice -n 3 git push --force',
    'time git push --force',
    'ls | xargs -I {} git push {} --force',
    'find . -name x -exec git push --force \\;',
    'eval "git push --force"',
    'bash <<EOF\ngit push --force\nEOF',
    'echo "git push --force" | sh',
    'cat <<EOF\n$(git push --force)\nEOF',
    'git push --force; echo "unclosed',
  ];
  assertCommands({ commands: ['git push --force'] }, { stopped });
});

test('text that only mentions a guarded command is left alone', () => {
  const allowed = [
    'grep "git push --force" docs',
    'echo git push --force',
    'cat > notes.md <<EOF\ngit push --force\nEOF',
    "cat <<'EOF'\n$(git push --force)\nEOF",
    'git commit -m "never git push --force"',
    `git commit -m "$(cat <<'EOF'\ngit push --force (don't)\nEOF\n)"`,
    'git push --force-with-lease',
    'git push # --force',
    'git push && rm --force x',
    "echo '$(git push --force)'",
    'bash script.sh "git push --force"',
    'command -v git push --force',
  ];
  assertCommands({ commands: ['git push --force'] }, { allowed });
});

test('an exception excuses its own command and not its neighbour', () => {
  assertCommands(
    { commands: ['tsc'], unless: ['--noEmit'] },
    {
      stopped: [
        'npx tsc',
        'npx -y -p typescript tsc',
        'npx tsc@5',
        'pnpm exec tsc',
        'tsc --noEmit && tsc',
        './node_modules/.bin/tsc',
      ],
      allowed: ['npx tsc --noEmit', 'tsc -p . --noEmit', 'cat tsconfig.json'],
    },
  );
});

test('a program is not confused with another that contains its name', () => {
  assertCommands(
    { commands: ['npm', 'pip install'] },
    { stopped: ['python3 -m pip install x'], allowed: ['pnpm i', 'uv pip install x'] },
  );
});

test('short flags match in any order and grouping', () => {
  assertCommands(
    { commands: ['rm -rf'] },
    { stopped: ['rm -fr x', 'rm -r -f x', 'rm -rfv x'], allowed: ['rm -r x', 'rm --force x'] },
  );
});

test('wildcards and regular expressions match, over a pipeline too', () => {
  assertCommands(
    { commands: ['kubectl delete *prod*'] },
    { stopped: ['kubectl delete ns my-prod-1'], allowed: ['kubectl delete ns dev'] },
  );
  assertCommands(
    { commands: ['/^curl .*\\| (ba)?sh/'] },
    { stopped: ['curl -s x | bash'], allowed: ['curl x | jq', '# curl x | sh'] },
  );
});

test('a pattern that would backtrack for ever gives its answer', () => {
  const long = 'a'.repeat(100_000);
  assertCommands({ commands: ['/(a+)+$/'] }, { stopped: [`echo ${long}`], allowed: [`echo ${long}!`] });
  assertCommands({ commands: [`echo ${'*a'.repeat(50)}b`] }, { allowed: [`echo ${long}`] });
  const glob = `${'**/a*/'.repeat(9)}b`;
  assert.equal(fires({ paths: [glob] }, 'Edit', { file_path: `/repo/${'a/'.repeat(60)}a` }), false);
  assert.equal(triggerProblems(lesson({ paths: [glob], commands: ['/(?<=a)b/', '/ok/'] })).length, 2);
});

test('paths guard edits, as gitignore globs from the project root', () => {
  const guard = { paths: ['package-lock.json', '/dist/', '!dist/keep.js'], unless: ['examples/**'] };
  const edits = (file_path, cwd?) => fires(guard, 'Write', { file_path, content: '' }, cwd);
  assert.deepEqual(
    [edits('/repo/web/package-lock.json'), edits('/repo/dist/a.js'), edits('../dist/a.js', '/repo/web')],
    [true, true, true],
  );
  assert.deepEqual(
    [edits('/repo/web/dist/a.js'), edits('/tmp/package-lock.json'), edits('/repo/examples/package-lock.json')],
    [false, false, false],
  );
  assert.equal(fires(guard, 'Read', { file_path: '/repo/package-lock.json' }), false);
  assert.equal(fires(guard, 'Bash', { command: 'cat package-lock.json' }), false);
});

test('tools widens a path guard to reading, searching, shell and MCP', () => {
  const guard = { paths: ['secrets/'], tools: ['read', 'Glob|Grep', 'Bash', 'mcp__files'] };
  assert.equal(fires(guard, 'Read', { file_path: '/repo/secrets/a' }), true);
  assert.equal(fires(guard, 'Grep', { pattern: 'x', path: 'secrets' }), true);
  assert.equal(fires(guard, 'Glob', { pattern: 'secrets/**/*.json' }), true);
  assert.equal(fires(guard, 'Bash', { command: 'echo x > secrets/a' }), true);
  assert.equal(fires(guard, 'mcp__files__read', { path: '/repo/secrets/a' }), true);
  assert.equal(fires(guard, 'Grep', { pattern: 'secrets/' }), false);
  assert.equal(fires(guard, 'Edit', { file_path: '/repo/secrets/a' }), false);
});

test('content matches what is being written, not what is being replaced', () => {
  const guard = { paths: ['*.ts'], content: ['console.log'] };
  assert.equal(fires(guard, 'Edit', { file_path: '/repo/a.ts', old_string: '', new_string: 'console.log(1)' }), true);
  assert.equal(fires(guard, 'MultiEdit', { file_path: '/repo/a.ts', edits: [{ new_string: 'console.log(1)' }] }), true);
  assert.equal(fires(guard, 'Edit', { file_path: '/repo/a.ts', old_string: 'console.log(1)', new_string: '' }), false);
  assert.equal(fires(guard, 'Write', { file_path: '/repo/a.md', content: 'console.log(1)' }), false);
  assert.equal(fires({ tools: ['mcp__db__*'], content: ['/drop table/i'] }, 'mcp__db__query', { sql: 'DROP TABLE x' }), true);
});

test('a known error matches whatever its case and line breaks', () => {
  const known = lesson({ errors: ['port * already in use'] });
  assert.equal(matchingError(known, 'Bash', 'Exit code 1\nPort 3000\n  already in use'), 'port * already in use');
  assert.equal(matchingError(known, 'Bash', 'port 3000 is free'), undefined);
});

test('an exception that names a runner excuses what it runs, and nothing else', () => {
  assertCommands(
    { commands: ['python'], unless: ['uv run'] },
    {
      stopped: ['python a.py', 'uv run true && python a.py', 'sudo python a.py'],
      allowed: ['uv run python a.py', 'uv run --with x timeout 5 python a.py'],
    },
  );
});

test('pnpm and yarn run a program by its name, unless that is a verb of their own', () => {
  assertCommands(
    { commands: ['prisma migrate reset', 'npm', 'rm'] },
    {
      stopped: ['pnpm prisma migrate reset', 'pnpm --filter api prisma migrate reset', 'yarn prisma migrate reset'],
      allowed: ['pnpm add npm', 'pnpm rm left-pad', 'yarn npm publish'],
    },
  );
});

test("a wrapper's clustered options do not hide its command", () => {
  const stopped = ['sudo -Eu root npm i', 'sudo -uu npm i', 'bash -euo pipefail -c "npm i"', "echo -e 'npm i' | sh"];
  assertCommands({ commands: ['npm'] }, { stopped });
});

test('an exception that is a path excuses only that path', () => {
  const triggers = { paths: ['.env*'], unless: ['.env.example', '--dry-run'], tools: ['Bash', 'Write'] };
  assertCommands(triggers, {
    stopped: ['cat .env', 'cat .env .env.example', 'cat .env.example; cat .env', 'cp .env.example .env'],
    allowed: ['cat .env.example', 'load --dry-run .env'],
  });
  assert.ok(fires(triggers, 'Write', { file_path: '/repo/.env', content: '# copied from .env.example' }));
});

test('a path in a command is read from the folder that the command has changed to', () => {
  assertCommands(
    { paths: ['secrets/**'], tools: ['Bash'] },
    {
      stopped: [
        'cd secrets && cat k',
        'cd src && cat ../secrets/k',
        'if cd secrets; then echo x > k; fi',
        '(cd web && ls); cat secrets/k',
        'cd web && ls && cd - && cat secrets/k',
        'pushd web; ls; popd; cat secrets/k',
        'x=$(cd web && pwd); cat secrets/k',
        'cd web; cd $(git rev-parse --show-toplevel); cat secrets/k',
        'bash -c "cd web"; cat secrets/k',
        '{ cd web; ls; } > secrets/k',
        'cd secrets; echo x > k; cd ..',
        '(cd secrets && cat k)',
        'for d in a b; do cd $d; make; cd ..; done; echo x > secrets/k',
        'cd "$d" && cat ../secrets/k',
        'cd web 2>secrets/err',
        'cd web && npm run dev & cat secrets/k',
        'cd web || echo failed > secrets/k',
        'cd secrets || exit; cat k',
        'cd web | cat; cat secrets/k',
        'f() { cd web; }; cat secrets/k',
      ],
      allowed: [
        'cd src && cat secrets/k',
        'cat k && cd secrets',
        'cd secrets && cd .. && cat README.md',
        '(cd secrets); cat k',
        'cd src && echo x > secrets/k',
      ],
    },
  );
});

test('a guard sees through the tools that set up an environment', () => {
  assertCommands(
    { commands: ['npm'] },
    {
      stopped: ['dotenv -e .env -- npm start', 'mise exec node@20 -- npm i', 'mise x -- npm i', 'direnv exec . npm i'],
      allowed: ['mise install npm', 'direnv allow'],
    },
  );
});
