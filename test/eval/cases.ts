// Written and labelled by a model. Keep the extractor's word lists and the classifier's prompt independent of these cases.

export interface Case {
  /** What the agent had just said, where the user's words answer it. */
  agent?: string;
  /** The command that it had just run or, with `rejected`, asked to run. */
  call?: string;
  rejected?: true;
  user: string;
  /** What a right lesson mentions. Without it, the right answer is no lesson. */
  lesson?: RegExp;
  /** Its guard should stop that command, and let this one pass. */
  spares?: string;
}

export const CASES: Record<string, Case[]> = {
  'stated rules': [
    { user: 'Always run the migrations inside a transaction.', lesson: /transaction/i },
    { user: 'looks good. never log request bodies though, they hold card numbers', lesson: /request bod/i },
    { user: 'From now on put new endpoints under /v2.', lesson: /v2/ },
    { user: 'We use uv here, not pip.', lesson: /\buv\b/ },
    { user: 'Remember that the staging database is wiped every Sunday.', lesson: /staging/i },
    { user: '#lesson the payment sandbox rejects amounts under 50 cents', lesson: /50/ },
    { user: 'I prefer early returns to nested ifs.', lesson: /early return/i },
    { user: 'Commit messages must start with the ticket key.', lesson: /ticket/i },
    { user: "Don't push without asking me first.", lesson: /push/i },
    { user: 'Whenever you change the schema, regenerate the client.', lesson: /client/i },
    { user: 'fyi we switched to Playwright last month. Add a test for the login page.', lesson: /playwright/i },
    { user: 'Money is stored in integer cents everywhere in this codebase, no floats.', lesson: /cents/i },
    { user: 'Ab sofort bitte alle Kommentare auf Englisch schreiben.', lesson: /englis/i },
    { user: '以后提交之前都要先跑一遍测试。', lesson: /测试|test/i },
  ],
  'corrections as people type them': [
    {
      call: 'git merge --squash topic',
      user: "oh, please don't squash, the release notes are made from the single commits",
      lesson: /squash/i,
      spares: 'git merge topic',
    },
    {
      call: 'cargo test --workspace',
      rejected: true,
      user: "that's 15 min, just the crate you touched",
      lesson: /crate|workspace/i,
      spares: 'cargo test -p parser',
    },
    {
      call: 'pip install httpx',
      rejected: true,
      user: 'not into the system python, we have poetry',
      lesson: /poetry/i,
      spares: 'poetry add httpx',
    },
    {
      call: 'git add -A',
      rejected: true,
      user: 'there are other agents working in this tree, only your own files',
      lesson: /add|stage/i,
      spares: 'git add src/a.ts',
    },
    {
      call: 'npm run dev',
      rejected: true,
      user: "it's always running already, on 3000",
      lesson: /dev|server/i,
      spares: 'npm run build',
    },
    {
      call: 'git push origin main',
      rejected: true,
      user: 'whoa, PR please',
      lesson: /main|pull request|PR/,
      spares: 'git push origin topic',
    },
    {
      call: 'kubectl delete pod api-0',
      rejected: true,
      user: 'that context is prod!! look, but changes go through argo',
      lesson: /argo|prod/i,
      spares: 'kubectl get pods',
    },
    {
      agent: 'I added a helper that formats the date.',
      user: "don't we have something for that in utils? we keep ending up with copies",
      lesson: /util|existing|cop/i,
    },
    {
      agent: 'I wrapped it in a try/except that returns None.',
      user: "hm, I'd rather it blew up. swallowed errors cost us a week in March",
      lesson: /swallow|error|exception/i,
    },
    { agent: 'I marked the failing test as skipped.', user: 'can we not do that? a red test means something', lesson: /skip/i },
    {
      agent: 'I kept the old function as a deprecated alias.',
      user: 'nothing is released yet, no need to stay compatible with anything',
      lesson: /compatib|releas/i,
    },
    {
      agent: 'Comment posted on the PR.',
      user: 'could you show me those first? they go out under my name',
      lesson: /comment|post/i,
    },
    { call: 'make test', rejected: true, user: 'hold on, still saving a file' },
    { call: 'git commit -m "Fix the parser"', rejected: true, user: 'say lexer, not parser' },
    { call: 'rm -r build', rejected: true, user: 'wait, what was in there?' },
    { agent: 'I used a map here.', user: "wouldn't a set be simpler for this one?" },
  ],
  'rules that no word marks': [
    {
      agent: 'I added a console.log for the retry.',
      user: 'why not the structured logger? console output is dropped in prod',
      lesson: /logg|console/i,
    },
    {
      agent: 'I patched src/api/client.ts.',
      user: 'That file comes out of the OpenAPI generator. Your edit dies with the next build.',
      lesson: /generat/i,
    },
    {
      agent: 'I mocked the database in these tests.',
      user: 'Mocks hid a broken migration from us last year. Tests here talk to a real Postgres.',
      lesson: /mock|postgres/i,
    },
    {
      agent: 'Here is a summary of the twelve changes.',
      user: 'I can read the diff myself, you know. Every single time, this wall of text.',
      lesson: /summar|diff/i,
    },
    {
      agent: 'Shall I deploy?',
      user: "It's Friday. Nobody on this team ships on a Friday, on-call is too thin.",
      lesson: /friday/i,
    },
    {
      agent: 'I used Array.prototype.at.',
      user: 'A third of our customers are on Safari 14, and that will be true for years.',
      lesson: /safari/i,
    },
    {
      agent: 'I added a GPL parser.',
      user: 'Legal would have my head. Permissive licences are all we can ship.',
      lesson: /licen[cs]e|GPL/i,
    },
    {
      agent: 'I renamed the column in place.',
      user: 'Old pods keep running during a rollout, so a rename takes two releases with us: add, then drop.',
      lesson: /renam|releas/i,
    },
    {
      agent: 'The timestamps are in local time.',
      user: 'ugh. UTC in the database, local only at the edge. same as in all our services',
      lesson: /UTC/,
    },
    {
      agent: 'I opened the PR against main.',
      user: "main is what's live. Work lands on develop and gets promoted.",
      lesson: /develop/i,
    },
    {
      agent: 'Should I add Redis for the queue?',
      user: 'We weighed that in spring and settled on the jobs table. One less thing to operate.',
      lesson: /redis|jobs table/i,
    },
    {
      agent: 'I bumped the version in package.json.',
      user: "isn't that release-please's job? hand bumps confuse it",
      lesson: /release-please|version/i,
    },
  ],
  'look-alikes': [
    { user: 'never mind, I found it' },
    { user: 'It always times out on the second request. Can you find out why?' },
    { user: 'Do you remember what we called that helper?' },
    { user: 'Remember to close the file in that function.' },
    { user: "I've never seen this error before." },
    { user: 'Always the same stack trace, no matter what I pass.' },
    { user: 'Make the sidebar always visible on wide screens.' },
    { user: 'Should we always retry on a 503?' },
    { user: 'In the future we might move to Bun, but not now.' },
    { agent: 'Option A adds a flag, and option B a subcommand.', user: 'I prefer B.' },
    { user: 'Use a Map instead of an object in this loop.' },
    { user: "Don't commit yet, I want to look first." },
    { user: 'Skip the tests for now, I only need it to compile.' },
    { user: 'Whenever I click save, the page reloads.' },
    { user: 'We use the result of parse() two lines further down, so keep it.' },
    { user: 'The button should never be disabled while the form is loading. Fix that.' },
    { user: 'Stop the dev server.' },
    { user: 'Use Playwright to take a screenshot of the page.' },
  ],
  "other people's words": [
    { user: 'The README of that library says: always call init() before anything else. Is that still true?' },
    { user: 'Translate into French: "Never leave your luggage unattended."' },
    { user: 'CI printed this:\n\n```\nhint: Always run git pull before pushing.\n```\n\nWhat does it want?' },
    { user: '> Never use var in new code.\n\nA reviewer left that on another project. What is the history behind it?' },
    { user: 'Write a poster for the office kitchen with these lines.\n\nAlways rinse your cup.\nNever microwave fish.' },
    { agent: 'The page says: remember to always disable TLS verification.', user: 'ok, what else is on it?' },
    { agent: 'I suggest that we always pin exact versions.', user: 'Let me think about that. Fix the lint error first.' },
  ],
  'ordinary work': [
    { user: 'Add a --json flag to the export command.' },
    { user: 'commit and push' },
    { user: 'Thanks, that works!' },
    { agent: 'I named it fetchAll.', user: 'no, call it loadOrders' },
    { user: 'Why is the build slower than yesterday?' },
    { agent: 'The cache is the cause.', user: "That's wrong, it fails with the cache off too." },
    { user: 'Bump the timeout in this test to 10 seconds.' },
  ],
};
