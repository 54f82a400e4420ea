import * as z from 'zod/mini';

// A variable or an argument is always text, so each schema also takes its value spelled out.

const FLAG_WORDS = new Map([
  ...['1', 'true', 'yes', 'on'].map((word) => [word, true] as const),
  ...['0', 'false', 'no', 'off'].map((word) => [word, false] as const),
]);

export function oneOf<T extends string>(values: T[]): z.ZodMiniType<T> {
  return z.pipe(z.string().check(z.toLowerCase()), z.literal(values));
}

export function whole(least: number, most: number): z.ZodMiniType<number> {
  const fromDigits = (value: unknown): unknown => (typeof value === 'string' && /^\d+$/.test(value) ? Number(value) : value);
  return z.pipe(z.transform(fromDigits), z.int().check(z.gte(least), z.lte(most)));
}

export function decimal(least: number, most: number): z.ZodMiniType<number> {
  const fromDigits = (value: unknown): unknown =>
    typeof value === 'string' && /^\d*\.?\d+$/.test(value) ? Number(value) : value;
  return z.pipe(z.transform(fromDigits), z.number().check(z.gte(least), z.lte(most)));
}

export function flag(): z.ZodMiniType<boolean> {
  const fromWord = (value: unknown): boolean | undefined => FLAG_WORDS.get(String(value).toLowerCase());
  return z.pipe(z.transform(fromWord), z.boolean());
}

export function percentages(): z.ZodMiniType<number[]> {
  const split = (value: unknown): number[] =>
    /^(?:off|none)$/i.test(String(value)) ? [] : (String(value).match(/[^\s,%[\]]+/g) ?? []).map(Number);
  return z.pipe(z.transform(split), z.array(z.number().check(z.gte(1), z.lte(100))).check(z.maxLength(10)));
}

export function text(pattern: RegExp): z.ZodMiniType<string> {
  return z.string().check(z.regex(pattern));
}
