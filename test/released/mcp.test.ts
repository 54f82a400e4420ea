import assert from 'node:assert/strict';
import { test } from 'node:test';
import { memory } from '../support/sandbox.ts';
import { readTools } from './mcp-tools.ts';
import { readRecord, since } from './records.ts';
import { breaks } from './shapes.ts';

/** An argument may come to take more, and a new one must be optional. */
function narrowings(released, now) {
  const takes = (path, type) => now[path]?.split(' | ').includes(type);
  const isNewArgument = (path) => !released[path] && !path.endsWith('[]') && released[path.replace(/\.\w+$/, '')];
  return [
    ...Object.entries(released).flatMap(([path, types]) =>
      types.split(' | ').flatMap((type) => (takes(path, type) ? [] : `${path} can no longer be ${type}`)),
    ),
    ...Object.keys(now).flatMap((path) => (isNewArgument(path) && !takes(path, 'absent') ? `${path} is new and required` : [])),
  ];
}

test('the MCP server has the tools of each release', async (t) => {
  const tools = await readTools(t, await memory(t));
  for (const release of since('0.2')) {
    for (const [name, { readOnly, takes, gives }] of Object.entries(readRecord(release, 'mcp.json'))) {
      await t.test(`"${name}" takes and gives what it did in ${release}`, () => {
        assert.equal(tools[name]?.readOnly, readOnly);
        assert.deepEqual([...narrowings(takes, tools[name].takes), ...breaks(gives, tools[name].gives)], []);
      });
    }
  }
});
