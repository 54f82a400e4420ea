import { join } from 'node:path';
import { listFolder, readState, realPath, remove, writeAtomic } from '../../base/files.ts';
import { geminiHome } from '../../base/homes.ts';
import { numberOf, parseObject, recordOf } from '../../base/json.ts';
import { fingerprint } from '../../base/text.ts';
import { clientProvider, clientsFolder } from '../client.ts';
import { replyFromText, type Usage } from '../provider.ts';
import type { JsonSchema } from '../schema.ts';

const settingsFor = (schema: JsonSchema): object => ({
  hooksConfig: { enabled: false },
  tools: { core: [], discoveryCommand: '', sandbox: false },
  skills: { enabled: false },
  ide: { enabled: false },
  general: { maxAttempts: 1 },
  model: { maxSessionTurns: 1 },
  context: { includeDirectoryTree: false },
  modelConfigs: {
    customOverrides: [
      {
        match: { overrideScope: 'core' },
        modelConfig: { generateContentConfig: { responseMimeType: 'application/json', responseJsonSchema: schema } },
      },
    ],
  },
});

export const gemini = clientProvider('gemini', {
  smallModel: 'flash-lite',
  async call({ folder, run, failure }, { system, prompt, schema, model }) {
    // The client lists each folder that it has run in for good, so calls with the same settings share one.
    const settings = JSON.stringify(settingsFor(schema));
    const cwd = join(clientsFolder(), `clawlike-${fingerprint(settings)}`);
    writeAtomic(join(cwd, '.gemini/settings.json'), settings);
    writeAtomic(join(folder, 'system.md'), system);
    const env = {
      // With --skip-trust instead, the folder's settings are ignored and the user's hooks run.
      GEMINI_CLI_TRUST_WORKSPACE: 'true',
      GEMINI_SYSTEM_MD: join(folder, 'system.md'),
      GEMINI_SANDBOX: 'false',
      GEMINI_CLI_NO_RELAUNCH: 'true',
      NO_BROWSER: 'true',
      // A failed call leaves a report there, with the prompt in it.
      TMPDIR: folder,
    };
    const id = crypto.randomUUID();
    const args = [
      ...[`--model=${model}`, '--session-id', id, '--output-format', 'json', '--approval-mode', 'default'],
      ...['--extensions', 'none', '--allowed-mcp-server-names', 'none'],
    ];
    // An @ before a path would attach that file.
    const { stdout, stderr } = await run(args, { cwd, env, input: prompt.replaceAll('@', '\\@') });
    removeTranscript(cwd, id);

    const { response, stats, error } = parseObject(stdout) ?? parseObject(stderr.slice(stderr.lastIndexOf('\n{\n') + 1)) ?? {};
    if (typeof response !== 'string' || error) {
      const { message = stderr, code } = recordOf(error);
      return failure(String(message), Number(code) >= 400 ? Number(code) : undefined);
    }
    // A quote comes back with the backslash, which JSON has doubled.
    return replyFromText(response.replace(/\\\\?@/g, '@'), usageIn(stats));
  },
});

function usageIn(stats: unknown): Usage {
  const [model, used] = Object.entries(recordOf(recordOf(stats).models))[0] ?? [];
  const { prompt, candidates } = recordOf(recordOf(used).tokens);
  return { ...(model && { model }), inputTokens: numberOf(prompt), outputTokens: numberOf(candidates) };
}

/** No flag keeps the client from saving a call as a session. */
function removeTranscript(cwd: string, id: string): void {
  const home = geminiHome();
  const name = recordOf(readState<{ projects?: unknown }>(join(home, 'projects.json'))?.projects)[realPath(cwd)];
  if (typeof name !== 'string') return;
  const chats = join(home, 'tmp', name, 'chats');
  for (const file of listFolder(chats, `-${id.slice(0, 8)}.jsonl`)) remove(join(chats, file));
}
