import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { findProject } from '../../lib/context/find-project.ts';
import { askModel, modelBackoff } from '../../lib/model/ask.ts';
import { loadSettings } from '../../lib/project/settings.ts';
import { replaceEnvironment } from './environment.ts';
import { LoggedErrors } from './logged-errors.ts';
import { DIALECTS, startModelServer } from './model-server.ts';

export const KEY = 'dummy-key-for-the-local-mock-only';
export const GOOD = '{"summary":"Fine."}';

const QUESTION = { purpose: 'test', system: 'Be brief.', prompt: 'What happened?', schema: z.object({ summary: z.string() }) };

/** Replaces this process's environment, until the test ends, with one in which `provider` is a loopback server. */
export async function useProvider(test, provider, ...replies) {
  const server = await startModelServer(test, ...replies);
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'clawlike-')));
  mkdirSync(join(home, 'app/.clawlike/context'), { recursive: true });
  const { key } = DIALECTS[provider];
  const errors = new LoggedErrors();
  const outer = { ...process.env };
  replaceEnvironment({ HOME: home, CLAWLIKE_PROVIDER: provider, CLAWLIKE_BASE_URL: server.url, ...(key && { [key]: KEY }) });
  test.after(() => {
    replaceEnvironment(outer);
    errors.collect(home);
    rmSync(home, { recursive: true, force: true });
    errors.check();
  });
  const project = findProject(join(home, 'app'));
  return {
    ...server,
    home,
    project,
    expectError: (pattern) => errors.expect(pattern),
    /** A failure that is returned to the test needs no declaring. */
    async ask(question = {}) {
      const answer = await askModel(project, loadSettings(project), { ...QUESTION, ...question });
      if (!answer.ok) errors.tolerate(answer.message);
      return answer;
    },
    /** The length of the pause that is in force, in seconds. */
    pause: () => {
      const backoff = modelBackoff(loadSettings(project));
      return backoff && Math.round((backoff.until - backoff.since) / 1000);
    },
    /** The text of every file that was written. */
    stored: () =>
      readdirSync(home, { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8'))
        .join('\n'),
  };
}
