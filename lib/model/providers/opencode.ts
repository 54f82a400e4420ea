import { join } from 'node:path';
import { numberOf, parseObject, parseObjectLines, recordOf } from '../../base/json.ts';
import { clientProvider } from '../client.ts';
import { fail, type ModelRequest, replyFromText } from '../provider.ts';
import { withSchema } from '../schema.ts';

/** Not a model, but the name of the user's own setting. */
const SMALL_MODEL = 'small_model';
const AGENT = 'clawlike-background';

const ENVIRONMENT = {
  OPENCODE_DB: ':memory:',
  OPENCODE_DISABLE_PROJECT_CONFIG: '1',
  OPENCODE_DISABLE_CLAUDE_CODE: '1',
  OPENCODE_DISABLE_AUTOUPDATE: '1',
};

export const opencode = clientProvider('opencode', {
  smallModel: SMALL_MODEL,
  declines: (ranOn) => (ranOn ? undefined : 'it is not known which of the services in OpenCode it ran on'),
  async call({ folder, run, failure }, request) {
    const { system, prompt, schema } = request;
    // The client can end with a lock still held, which makes the next one, the user's too, wait for a minute.
    const apart = (name: string): NodeJS.ProcessEnv => ({ ...ENVIRONMENT, XDG_STATE_HOME: join(folder, name) });
    const shown = await run(['debug', 'config', '--pure'], { env: apart('config') });
    const config = parseObject(shown.stdout);
    if (!config) return failure(shown.stderr);
    const model = chooseModel(config, request);
    if (!model) return fail('setup', 'OpenCode\'s settings name no model; set "model" to one such as anthropic/claude-haiku-5-5');

    const given = process.env.OPENCODE_CONFIG_CONTENT;
    const inherited = given ? parseObject(given) : {};
    if (!inherited) return fail('setup', 'OPENCODE_CONFIG_CONTENT is not plain JSON, so the call cannot add its own settings');
    const own = {
      snapshot: false,
      share: 'disabled',
      mcp: Object.fromEntries(Object.keys(recordOf(config.mcp)).map((name) => [name, { enabled: false }])),
      agent: { [AGENT]: { mode: 'primary', prompt: withSchema(system, schema), permission: { '*': 'deny' } } },
    };
    const env = { ...apart('run'), OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...inherited, ...own }) };
    // With a title, it makes no second call to invent one.
    const args = ['run', '--pure', '--agent', AGENT, '--title', AGENT, '--format', 'json', `--model=${model}`];
    const { code, stdout, stderr } = await run(args, { env, input: prompt });

    const events = parseObjectLines(stdout);
    const last = (type: string): Record<string, unknown> | undefined => events.findLast((event) => event.type === type);
    if (last('error') || code !== 0) {
      const { message = stderr, statusCode } = recordOf(recordOf(last('error')?.error).data);
      return failure(String(message), numberOf(statusCode));
    }
    const { tokens, cost } = recordOf(last('step_finish')?.part);
    const { input, output } = recordOf(tokens);
    const usage = { model, inputTokens: numberOf(input), outputTokens: numberOf(output), costUsd: numberOf(cost) || undefined };
    return replyFromText(recordOf(last('text')?.part).text, usage);
  },
});

/** Left to itself, the client takes any model that it can reach, which may be a free one of a service that the user never chose. */
function chooseModel(config: Record<string, unknown>, { model, ranOn }: ModelRequest): string | undefined {
  if (model !== SMALL_MODEL) return model;
  const [small, main] = [config.small_model, config.model].map((name) => (typeof name === 'string' ? name : undefined));
  if (!ranOn) return small ?? main;
  return small?.startsWith(`${ranOn.service}/`) ? small : `${ranOn.service}/${ranOn.model}`;
}
