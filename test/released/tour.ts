// Runs every command with --json, until each key has been seen with every type that 0.1 gives it, and then goes on for 0.2.
import assert from 'node:assert/strict';
import { mkdirSync, renameSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { answering, useModel } from '../support/learning.ts';
import { startModelServer } from '../support/model-server.ts';
import { Sandbox } from '../support/sandbox.ts';
import { exits } from './records.ts';
import { shapeOf } from './shapes.ts';
import { LEGS_OF_0_2 } from './tour-0.2.ts';
import {
  ANSWER,
  BARE_SESSION,
  commitAll,
  deploySession,
  fakeClaude,
  fullLesson,
  NO_MODEL,
  pathWithoutClaude,
} from './tour-props.ts';

const FAILING_HOST = { REFUSE: 'The host refused.' };
const PERSONAL = '.git/clawlike/lessons';

/**
 * By release, the shape of each form of output. A form is a command, with the flags that give it another shape.
 * A release's shapes are of its own legs and the earlier ones, since a later leg may show a type that it never recorded.
 */
export async function tour(t) {
  const outputs = {};
  const LEGS = { '0.1': [setUp, learn, lookUp, decide, judgeSkills, moveInAndOut, share, breakDown, leave], '0.2': LEGS_OF_0_2 };
  const shapes = {};
  for (const [release, legs] of Object.entries(LEGS)) {
    const stage = await setStage(t, outputs);
    for (const leg of legs) await leg(stage);
    shapes[release] = Object.fromEntries(
      Object.keys(outputs)
        .sort()
        .map((form) => [form, shapeOf(outputs[form])]),
    );
  }
  return shapes;
}

/** A new repository, and `see`, which runs a command there and adds what it prints to `outputs`. */
async function setStage(t, outputs) {
  const box = new Sandbox().useThisProcess();
  t.after(() => box.close());
  const see = async (form, args = [], { code = 0, ...options } = {}) => {
    const { stdout, stderr } = await exits(box, code, [...form.replace(/ \(.*/, '').split(' '), ...args, '--json'], options);
    assert.ok(stdout, `"${form}" printed no JSON: ${stderr}`);
    outputs[form] = [...(outputs[form] ?? []), JSON.parse(stdout)];
    return outputs[form].at(-1);
  };
  fakeClaude(box);
  await useModel(t, box, answering(ANSWER));
  return { t, box, see, noClaude: { PATH: await pathWithoutClaude(box) } };
}

async function whileDetached(box, work) {
  box.git(['checkout', '-q', '--detach']);
  await work();
  box.git(['checkout', '-q', 'main']);
}

async function setUp({ box, see, noClaude }) {
  const id = 'clawlike-code@clawlike-code';
  const installed = {
    MARKETPLACES: JSON.stringify([{ name: 'clawlike-code', source: 'github' }]),
    PLUGINS: JSON.stringify([{ id, scope: 'user', enabled: true }]),
  };
  await see('init', ['--dry-run']);
  await see('init');
  await see('init', [], { env: installed });
  await see('init', [], { env: noClaude });
  await see('init', [], { env: FAILING_HOST, code: 1 });
  commitAll(box);

  await see('config');
  await see('config get', ['refresh.at']);
  await see('config get', ['share']);
  await see('config get', ['provider']);
  await see('config get', ['dailyCalls']);
  await see('config set', ['refresh.at', '40,80', '--dry-run']);
  await see('config set', ['learn.habits', 'false']);
  await see('config set', ['learn.habitRuns', '2']);
  await see('config set', ['classifier.wait', 'never']);
  await see('config unset', ['learn.habits']);
  await see('stats', [], { env: NO_MODEL });
}

async function learn({ box, see }) {
  box.write('.clawlike/lessons/use-npm.md', 'Use npm, never pnpm.\n');
  deploySession(box, 'deployed', 60);
  await see('learn', ['--dry-run']);
  await see('learn');
  deploySession(box, 'second', 59, '#lesson Never edit `dist/bundle.js` by hand.');
  await see('learn --all-projects', ['--dry-run']);
  await see('learn --all-projects');
  await box.hook('Stop', deploySession(box, 'third', 58), {}, { CLAUDE_CODE_SESSION_ATTENDED: '0' });
  await exits(box, 0, ['sync']);
  box.write('.clawlike/sessions/bare.md', BARE_SESSION);
  box.write('.clawlike/sessions/stub.md', 'No turns.\n');
  box.write('.clawlike/sessions/edits.md', '---\nfiles: [src/retry.ts]\n---\n## User\nEdit it.\n');
}

async function lookUp({ box, see }) {
  box.write('.clawlike/lessons/full.md', fullLesson('Retry a webhook with jitter.', 'active', 'nothing'));
  box.write('.clawlike/lessons/plain.md', '---\ncommands: [npm install]\n---\nA webhook retry needs jitter and a cap.\n');
  box.write('.clawlike/lessons/dated.md', '---\nerrors: [EADDRINUSE]\ncreated: 2020-01-01T00:00:00Z\n---\nFree the port.\n');
  box.write('.clawlike/lessons/tabs.md', 'Indent with tabs.\n');
  box.write('.clawlike/lessons/spaces.md', 'Indent with spaces.\n');
  box.write(`${PERSONAL}/waiting.md`, '---\nstatus: candidate\n---\nTag releases from main.\n');
  box.write('.clawlike/context/OPS.md', '---\ncontract: Clusters.\n---\n- Staging is in Dublin.\n');
  commitAll(box);
  box.write('.clawlike/context/OPS.md', '---\ncontract: Clusters.\n---\n- Staging is in Paris.\n');
  commitAll(box);

  await see('search', ['webhook']);
  await see('search', ['smoke', '--role', 'user']);
  await see('search', ['--file', 'src/retry.ts']);
  await see('search', ['zeppelin'], { code: 1 });
  await see('search --fixed', ['webhook']);
  await see('search --fixed', ['zeppelin'], { code: 1 });
  await see('search --regex', ['web.ook', '--context', '0']);
  await see('search --fixed --context 1', ['webhook']);
  await see('search --regex --context 1', ['web.ook']);
  await see('show', ['stub']);
  await see('show', ['deployed', '--all']);
  await see('show', ['bare', '--turns', '1']);
  await see('recap');
  await see('recall', ['retry the webhook with jitter']);
  await see('check', ['npm install left-pad']);
  await see('backtest', ['plain']);
  await see('rate', ['plain', 'helpful']);
  await see('review');
  await see('why (a lesson)', ['full']);
  await see('why (a lesson)', ['waiting']);
  await see('why (a line)', ['Staging is in']);
  await see('why (sessions)', ['src/retry.ts']);
  await see('why (nothing)', ['zeppelin'], { code: 1 });
}

async function decide({ box, see }) {
  const texts = {
    remember: 'Queue outgoing mail.',
    accept: 'Compress nightly archives.',
    edit: 'Rotate signing certificates.',
    reject: 'Paginate long listings.',
    forget: 'Throttle anonymous visitors.',
  };
  for (const command of Object.keys(texts)) {
    box.write(`.clawlike/lessons/${command}-old.md`, `An earlier word on ${command}.\n`);
    box.write(`.clawlike/lessons/${command}-bare.md`, `A bare ${command} lesson.\n`);
  }
  commitAll(box);
  for (const [command, text] of Object.entries(texts)) {
    const isDiscard = command === 'reject' || command === 'forget';
    box.write(`.clawlike/lessons/${command}-full.md`, fullLesson(text, isDiscard ? 'active' : 'disabled', `${command}-old`));
    commitAll(box);
    const [full, bare] = {
      remember: [[text], ['Name branches after tickets.']],
      edit: [
        ['edit-full', '--status', 'active'],
        ['edit-bare', 'Reworded.'],
      ],
      accept: [['accept-full'], ['accept-bare', '--text', 'Said anew.']],
    }[command] ?? [[`${command}-full`], [`${command}-bare`]];
    await see(`${command} --dry-run`, full);
    await see(command, full);
    await whileDetached(box, () => see(command, bare));
  }
  await see('remember', ['Keep answers short.', '--kind', 'preference'], {
    env: { CLAUDECODE: '1', CLAUDE_CODE_SESSION_ID: 'deployed' },
  });
  await see('remember', ['Spell out acronyms.', '--scope', 'global']);
  await see('remember', ['Retry a webhook with jitter.']);
  await see('remember', ['A webhook retry needs jitter and a cap.']);
  await see('accept', ['the-smoke-suite', '--scope', 'personal']);
  await see('accept', ['run-the-smoke', '--inline']);
  await see('why (a lesson)', ['run-the-smoke']);
  await see('edit', ['waiting', '--status', 'candidate', '--kind', 'fact']);
  await see('reject', ['never-edit']);
  await see('forget', ['never-edit']);
  await see('lessons', ['--all']);
  await see('log');
}

async function judgeSkills({ t, box, see }) {
  box.expectError('was refused (401)');
  const skill = '---\nname: deploy\n---\nRun the deploy script, and then say what was deployed.\n';
  box.write('.claude/skills/deploy/SKILL.md', skill);
  box.write(join(box.env.CLAUDE_CONFIG_DIR, 'skills/deploy/SKILL.md'), skill);
  const deploy = ['deploy', '--max-sessions', '1'];
  const noEdits = await startModelServer(t, answering({ ...ANSWER, edits: [] }));
  const refusing = await startModelServer(t, { status: 401 });
  await see('skill', [...deploy, '--dry-run']);
  await see('skill', ['vanished'], { env: NO_MODEL });
  await see('skill', deploy, { env: { CLAWLIKE_BASE_URL: refusing.url }, code: 1 });
  await see('skill', deploy);
  await see('skill --mode gaps', deploy);
  await see('skill --mode report', [...deploy, '--deep']);
  await see('skill --mode auto-improve', deploy, { env: { CLAWLIKE_BASE_URL: noEdits.url } });
  await see('skill --mode auto-improve', [...deploy, '--force']);
  await see('skill --mode auto-improve', [...deploy, '--apply'], { input: 'y\n' });
  await see('status', [], { env: { CLAWLIKE_BASE_URL: refusing.url } });
}

async function moveInAndOut({ box, see }) {
  const rules = '- Never run `terraform destroy`.\n- Indent with tabs.\n- Never edit `dist/bundle.js` by hand.\n';
  box.write('.cursor/rules/infra.mdc', `---\nglobs: infra/**\n---\n- Never run \`kubectl delete\`.\n`);
  box.write('.cursorrules', rules);
  box.write('CLAUDE.md', '- Write dates in UTC.\n');
  box.write(join(box.home, 'claw/SOUL.md'), '# Soul\n\nBe calm, and say what you do not know.\n');
  box.write(join(box.home, 'claw/IDENTITY.md'), '# Identity\n\nA careful assistant for a small team.\n');
  const sources = ['.cursor/rules', '.cursorrules', 'CLAUDE.md', join(box.home, 'claw'), '.clawlike/context/OPS.md'];
  await see('import --dry-run (sources)', sources, { code: 1 });
  await see('import (sources)', sources, { code: 1 });

  await see('export --dry-run', ['CLAUDE.md']);
  await see('export (targets)', ['CLAUDE.md', 'memory']);
  box.write('.clawlike/imported/guide.md', 'A long guide.\n');
  const backup = await see('export (a backup)');
  await see('export --no-sessions');
  const lessons = [...backup.lessons, { id: 'restored', scope: 'team', markdown: 'Keep a changelog.\n' }];
  box.write('../backup.json', JSON.stringify({ ...backup, lessons }));
  box.write('.clawlike/imported/guide.md', 'An edited guide.\n');
  await see('import --dry-run (a backup)', ['../backup.json']);
  await see('import (a backup)', ['../backup.json', '--yes']);
}

async function share({ box, see }) {
  const remote = join(box.dir, 'remote.git');
  box.env.CLAWLIKE_SHARE = '1';
  await see('status', [], { env: NO_MODEL });
  box.git(['init', '-q', '--bare', remote]);
  box.git(['remote', 'add', 'origin', remote]);
  rmSync(join(box.repo, '.clawlike/sessions/second.md'));
  await see('sync', ['--all']);
  await see('purge --dry-run', ['deployed']);
  await see('purge', ['edits', '--yes']);

  box.expectError('push failed');
  renameSync(remote, `${remote}.away`);
  box.git(['add', '-f', '.clawlike/sessions/deployed.md', '.clawlike/sessions/second.md']);
  commitAll(box);
  box.write('.git/clawlike/marks/long-gone.json', '{}');
  utimesSync(join(box.repo, '.git/clawlike/marks/long-gone.json'), 1, 1);
  await see('clean --dry-run');
  await see('doctor', ['--call-model', '--no-hook'], { env: { CLAWLIKE_PROVIDER: 'claude' }, code: 1 });
  await see('stats', ['--since', '1y']);
  await see('clean');
  await whileDetached(box, async () => {
    await see('purge', ['deployed', '--yes'], { code: 1 });
    await see('remember', ['Sign every tag.']);
    await see('sync', [], { code: 1 });
    await see('status');
  });
  box.env.CLAWLIKE_SHARE = undefined;
}

async function breakDown({ box, see }) {
  box.write('.clawlike/lessons/slip.md', '---\ncommand: helm uninstall\n---\nKeep the charts.\n');
  await see('doctor --fix', ['--dry-run', '--no-hook'], { code: 1 });
  await see('doctor --fix', [], { env: FAILING_HOST, code: 1 });

  box.expectError('written by a newer clawlike');
  box.write('.clawlike/sessions/newer.md', '---\nformat: 999\n---\n## User\nHello.\n');
  deploySession(box, 'newer', 57);
  for (const hours of [1, 2])
    box
      .transcript({ time: Date.now() - hours * 3_600_000 })
      .user('Lint it')
      .tool('Bash', { command: 'make lint' });
  await see('learn', ['--habits'], { code: 1 });
  await see('learn --all-projects', [], { code: 1 });
}

async function leave({ box, see, noClaude }) {
  await see('uninstall', ['--dry-run']);
  await see('uninstall', [], { env: FAILING_HOST });
  await see('uninstall', [], { env: noClaude });
  await see('uninstall');

  const cwd = join(box.dir, 'no-git');
  mkdirSync(cwd);
  await see('init', ['--no-wire'], { cwd });
  await see('status', [], { cwd });
  box.write(join(cwd, '.clawlike/sessions/bare.md'), BARE_SESSION);
  await see('purge', ['bare', '--yes'], { cwd });
  await see('remember', ['Works without git.'], { cwd });
}
