// What plain words stand for. A key is phrases, parted by commas.

const JS = '*.{js,jsx,ts,tsx,mjs,cjs,vue,svelte}';
export const TESTS = ['*.test.*', '*.spec.*', '*_test.*', '*_spec.*', 'test_*', 'test/', 'tests/', 'spec/', '__tests__/'];
export const DOCS = ['*.{md,mdx,rst,txt,adoc}'];
export const NOT_DOCS = ['**', '!*.{md,mdx,rst,txt,adoc}'];

/** The end of a turn, where an act is expected. */
export const FINISH = 'finish';

/** Acts that a rule names without their command. */
export const ACTS: Record<string, string[]> = {
  'commit, commits, committing, committed, git commit, make a commit, making a commit, create a commit, creating a commit, create commits, make commits, check in code, checking in':
    ['git commit'],
  'push, pushes, pushing, pushed, git push, push changes, push code, push commits': ['git push'],
  'force push, force pushes, force pushing, force-push, force-pushes, force-pushing, forced push, forced pushes, force pushed, force-pushed':
    ['git push --force', 'git push --force-with-lease'],
  'amend, amending, amended, amend commits, amend a commit, amending commits, amend existing commits': ['git commit --amend'],
  'rebase, rebasing, rebases': ['git rebase'],
  'interactive rebase, interactive rebases': ['git rebase -i'],
  'stash, stashing, stash changes, stash my changes': ['git stash'],
  'cherry-pick, cherry-picking, cherry pick': ['git cherry-pick'],
  'hard reset, hard resets, hard-reset': ['git reset --hard'],
  'skip hooks, skip the hooks, skip git hooks, skipping hooks, bypass hooks, bypass the hooks, bypass git hooks, bypassing hooks, skip pre-commit hooks, skip the pre-commit hook, skip the pre-commit hooks, bypass pre-commit hooks, bypass the pre-commit hook, bypass the pre-commit hooks':
    ['--no-verify'],
  'pr, prs, pull request, pull requests, open a pr, open prs, open the pr, opening a pr, opening prs, opening the pr, open a pull request, open pull requests, opening a pull request, opening pull requests, create a pr, create prs, creating a pr, create a pull request, create pull requests, creating a pull request, raise a pr, raising a pr, submit a pr, submitting a pr, submitting a pull request, send a pr, sending a pr, asking for review, requesting review':
    ['gh pr create'],
  'merge a pr, merge prs, merge the pr, merge your own pr, merge your own prs, merging a pr, merging prs, merge a pull request, merge pull requests, merging pull requests':
    ['gh pr merge'],
  'approve a pr, approve prs, approve pull requests': ['gh pr review --approve'],
  'install global packages, install packages globally, install anything globally, global installs, global npm installs': [
    'npm install -g',
    'pnpm add -g',
    'yarn global add',
  ],
  'finish, finishing, finished, done, wrap up, wrapping up, hand back, handing back, hand off, handing off, hand over, handing over, hand it back, handing it back, end your turn, ending your turn, end the turn, ending the turn, end of every task, end of each task, end of a task, end of every turn, end of each turn, stopping, report back, reporting back, declare victory, declaring victory, claim success, claiming success, report success, reporting success, completing, task complete, work complete, task is complete, work is complete':
    [FINISH],
};

/** Kinds of file. */
export const FILES: Record<string, string[]> = {
  'go file, go files, go code, go source': ['*.go'],
  'python file, python files, python code': ['*.py'],
  'typescript, ts file, ts files, typescript code': ['*.{ts,tsx,mts,cts}'],
  'javascript, js file, js files, javascript code': ['*.{js,jsx,mjs,cjs}'],
  'rust, rust code': ['*.rs'],
  'ruby file, ruby files, ruby code': ['*.rb'],
  'java file, java files, java code': ['*.java'],
  'kotlin, kotlin code': ['*.{kt,kts}'],
  'swift file, swift files, swift code': ['*.swift'],
  'php file, php files, php code': ['*.php'],
  'elixir, elixir code': ['*.{ex,exs}'],
  'components, component, jsx, react components': ['*.{jsx,tsx,vue,svelte}'],
  'stylesheet, stylesheets, css, scss, styles': ['*.{css,scss,sass,less}'],
  'sql file, sql files': ['*.sql'],
  'shell script, shell scripts, bash script, bash scripts': ['*.{sh,bash}'],
  'terraform file, terraform files, terraform code': ['*.tf'],
  'proto file, proto files, protobuf, protobufs, protos': ['*.proto'],
  'dockerfiles, dockerfile': ['Dockerfile*'],
  'markdown, markdown file, markdown files': ['*.{md,mdx}'],
  'docs, documentation, prose': DOCS,
  'test, tests, spec, specs, test file, test files, test code': TESTS,
  'lockfile, lockfiles, lock file, lock files': ['*.lock', 'package-lock.json', 'pnpm-lock.yaml', 'bun.lockb', 'go.sum'],
  'code, source, source code, new code, committed code, queries, query, sql': NOT_DOCS,
  'production code, non-test code, library code, application code, app code, prod code': [
    ...NOT_DOCS,
    ...TESTS.map((glob) => `!${glob}`),
  ],
};

const EMOJI = '/(?P<an_emoji>)[\\x{1F300}-\\x{1FAFF}\\x{2600}-\\x{27BF}]/';

/** Text that a rule describes, or names by a word that also occurs harmlessly: the pattern, and the files it is about. */
export const TEXTS: Record<string, [pattern: string, ...files: string[]]> = {
  'em dash, em dashes, em-dash, em-dashes, emdashes': ['—'],
  'emoji, emojis': [EMOJI],
  'default export, default exports': ['/\\bexport default\\b/', JS],
  'wildcard import, wildcard imports, star imports': [
    '/(?P<a_wildcard_import>)\\bimport \\*|::\\*;|\\bimport [\\w.]+\\.\\*/',
    '*.{py,rs,java,kt}',
  ],
  'inline style, inline styles': ['/(?P<an_inline_style>)\\bstyle=["{]/', '*.{jsx,tsx,vue,svelte,html}'],
  'bare except, bare excepts': ['/(?P<a_bare_except>)\\bexcept\\s*:/', '*.py'],
  'print statement, print statements, print calls': ['/(?P<a_call_of_print>)(?:^|[^.\\w])print\\(/', '*.py'],
  'console logs, console logging': ['/\\bconsole\\.log\\b/', JS],
  'todo comment, todo comments, todos': ['/\\bTODO\\b/'],
  'mention claude, mentions of claude': ['/claude/i'],
  'co-author, co-authors, co-authored-by, coauthor': ['/co-authored-by/i'],
};

/** The same for words in backticks. */
export const CODE_WORDS: Record<string, [pattern: string, ...files: string[]]> = {
  any: ['/(?P<the_type_any>)(?:[:<|]|\\bas)\\s*any\\b/', '*.{ts,tsx,mts,cts}'],
  var: ['/(?P<a_var>)\\bvar\\s+[\\w${[]/', JS],
  enum: ['/(?P<an_enum>)\\benum\\s+\\w+\\s*\\{/'],
  debugger: ['/(?P<a_debugger_statement>)\\bdebugger\\s*(?:;|$|\\s*\\}|[^\\S ])/', JS],
  unsafe: ['/(?P<unsafe_code>)\\bunsafe\\s*(?:\\{|fn\\b|impl\\b)/'],
  goto: ['/(?P<a_goto>)\\bgoto\\s+\\w+/'],
  print: ['/(?P<a_call_of_print>)(?:^|[^.\\w])print\\(/'],
  '==': ['/(?P<loose_equality>)[^=!<>]==[^=]/', JS],
};

/** What a commit's message is to be like. */
export const FORMS: Record<string, string> = {
  'conventional commits, conventional commit, conventional-commit, conventional-commits':
    '/(?P<a_conventional_commit>)^(?:(?:feat|fix|docs|style|refactor|perf|test|build|ci|chore|revert)(?:\\(.+\\))?!?: |Merge |Revert )/',
};

/** An option that an act is to have. */
export const OPTIONS: Record<string, [command: string, option: string]> = {
  'sign-off, signoff, sign off, signed off, signed-off': ['git commit', '--signoff'],
  'as draft, as drafts, as a draft, in draft mode, draft pr, draft prs': ['gh pr create', '--draft'],
};

export const BRANCHES = /^(?:main|master|develop|trunk|release\/\S*)$/;

/** Programs that are named without backticks, beside those of shell/programs.ts. */
export const TOOLS =
  `sudo npx bunx pnpx uvx python python3 node deno pip3 pipenv pdm jest vitest mocha eslint prettier biome tsc ruff flake8 pylint mypy
  pyright isort tox nox rspec rubocop gofmt goimports golangci-lint rustfmt clippy prisma alembic buf protoc maven dotnet flutter gcloud az vercel
  netlify flyctl heroku pulumi ansible-playbook psql mysql redis-cli shellcheck pre-commit webpack vite playwright cypress phpunit swiftlint
  killall pkill ssh scp rsync apt-get vim nano cmake ctest bazel mix black bash zsh`.split(/\s+/);

/** These are everyday words too, and count as programs only after "run", or before a subcommand. */
export const ALSO_WORDS = 'make go just task find kill bundle black mix mise node rake bash'.split(' ');

/** Like `grep` and its kin, these serve many ends, so a better tool for one of them does not replace them. */
export const MANY_USES = 'find curl python python3 node git'.split(' ');

/** These run until they are stopped, and so never pass. */
export const ENDLESS = [
  /^(?:npm|pnpm|yarn|bun|make|just|next|vite|mkdocs)(?: run)? (?:dev|start|serve)(?: |$)/,
  /[ :-]watch(?: |$)/,
  /\b(?:runserver|rails s(?:erver)?)\b/,
  /\bcompose up(?!.* (?:-d|--detach|--wait))/,
];

/** These set something up. That is done once, and not again after every change. */
export const SETS_UP = /(?:^| )(?:install|source|activate|use|up|login|init|setup|bootstrap)(?: |$)|^npm ci\b/;

export const SUBCOMMANDS =
  `push pull reset rebase commit add stash clean checkout merge restore install uninstall publish test apply destroy delete
  update upgrade down up deploy prune build run lint fmt format check vet mod tidy compose system migrate db dev generate typecheck ci get
  exec pr create plan clippy audit fix sync`.split(/\s+/);

/** "Only pnpm" rules out the others' ways of changing the dependencies. */
export const INSTALLERS: Record<string, string[]>[] = [
  {
    npm: ['npm install', 'npm ci'],
    pnpm: ['pnpm install', 'pnpm add'],
    yarn: ['yarn install', 'yarn add'],
    bun: ['bun install', 'bun add'],
  },
  { pip: ['pip install'], uv: ['uv add'], poetry: ['poetry add', 'poetry install'] },
];
