import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { askModel, modelBackoff } from '../../lib/model/ask.ts';
import { findProject } from '../../lib/project/project.ts';
import { loadSettings } from '../../lib/project/settings.ts';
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
  const outer = { ...process.env };
  replaceEnvironment({ HOME: home, CLAWLIKE_PROVIDER: provider, CLAWLIKE_BASE_URL: server.url, ...(key && { [key]: KEY }) });
  test.after(() => {
    replaceEnvironment(outer);
    rmSync(home, { recursive: true, force: true });
  });
  const project = findProject(join(home, 'app'));
  return {
    ...server,
    home,
    project,
    ask: (question = {}) => askModel(project, loadSettings(project), { ...QUESTION, ...question }),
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

function replaceEnvironment(variables) {
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, variables);
}
