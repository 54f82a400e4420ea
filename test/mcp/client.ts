import assert from 'node:assert/strict';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { DEFAULT_INHERITED_ENV_VARS, StdioClientTransport } from '@modelcontextprotocol/client/stdio';

/** The SDK's client on a real `clawlike mcp`. Every result is held to the bound, and to its declared schema by the client. */
export async function connect(
  t,
  box,
  { flags = [], cwd = box.repo, command = join(box.package, 'bin/clawlike'), options = {} } = {},
) {
  // The transport would add these from this process.
  const env = { ...Object.fromEntries(DEFAULT_INHERITED_ENV_VARS.map((name) => [name, undefined])), ...box.env };
  const transport = new StdioClientTransport({ command, args: ['mcp', ...flags], cwd, env, stderr: 'pipe' });
  const client = new Client({ name: 'test', version: '1' }, options);
  const noise = [];
  client.onerror = (error) => noise.push(error.message);
  transport.stderr.on('data', (data) => noise.push(String(data)));
  t.after(async () => {
    await client.close();
    assert.deepEqual(noise, []);
  });
  await client.connect(transport);
  const { tools } = await client.listTools();

  const send = async (name, given) => {
    const result = await client.callTool({ name, arguments: given });
    assert.ok(Buffer.byteLength(result.content[0].text) < 20_000, `${name} gave ${result.content[0].text.length} characters`);
    return result;
  };
  return {
    client,
    tools,
    async call(name, given = {}) {
      const { isError, content, structuredContent } = await send(name, given);
      assert.ok(!isError, content[0].text);
      assert.deepEqual(JSON.parse(content[0].text), structuredContent);
      return structuredContent;
    },
    /** The message of a call that must fail. */
    async fails(name, given = {}) {
      const { isError, content } = await send(name, given);
      assert.ok(isError, content[0].text);
      return content[0].text;
    },
  };
}
