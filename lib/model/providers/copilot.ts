import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readState } from '../../base/files.ts';
import { copilotHome } from '../../base/homes.ts';
import { numberOf, parseObjectLines, recordOf } from '../../base/json.ts';
import { readJsonFile } from '../../base/json-file.ts';
import { clientProvider } from '../client.ts';
import { replyFromText } from '../provider.ts';
import { withSchema } from '../schema.ts';

const SMALL_MODEL = 'gpt-5-mini';

/** The client takes these variables away from its hooks. */
const hasOwnEndpoint = (): boolean => Boolean(process.env.COPILOT_PROVIDER_BASE_URL);

export const copilot = clientProvider('copilot', {
  smallModel: SMALL_MODEL,
  declines(ranOn) {
    if (!ranOn) return 'it is not known whether it ran on GitHub or on an endpoint of your own';
    if (ranOn.service === 'github')
      return hasOwnEndpoint() ? 'it ran on GitHub, and COPILOT_PROVIDER_BASE_URL leads elsewhere' : undefined;
    return hasOwnEndpoint() ? undefined : 'it ran on an endpoint of your own, whose address Copilot keeps from hooks';
  },
  async call({ folder, run, failure }, { system, prompt, schema, model, ranOn }) {
    const [home, usageFile] = [join(folder, 'home'), join(folder, 'usage.json')];
    makeHome(home);
    const chosen = hasOwnEndpoint() && model === SMALL_MODEL ? (ranOn?.model ?? process.env.COPILOT_MODEL ?? model) : model;
    const args = [
      // A bare --available-tools leaves them all on.
      ...[
        '--available-tools=none',
        '--disable-builtin-mcps',
        '--no-custom-instructions',
        '--no-remote-export',
        '--no-auto-update',
      ],
      ...[`--model=${chosen}`, '--output-format', 'json', '--stream', 'off', '--usage-output-file', usageFile],
    ];
    // It has no flag for a system prompt or a schema.
    const input = `${withSchema(system, schema)}\n\n${prompt}`;
    const { code, stdout, stderr } = await run(args, { env: { COPILOT_HOME: home }, input });

    const last = (type: string): Record<string, unknown> =>
      recordOf(parseObjectLines(stdout).findLast((event) => event.type === type)?.data);
    if (code !== 0) {
      const { message = stderr, statusCode } = last('session.error');
      return failure(String(message), numberOf(statusCode));
    }
    const { lastCallInputTokens: sent, lastCallOutputTokens: received } = recordOf(readState(usageFile));
    return replyFromText(last('assistant.message').content, {
      model: chosen,
      inputTokens: numberOf(sent),
      outputTokens: numberOf(received),
    });
  },
});

/**
 * In the user's own home a call would be saved as a session, and stay in the client's search index even once that is deleted.
 * This one has their login and proxy, and none of their hooks, plugins or MCP servers.
 */
function makeHome(home: string): void {
  const pick = (file: string, keys: RegExp): object =>
    Object.fromEntries(Object.entries(readJsonFile(join(copilotHome(), file))).filter(([key]) => keys.test(key)));
  const files = {
    // The token itself is here only where there is no keychain.
    'config.json': pick('config.json', /logged_?in|token/i),
    'settings.json': { ...pick('settings.json', /^proxy|^storeToken/), disableAllHooks: true, memory: false },
  };
  mkdirSync(home);
  for (const [name, content] of Object.entries(files)) writeFileSync(join(home, name), JSON.stringify(content), { mode: 0o600 });
}
