import assert from 'node:assert/strict';
import { test } from 'node:test';
import { convert } from '../../lib/transfer/import/convert.ts';
import { globsFor } from '../../lib/transfer/import/regex-globs.ts';
import { readSource } from '../../lib/transfer/import/source.ts';
import { memory } from '../support/sandbox.ts';

const source = (path, text, more = {}) => readSource({ path, text, siblings: [], parentSiblings: [], ...more });
const rule = (fields, body = 'Text') => (fields === '' ? body : `---\n${fields}\n---\n${body}\n`);
const hookify = (fields) => source('/r/.claude/hookify.x.local.md', rule(fields)).triggers;
const conditions = (...all) =>
  `conditions:\n${all.map(([field, operator, pattern]) => `  - field: ${field}\n    operator: ${operator}\n    pattern: ${pattern}`).join('\n')}`;

function converted(text, origin = {}, path = 'AGENTS.md') {
  const usual = { label: path, personal: false, loadedByHost: false, hostPieces: new Set(), settledPieces: new Set() };
  return convert(source(path, text), { ...usual, ...origin });
}
const proposed = (...args) => converted(...args).proposals.map(({ text }) => text);

test("each tool's front matter says when its rule applies", () => {
  for (const [path, fields, expected] of [
    ['.kiro/steering/a.md', '', 'always'],
    ['.kiro/steering/a.md', 'inclusion: always', 'always'],
    ['.kiro/steering/a.md', 'inclusion: fileMatch\nfileMatchPattern: "api/**/*.{ts,js}"', 'api/**/*.ts api/**/*.js'],
    ['.kiro/steering/a.md', "inclusion: fileMatch\nfileMatchPattern: ['*.go', '*.mod']", '*.go *.mod'],
    ['.kiro/steering/a.md', 'inclusion: manual', 'on demand'],
    ['.kiro/steering/a.md', 'inclusion: auto\nname: api\ndescription: REST', 'on demand'],
    ['.windsurf/rules/a.md', 'trigger: always_on\nglobs: *.go', 'always'],
    ['.windsurf/rules/a.md', 'trigger: glob\nglobs: *.go, *.mod', '*.go *.mod'],
    ['.windsurf/rules/a.md', 'trigger: manual\nglobs: *.go', 'on demand'],
    ['.devin/rules/a.md', 'trigger: model_decision\ndescription: Releases', 'on demand'],
    ['.clinerules/a.md', '', 'always'],
    ['.clinerules/a.md', 'description: Ours', 'always'],
    ['.cline/rules/a.md', 'paths:\n  - "src/**"', 'src/**'],
    ['.clinerules/a.md', 'paths: []', 'off'],
    ['.github/instructions/a.instructions.md', '', 'on demand'],
    ['.github/instructions/a.instructions.md', 'description: Releases', 'on demand'],
    ['.github/instructions/a.instructions.md', 'applyTo: "**"', 'always'],
    ['.github/instructions/a.instructions.md', 'applyTo: "*.ts,*.tsx"', '*.ts *.tsx'],
    ['.github/copilot-instructions.md', '', 'always'],
    ['.clinerules/a.txt', 'paths:\n- src/**', 'src/**'],
    ['copy.txt', 'inclusion: manual', 'on demand'],
  ]) {
    const { always, paths, switchedOff } = source(`/r/${path}`, rule(fields, '- Text'));
    assert.equal(switchedOff ? 'off' : always ? 'always' : paths.join(' ') || 'on demand', expected, `${path} ${fields}`);
  }
  assert.deepEqual(source('/r/web/.kiro/steering/a.md', 'Text', { subfolder: 'web/.kiro/steering' }).paths, ['web/**']);
});

test('they are found unasked, ignored by git or not, and a hookify rule guards once it is accepted', async (t) => {
  const box = await memory(t);
  box.write('.gitignore', '.claude/*.local.md\n.kiro\n');
  box.write(
    '.kiro/steering/api.md',
    rule('inclusion: fileMatch\nfileMatchPattern: api/**', 'Keep handlers in step with #[[file:api/spec.yaml]].'),
  );
  box.write('.kiro/specs/login/tasks.md', '- Build the login form.\n');
  box.write('.clinerules/01-money.txt', 'Store money as integer cents.\n');
  box.write('.clinerules/workflows/release.md', 'Tag the release.\n');
  box.write('.windsurf/rules/sql.md', rule('trigger: glob\nglobs: *.sql', 'Write keywords in upper case.'));
  box.write('.github/instructions/notes.instructions.md', 'Sort release notes by area.\n');
  const message = '⚠️ **Dangerous removal!**\n\nPlease:\n- Check the path\n- Use trash';
  box.write(
    '.claude/hookify.rm.local.md',
    rule('name: rm\nenabled: true\nevent: bash\npattern: rm\\s+-rf\naction: block', message),
  );
  const logging = conditions(['file_path', 'regex_match', '\\.tsx?$'], ['new_text', 'contains', 'console.log(']);
  box.write('.claude/hookify.log.local.md', rule(`event: file\naction: block\n${logging}`, 'Use the logger.'));
  box.write('.claude/hookify.off.local.md', rule('enabled: false\nevent: bash\npattern: ls', 'Do not list folders.'));

  assert.match(await box.ok(['import']), /switched off, by "enabled: false".*commands +\/rm\\s\+-rf\/\n +action +deny/s);
  const lessons = await box.json(['lessons']);
  assert.deepEqual(lessons.map(({ text, target, paths }) => [text, target, ...paths]).sort(), [
    ['Dangerous removal! Please: Check the path; Use trash', null],
    ['Keep handlers in step with `api/spec.yaml`.', null, 'api/**'],
    ['Sort release notes by area.', null],
    ['Store money as integer cents.', 'AGENTS.md'],
    ['Use the logger.', null, '*.tsx', '*.ts'],
    ['Write keywords in upper case.', null, '*.sql'],
  ]);
  await box.ok(['accept', 'dangerous-removal', 'use-the-logger']);
  const talk = box.transcript();
  const write = (file_path, content) => box.hook('PreToolUse', talk, { tool_name: 'Write', tool_input: { file_path, content } });
  const decided = async (call) => (await call)[0]?.hookSpecificOutput.permissionDecision;
  assert.equal(await decided(talk.bash('cd web && rm  -rf dist')), 'deny');
  assert.equal(await decided(talk.bash('rm a.txt')), undefined);
  assert.equal(await decided(write('web/a.tsx', 'console.log(1)')), 'deny');
  assert.equal(await decided(write('web/a.js', 'console.log(1)')), undefined);
  assert.equal(await decided(write('web/a.ts', 'log(1)')), undefined);
  assert.equal(box.git(['status', '--porcelain', '.clawlike']), '');
});

test("a hookify rule's patterns are read as they were typed", () => {
  for (const typed of ['[Tt]odo: #\\d+', '(KEY|TOKEN)\\s*=\\s*["\']', '[ab]', '@ts-ignore', 'a{1,3}, b']) {
    assert.deepEqual(hookify(`event: file\npattern: ${typed}`).content, [`/${typed}/`]);
    assert.deepEqual(hookify(`event: file\n${conditions(['new_text', 'regex_match', typed])}`).content, [`/${typed}/`]);
  }
  assert.deepEqual(hookify('event: bash\npattern: "(?i)drop\\\\s+table"').commands, ['/drop\\s+table/i']);
  assert.deepEqual(hookify('event: bash\npattern: ">\\s*/dev/sd"').content, ['/>\\s*/dev/sd/']);
  assert.deepEqual(hookify('event: file\npattern: \\.env$').paths, ['*.env']);
  assert.deepEqual(hookify('event: prompt\npattern: deploy\\s+to prod|release').keywords, ['deploy to prod', 'release']);
  const pushing = hookify(
    `event: bash\n${conditions(['command', 'starts_with', 'git push'], ['command', 'not_contains', '--dry-run'])}`,
  );
  assert.deepEqual([pushing.commands, pushing.unless, pushing.action], [['/^git push/'], ['/--dry-run/'], 'warn']);
});

test('a hookify rule that cannot be carried over whole gets no trigger', () => {
  const typescript = ['file_path', 'ends_with', '.ts'];
  for (const [fields, reason] of [
    ['event: bash\npattern: git push(?! --dry-run)', /lookaround/],
    ['event: shell\npattern: ls', /not one of hookify's/],
    ['event: bash', /no pattern/],
    [`event: file\n${conditions(typescript, ['old_text', 'contains', 'test('])}`, /old_text/],
    [`event: file\n${conditions(typescript, ['new_text', 'regex_match', 'a|'.repeat(150)])}`, /200 characters/],
    [`event: file\n${conditions(['file_path', 'regex_match', 'v\\w{2}\\.sql'], ['new_text', 'contains', 'DROP'])}`, /no glob/],
    [`event: file\n${conditions(['file_path', 'not_contains', 'test'])}`, /nothing but exceptions/],
  ])
    assert.match(hookify(fields), reason);
});

test('an expression for paths becomes the globs that say the same', () => {
  assert.deepEqual(globsFor('\\.env$|credentials'), ['*.env', '*credentials*']);
  assert.deepEqual(globsFor('\\.(py|[jt]s)$'), ['*.py', '*.[jt]s']);
  assert.deepEqual(globsFor('/migrations/.*\\.sql$'), ['**/migrations/**/*.sql']);
  assert.deepEqual(globsFor('(^|/)dist/'), ['/dist/**', '**/dist/**']);
  assert.deepEqual(globsFor('.*/gen/[^/]+\\.go$'), ['**/gen/*.go']);
  for (const regex of ['a+', '(a', 'a)', '(?!test)', '\\w', 'a|', '(a|b)'.repeat(9), '('.repeat(100_000)])
    assert.equal(globsFor(regex), undefined);
});

const GUIDE = `# Guide
This file provides guidance to agents that work here.
## Architecture
The gateway talks to three services.
- \`api/\` - the handlers
- \`gen/\` - never edit by hand
## Conventions
- Timestamps are UTC.
- Test files live beside their source.
## Commands
- Lint: \`make lint\`
## Deploying
Other environments:
## Notes
- Los importes se guardan en céntimos.
`;

test('descriptions and lead-ins with nothing under them are not proposed, and rules that are put as facts are', () => {
  assert.deepEqual(proposed(GUIDE), [
    '`gen/` - never edit by hand',
    'Conventions: Timestamps are UTC.',
    'Test files live beside their source.',
    'Commands: Lint: `make lint`',
    'Los importes se guardan en céntimos.',
  ]);
  assert.match(converted(GUIDE).notes[0], /4 descriptions or headings, such as "This file provides/);
  assert.deepEqual(proposed('## Never\n- `dist/`\n## Work\n**The release process in full**\n'), ['Never: `dist/`']);
});

test('a file that mostly describes is kept whole, a memory keeps its facts, and a long loaded file gives only its rules', () => {
  const facts = (amount) => Array.from({ length: amount }, (_, index) => `- Service s${index} owns table t${index}.\n`).join('');
  assert.equal(converted(`# Overview\n${facts(4)}`).as, 'context');
  assert.equal(proposed(`# Overview\n${facts(4)}`, {}, 'MEMORY.md').length, 4);
  assert.deepEqual(proposed(`${facts(30)}- When a table moves, tell its owner.`, { loadedByHost: true }), [
    'When a table moves, tell its owner.',
  ]);
});
