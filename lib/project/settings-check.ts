import * as z from 'zod/mini';
import type { Shape } from './settings-schema.ts';

/** The value that a typed one stands for, or `undefined` if it does not have the setting's shape. */
export function checkValue(shape: Shape, typed: unknown): unknown {
  const value = typeof typed === 'string' ? typed.trim() : typed;
  return schemaOf(shape).safeParse(coerce(shape, value)).data;
}

function schemaOf(shape: Shape): z.ZodMiniType {
  switch (shape.type) {
    case 'choice':
      return z.literal(shape.values);
    case 'whole':
      return z.int().check(z.gte(shape.least), z.lte(shape.most));
    case 'flag':
      return z.boolean();
    case 'percentages':
      return z.array(z.number().check(z.gte(1), z.lte(100))).check(z.maxLength(10));
    case 'text':
      return z.string().check(z.regex(shape.pattern));
  }
}

/** A variable or an argument is always text. */
function coerce({ type }: Shape, value: unknown): unknown {
  const text = String(value);
  if (type === 'choice') return typeof value === 'string' ? value.toLowerCase() : value;
  if (type === 'whole') return typeof value === 'string' && /^\d+$/.test(value) ? Number(value) : value;
  if (type === 'flag') return /^(?:1|true|yes|on)$/i.test(text) || (/^(?:0|false|no|off)$/i.test(text) ? false : value);
  if (type !== 'percentages') return value;
  return /^(?:off|none)$/i.test(text)
    ? []
    : text
        .split(/[\s,%[\]]+/)
        .filter(Boolean)
        .map(Number);
}
