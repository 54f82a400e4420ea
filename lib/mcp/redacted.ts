import { isRecord } from '../base/json.ts';
import { redact } from '../redact/redact.ts';

/** A lesson that was written by hand may hold a secret or a `<private>` span, in any field. No hook gives those to a model. */
export function redacted<T>(value: T): T {
  if (typeof value === 'string') return redact(value) as T;
  if (Array.isArray(value)) return value.map(redacted) as T;
  return isRecord(value) ? (Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, redacted(inner)])) as T) : value;
}
