import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { waitUntil } from '../../lib/base/wait.ts';
import { memory, PACKAGE } from './sandbox.ts';

export const proposal = (text, quote, target = 'AGENTS.md', kind = 'rule') => ({
  text,
  quote,
  target,
  kind,
  reason: 'stated as a rule',
});

export const apiError = (status, result = '') =>
  JSON.stringify({ subtype: 'success', is_error: true, api_error_status: status, result });

/** Makes fake-claude.sh the sandbox's model. A call's purpose is `classifier` or `summary`. */
export function useFakeClaude(box) {
  const folder = join(box.dir, 'model');
  const path = (name) => join(folder, name);
  const model = {
    path,
    /** `arguments` and `environment` are the last call's, and `prompts` is of all calls. */
    read: (name) => readFileSync(path(name), 'utf8'),
    prints: (purpose, output) => box.write(path(`${purpose}.answer`), `${output}\n`),
    answers: (purpose, answer) =>
      model.prints(purpose, JSON.stringify({ type: 'result', is_error: false, structured_output: answer })),
    proposes: (...lessons) => model.answers('classifier', { lessons }),
    summarises: (summary) => model.answers('summary', { summary }),
    calls: (purpose = '\\w+') => model.read('calls').match(new RegExp(`^${purpose}$`, 'gm'))?.length ?? 0,
    lastPrompt: (purpose = 'classifier') => model.read(`${purpose}.prompt`),
    /** Shell code that each call runs before it answers. */
    firstRuns: (code) => box.write(path('before'), code),
    /** No call is answered until `act` has returned. Only through the scripts can anything else happen meanwhile. */
    async holdDuring(act) {
      box.useScripts();
      model.firstRuns(`mkdir "$FAKE_MODEL/busy" || touch "$FAKE_MODEL/overlapped"
        until [ -e "$FAKE_MODEL/released" ] || [ $SECONDS -gt 90 ]; do sleep 0.05; done
        rmdir "$FAKE_MODEL/busy"`);
      try {
        await act();
      } finally {
        box.write(path('released'), '');
      }
      await box.workersDone();
    },
    /** Calls never end, and start a child that does not either. The function returned gives the process ids. */
    hangs() {
      model.firstRuns(`trap '' TERM; sleep 120 & echo "$$ $! $PPID" >"$FAKE_MODEL/pids"; wait`);
      return async () => {
        await waitUntil(() => existsSync(path('pids')) && model.read('pids').endsWith('\n'), 60_000);
        const [claude, child, caller] = model.read('pids').split(' ').map(Number);
        return { claude, child, caller };
      };
    },
  };
  box.write(path('calls'), '');
  symlinkSync(join(PACKAGE, 'test/support/fake-claude.sh'), join(box.bin, 'claude'));
  Object.assign(box.env, { FAKE_MODEL: folder, CLAWLIKE_PROVIDER: 'claude', CLAWLIKE_COOLDOWN_SECS: '0' });
  model.proposes();
  model.summarises('A summary by the model.');
  return model;
}

/** A memory with that model, and a session in it. */
export async function memoryWithModel(test) {
  const box = await memory(test);
  return { box, model: useFakeClaude(box), chat: box.transcript() };
}
