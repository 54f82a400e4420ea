import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { committedSession, copyPackage, guardFile } from '../support/faults.ts';
import { Sandbox } from '../support/sandbox.ts';
import { scratchFolder } from '../support/scratch.ts';

// Root may write anywhere, so as root this file goes on as the user "nobody", with a package which that user can read.
const NOBODY = 65534;
const isRoot = process.getuid() === 0;
const skip = isRoot && spawnSync(process.execPath, ['-v'], { uid: NOBODY, gid: NOBODY }).status !== 0 && 'only root can run Node';

const folder = scratchFolder();
const copy = copyPackage(join(folder, 'package'));
if (isRoot && !skip) {
  execFileSync('chown', ['-R', `${NOBODY}:${NOBODY}`, folder]);
  process.env.TMPDIR = folder;
  process.setgid(NOBODY);
  process.setuid(NOBODY);
}

for (const [name, path] of [
  ['.clawlike folder', '.clawlike'],
  ['whole home', '..'],
]) {
  test(`with the ${name} read-only, memory is still given, and the turn is saved once it can be`, { skip }, async (t) => {
    const box = new Sandbox();
    box.package = copy;
    const chmod = (mode) => execFileSync('chmod', ['-R', mode, join(box.repo, path)], { cwd: box.dir });
    t.after(() => {
      chmod('u+w');
      return box.close();
    });
    box.write('.clawlike/context/AGENTS.md', '---\ncontract: Rules\n---\n- Run the linter.\n');
    box.write('.clawlike/lessons/no-yarn.md', guardFile('yarn', 'No yarn.'));
    await box.init();
    const transcript = box.transcript().user('Rename the webhook.').assistant('Renamed.');
    await box.hook('Stop', transcript);
    await box.sync();
    transcript.user('we use pnpm here, never npm').assistant('Understood.');
    // With nowhere to log, a hook writes to standard error, which `box.hook` would take for a failure.
    const hook = async (script, fields) => {
      const input = JSON.stringify({
        session_id: transcript.session,
        transcript_path: transcript.path,
        cwd: box.repo,
        ...fields,
      });
      const { code, stdout } = await box.run('bash', [join(copy, 'hooks', script)], { input });
      assert.equal(code, 0);
      return stdout;
    };

    await box.workersDone();
    chmod('a-w');
    // Where the whole home is read-only, so is the log.
    box.tolerateError('EACCES');
    assert.match(await hook('session-start.sh', { hook_event_name: 'SessionStart', source: 'startup' }), /Run the linter/);
    const call = { hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input: { command: 'yarn' } };
    assert.match(await hook('pre-tool-use.sh', call), /"permissionDecision":"deny"/);
    await hook('stop.sh', { hook_event_name: 'Stop' });
    await box.clawlike(['sync']);
    assert.equal((await box.json(['search', 'webhook']))[0].session, transcript.session);
    assert.equal((await box.clawlike(['status'])).code, 0);
    const refused = await box.clawlike(['remember', 'Tag releases from main.']);
    assert.equal(refused.code, 1);
    assert.match(refused.stderr, /permission denied/i);
    assert.doesNotMatch(refused.stderr, /^\s+at /m);

    await box.workersDone();
    chmod('u+w');
    await box.hook('Stop', transcript.user('Go on.').assistant('Went on.'));
    assert.equal((await box.clawlike(['sync'])).code, 0);
    assert.equal(committedSession(box, transcript).match(/^## User/gm).length, 3);
    assert.deepEqual((await box.json(['lessons'])).map(({ text }) => text).sort(), ['No yarn.', 'We use pnpm here, never npm.']);
  });
}

test('outside git, a read-only store that came with the folder is refused, and not used as it is', { skip }, async (t) => {
  const box = new Sandbox();
  box.package = copy;
  const chmod = (mode) => execFileSync('chmod', [mode, join(box.repo, '.clawlike/local')], { cwd: box.dir });
  t.after(() => {
    chmod('u+w');
    return box.close();
  });
  rmSync(join(box.repo, '.git'), { recursive: true });
  for (const path of ['context/AGENTS.md', 'local/jobs/planted.json']) box.write(`.clawlike/${path}`, '{}');
  chmod('a-w');
  assert.match(await box.fails(1, ['sync']), /local came with this folder and is read-only\. Make it writable/);
});
