import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { type ChildResult, environmentWithout, runChild } from '../../base/child.ts';
import { cacheHome } from '../../base/homes.ts';
import { isRecord, numberOf, recordOf, stringOf } from '../../base/json.ts';
import {
  fail,
  failureForStatus,
  LIMIT_REACHED,
  type ModelReply,
  type Provider,
  replyFromText,
  WRONG_SHAPE,
} from '../provider.ts';
import { findClaude } from './find-claude.ts';

/** Variables that tie a process to the session that started it, or lead to that session's own tokens. */
const OF_THE_SESSION =
  /^(?:CLAUDECODE|CLAUDE_(?:PID|PROJECT_DIR|ENV_FILE|PLUGIN_\w+|SESSION_INGRESS_TOKEN_FILE|CODE_(?:SESSION_ID|SESSION_ATTENDED|ENTRYPOINT|SSE_PORT)))$/;

/** The user's own Claude Code, so that there is no key to set. */
export const claude: Provider = {
  smallModel: 'haiku',
  findClient: findClaude,
  async ask({ system, prompt, schema, model, baseUrl, timeoutMs }) {
    const program = findClaude();
    if (!program) return fail('setup', '"claude" is not on PATH; add it, or choose another provider');
    // An empty folder, so that no repository's settings apply to the call.
    const cwd = join(cacheHome(), 'empty');
    mkdirSync(cwd, { recursive: true });
    const env = {
      ...environmentWithout(OF_THE_SESSION),
      ...(baseUrl && { ANTHROPIC_BASE_URL: baseUrl }),
      // --safe-mode turns hooks off. Should they run all the same, ours must not start another call.
      CLAWLIKE_DISABLE: '1',
      CLAUDE_CODE_MAX_RETRIES: '0',
      // Older clients ask for 32,000 tokens of thinking, whatever the effort.
      MAX_THINKING_TOKENS: '0',
      CLAUDE_CODE_DISABLE_CLAUDE_MDS: '1',
    };
    const args = [
      ...['--model', model, '--tools', '', '--system-prompt', system],
      ...['--json-schema', JSON.stringify(schema), '--output-format', 'json'],
      ...['--no-session-persistence', '--strict-mcp-config', '--disable-slash-commands'],
    ];
    const run = (isolation: string[]): Promise<ChildResult> =>
      runChild(program, ['-p', ...isolation, ...args], { cwd, env, input: prompt, timeoutMs });
    let result = await run(['--effort', 'low', '--safe-mode']);
    // A client that lacks one of those says so before it calls a model.
    if (lacksOption(result)) result = await run(['--settings', '{"disableAllHooks":true}']);
    return result.timedOut ? fail('timeout', `claude did not answer within ${timeoutMs / 1000} s`) : interpret(result);
  },
};

const lacksOption = ({ code, stderr }: ChildResult): boolean => code !== 0 && /unknown option/i.test(stderr);

/** Errors come with `subtype: "success"`, and prose comes with exit code 0, so neither says much alone. */
function interpret(result: ChildResult): ModelReply {
  const { code, stdout } = result;
  const printed = replyFromText(stdout, {});
  // With `verbose` in the user's settings, the result is the last of a list of messages.
  const output = printed.ok && (Array.isArray(printed.value) ? printed.value.at(-1) : printed.value);
  if (!isRecord(output)) {
    if (lacksOption(result)) return fail('setup', 'this Claude Code is too old for background calls; update it');
    if (!printed.ok && (code === 0 || printed.kind === 'limit')) return printed;
    return fail('server', `claude exited with code ${code} and no result`);
  }
  const used = recordOf(output.usage);
  const usage = {
    inputTokens: numberOf(used.input_tokens),
    outputTokens: numberOf(used.output_tokens),
    costUsd: numberOf(output.total_cost_usd),
  };
  const text = stringOf(output.result);
  const status = numberOf(output.api_error_status);
  if (status) return failureForStatus(status);
  if (!output.is_error)
    return isRecord(output.structured_output) ? { ok: true, value: output.structured_output, usage } : replyFromText(text, usage);
  if (/not logged in|\/login|api key/i.test(text))
    return fail('auth', 'claude is not logged in where hooks run; log in, or choose another provider');
  if (output.subtype === 'error_max_structured_output_retries') return WRONG_SHAPE;
  return /\blimit\b|credit balance/i.test(text) ? LIMIT_REACHED : fail('server', 'claude reported an error');
}
