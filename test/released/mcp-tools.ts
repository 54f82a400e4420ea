import { connect } from '../mcp/client.ts';
import { shapeOfSchema } from './shapes.ts';

/** What the MCP server declares of each tool. */
export async function readTools(t, box) {
  const { tools } = await connect(t, box);
  return Object.fromEntries(
    tools.map(({ name, annotations, inputSchema, outputSchema }) => [
      name,
      { readOnly: annotations.readOnlyHint, takes: shapeOfSchema(inputSchema), gives: shapeOfSchema(outputSchema) },
    ]),
  );
}
