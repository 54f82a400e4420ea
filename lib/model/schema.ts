import * as z from 'zod/mini';

export type JsonSchema = Record<string, unknown>;

/** A list that a model may leave out. */
export const listOf = <T extends z.ZodMiniType>(item: T): z.ZodMiniDefault<z.ZodMiniArray<T>> => z._default(z.array(item), []);

/** Anthropic's structured output does not take these, and Google's takes only some. */
const BOUNDS = ['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'minLength', 'maxLength', 'minItems', 'maxItems'];

/**
 * The part of JSON Schema that every provider enforces: each property required, no defaults and no bounds.
 * The answer is still validated by the zod schema, which accepts one that omits a property with a default.
 */
export function toStrictSchema(schema: z.ZodMiniType): JsonSchema {
  const { $schema: _dialect, ...strict } = z.toJSONSchema(schema, {
    io: 'output',
    override: ({ jsonSchema }) => {
      delete jsonSchema.default;
      if (jsonSchema.properties) jsonSchema.required = Object.keys(jsonSchema.properties);
      for (const bound of BOUNDS.filter((name) => name in jsonSchema)) {
        jsonSchema.description = [jsonSchema.description, `${bound}: ${jsonSchema[bound]}`].filter(Boolean).join('; ');
        delete jsonSchema[bound];
      }
    },
  });
  return strict;
}

/** For services that do not show the schema to the model. */
export function withSchema(system: string, schema: JsonSchema): string {
  return `${system}\n\nAnswer with one JSON object that follows this JSON Schema:\n${JSON.stringify(schema)}`;
}
