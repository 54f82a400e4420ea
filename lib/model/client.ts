import { mkdirSync, mkdtempSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { type ChildResult, environmentWithout, findProgram, runChild } from '../base/child.ts';
import { listFolder, remove, stat } from '../base/files.ts';
import { cacheHome } from '../base/homes.ts';
import { HOUR } from '../base/units.ts';
import { uptime } from '../base/wait.ts';
import {
  fail,
  failureForStatus,
  LIMIT_REACHED,
  type ModelFailure,
  type ModelReply,
  type ModelRequest,
  type Provider,
} from './provider.ts';

// What is common to calling Codex, Copilot CLI, Gemini CLI and OpenCode as a model.

export interface Client {
  /** The call's own, which is deleted after it. No repository's settings apply there. */
  folder: string;
  /** All the runs of one call share its deadline. */
  run(args: string[], how?: { env?: NodeJS.ProcessEnv; input?: string; cwd?: string }): Promise<ChildResult>;
  /** Why a run gave nothing, from the client's words, which are never passed on. */
  failure(said: string, status?: number): ModelFailure;
}

/** Variables that tie a process to the session whose hook started the worker, or that grant or publish something. */
const OF_THE_SESSION = new RegExp(
  `^(?:${[
    '(?:CLAUDE_)?PLUGIN_(?:ROOT|DATA)|CLAUDE_PROJECT_DIR',
    'CODEX_(?:THREAD|SESSION)_ID',
    'COPILOT_(?:CLI|PROJECT_DIR|AGENT_SESSION_ID|ALLOW_ALL)|GITHUB_COPILOT_PROMPT_MODE_\\w+',
    'GEMINI_(?:CLI|PROJECT_DIR|CWD|SESSION_ID|CLI_IDE_\\w+)',
    'CLAWLIKE_OPENCODE_SESSION|OPENCODE(?:_PID|_PERMISSION|_AUTO_SHARE)?',
  ].join('|')})$`,
);

const CALL = 'call-';

export const clientsFolder = (): string => join(cacheHome(), 'clients');

export function clientProvider(
  name: string,
  own: Pick<Provider, 'smallModel' | 'declines'> & { call(client: Client, request: ModelRequest): Promise<ModelReply> },
): Provider {
  const findClient = (): string | undefined => findProgram(name);
  return {
    ...own,
    findClient,
    async ask(request) {
      const { baseUrl, timeoutMs } = request;
      const program = findClient();
      if (!program) return fail('setup', `"${name}" is not on PATH; add it, or choose another provider`);
      // Ignoring it would send the conversation to an address that the user meant to avoid.
      if (baseUrl) return fail('setup', `${name} takes its address from its own settings; unset "baseUrl"`);

      const [folder, end] = [makeFolder(), uptime() + timeoutMs];
      let timedOut = false;
      const run: Client['run'] = async (args, { env, input, cwd = folder } = {}) => {
        const left = Math.max(1, end - uptime());
        const result = await runChild(program, args, { cwd, env: { ...environment(), ...env }, input, timeoutMs: left });
        timedOut ||= result.timedOut;
        return result;
      };
      try {
        const reply = await own.call({ folder, run, failure: (said, status) => failureOf(name, said, status) }, request);
        return timedOut && !reply.ok ? fail('timeout', `${name} did not answer within ${timeoutMs / 1000} s`) : reply;
      } finally {
        remove(folder);
      }
    },
  };
}

/** It also clears up after calls that were killed. No deadline is as long as an hour. */
function makeFolder(): string {
  mkdirSync(clientsFolder(), { recursive: true, mode: 0o700 });
  const calls = listFolder(clientsFolder()).flatMap((name) => (name.startsWith(CALL) ? join(clientsFolder(), name) : []));
  for (const path of calls) if (Date.now() - (stat(path)?.mtimeMs ?? 0) > HOUR) remove(path);
  return mkdtempSync(join(clientsFolder(), CALL));
}

function environment(): NodeJS.ProcessEnv {
  return {
    ...environmentWithout(OF_THE_SESSION),
    // A client from npm is a script, and a hook's PATH may have no Node.
    PATH: [process.env.PATH, dirname(process.execPath)].join(delimiter),
    // Should hooks run all the same, ours must not record the call, or start another.
    CLAWLIKE_DISABLE: '1',
  };
}

function failureOf(name: string, said: string, given?: number): ModelFailure {
  const status = given ?? Number(/\b(?:status:?|HTTP) ([45]\d\d)\b/i.exec(said)?.[1]);
  if (status >= 400 && status < 600) return failureForStatus(status);
  if (/unknown (?:configuration field|arguments?|option|feature)|unexpected argument|unrecognized subcommand/i.test(said))
    return fail('setup', `this ${name} lacks a switch that a call without tools needs; update it, or choose another provider`);
  if (/\b(?:usage|rate) limit|quota|credits/i.test(said)) return LIMIT_REACHED;
  return /\bauth|log ?in\b|logged in|api[ _]key|missing environment variable/i.test(said)
    ? fail('auth', `${name} is not logged in where hooks run; log in, or choose another provider`)
    : fail('server', `${name} reported an error`);
}
