// What the tour of the commands puts into its repository.
import { chmodSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';

export const NO_MODEL = { CLAWLIKE_PROVIDER: 'none' };

export const QUOTE = 'no, run the smoke test first';

/** One answer that fits every question which is put to a model. */
export const ANSWER = {
  ready: true,
  lessons: [],
  checks: [],
  summary: 'Deployed the webhook sender.',
  threads: [{ kind: 'todo', text: 'Cap the delay.' }],
  preferences: [{ text: 'Run the smoke test before a deploy.', personal: false, quote: QUOTE, keywords: ['smoke'] }],
  facts: [{ text: 'The smoke suite needs no network.', quote: 'It passes offline.' }],
  outcome: 'partial',
  adherence: 'full',
  frustration: 'mild',
  quote: QUOTE,
  helped: ['It named the script.'],
  failures: ['The smoke test was skipped.'],
  missing: ['Which port to use.'],
  strengths: ['It is short.'],
  weaknesses: ['It has no test step.'],
  suggestions: [{ change: 'Add a test step.', why: 'It was skipped.', impact: 'high', sessions: [1] }],
  gaps: [{ situation: 'The port is taken.', add: 'Free the port.', sessions: [1] }],
  edits: [
    { find: '', replace: 'Run the smoke test.', why: 'It was skipped.' },
    { find: 'not in the skill', replace: 'Other words.', why: 'It is unclear.' },
  ],
};

/** A lesson with every field, also those that its status has no use for, and one problem. */
export const fullLesson = (text, status, supersedes) => `---
kind: no-such-kind
status: ${status}
target: AGENTS.md
keywords: [webhook]
commands: [npm install]
unless: [--dry-run]
paths: [src/retry.ts]
tools: [Bash, Edit]
content: [left-pad]
errors: [EADDRINUSE]
action: deny
cites: [gone.txt]
supersedes: [${supersedes}]
reason: stated as a rule
source: {session: deployed, message: m1, by: user, author: Dev, quote: "${QUOTE}", ticket: OPS-12}
created: ${new Date().toISOString()}
reviewed: ${new Date().toISOString()}
forgotten: ${new Date().toISOString()}
was: team
---
${text}
`;

/** A session with no front matter and no times. */
export const BARE_SESSION = 'Notes on a webhook.\n\n## Summary\nA bare webhook.\n\n## User\n/vanished\n\n## Assistant\nDone.\n';

export function commitAll(box) {
  box.git(['add', '-A']);
  box.git(['commit', '-qm', 'Edit by hand']);
}

export function deploySession(box, session, daysAgo, prompt = 'we use pnpm here, never npm') {
  return box
    .transcript({ session, time: Date.now() - daysAgo * 86_400_000 })
    .user('/deploy the webhook sender')
    .tool('Bash', { command: 'npm install left-pad' }, { error: 'EADDRINUSE' })
    .tool('Bash', { command: 'npm install left-pad zod' })
    .tool('Edit', { file_path: join(box.repo, 'src/retry.ts') })
    .tool('Bash', { command: 'git commit -m Retry' }, { output: '[main 1a2b3c4] Retry\n 1 file changed' })
    .assistant('Deployed.')
    .user(QUOTE)
    .assistant('It passes offline.')
    .user(prompt)
    .assistant('Noted.');
}

/** Stands in for `claude`. Its `plugin` commands fail with $REFUSE, and list $PLUGINS. */
export function fakeClaude(box) {
  const result = JSON.stringify({ structured_output: ANSWER, total_cost_usd: 0.01 });
  const script = `#!/bin/sh
[ "$1" = plugin ] || { cat >/dev/null; echo '${result}'; exit; }
[ -z "$REFUSE" ] || { echo "$REFUSE" >&2; exit 1; }
[ "$2" = list ] && echo "$PLUGINS" || echo "$MARKETPLACES"
`;
  box.write(join(box.bin, 'claude'), script);
  chmodSync(join(box.bin, 'claude'), 0o755);
}

/** A PATH on which no Claude Code is found, wherever one is installed. */
export async function pathWithoutClaude(box) {
  const folder = join(box.dir, 'tools');
  box.write(join(folder, '.keep'), '');
  const { stdout } = await box.run('/bin/sh', ['-c', 'for name in node bash git find; do command -v $name; done']);
  for (const path of stdout.trim().split('\n')) symlinkSync(path, join(folder, path.split('/').at(-1)));
  return folder;
}

/** The built-in grammar makes nothing of this, and a model makes `CHECKS`. */
export const RULE_FOR_A_MODEL = 'Always keep well clear of shred.';
export const CHECKS = {
  checks: [
    { rule: 1, check: { guards: [{ event: 'run', on: ['shred'], action: 'deny' }], stop: ['shred a.txt'], pass: ['ls'] } },
  ],
};
