// For JSON whose shape nobody has promised.

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export const numberOf = (value: unknown): number | undefined => (typeof value === 'number' ? value : undefined);
export const stringOf = (value: unknown): string => (typeof value === 'string' ? value : '');
export const recordOf = (value: unknown): Record<string, unknown> => (isRecord(value) ? value : {});
export const recordsOf = (value: unknown): Record<string, unknown>[] => (Array.isArray(value) ? value.filter(isRecord) : []);

/** The value in a JSON text, or `undefined` if it is damaged. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The object in a JSON text, or `undefined` if it holds anything else. */
export function parseObject(text: string): Record<string, unknown> | undefined {
  const value = parseJson(text);
  return isRecord(value) ? value : undefined;
}

/** The objects among the lines of a text. Any other line is passed over. */
export const parseObjectLines = (text: string): Record<string, unknown>[] => recordsOf(text.split('\n').map(parseJson));

/** A copy with each text in it changed. A `Date`, which YAML makes of a time, stays one. */
export function mapStrings<T>(value: T, change: (text: string) => string): T {
  if (typeof value === 'string') return change(value) as T;
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change)) as T;
  if (!isRecord(value) || value instanceof Date) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapStrings(item, change)])) as T;
}

/** `{"git": {"lessons": …}}` and `{"git.lessons": …}` mean the same. */
export function flatten(file: Record<string, unknown>): Record<string, unknown> {
  const pairs = Object.entries(file).flatMap(([key, value]) =>
    isRecord(value) ? Object.entries(value).map(([inner, leaf]) => [`${key}.${inner}`, leaf]) : [[key, value]],
  );
  return Object.fromEntries(pairs);
}
