export interface ModelRequest {
  system: string;
  prompt: string;
  /** A JSON Schema in which every property is required. */
  schema: Record<string, unknown>;
  model: string;
  /** `''` for the provider's own address. */
  baseUrl: string;
  timeoutMs: number;
}

export interface Usage {
  inputTokens?: number;
  outputTokens?: number;
  costUsd?: number;
}

export type FailureKind =
  'off' | 'budget' | 'backoff' | 'setup' | 'auth' | 'limit' | 'server' | 'timeout' | 'refused' | 'invalid';

/** `message` is in our own words: whatever a failing model says is neither stored nor shown. */
export interface ModelFailure {
  ok: false;
  kind: FailureKind;
  message: string;
  retryAfterSecs?: number;
}

export type ModelReply = { ok: true; value: unknown; usage: Usage } | ModelFailure;

export interface Provider {
  smallModel: string;
  ask(request: ModelRequest): Promise<ModelReply>;
}

export function fail(kind: FailureKind, message: string, retryAfterSecs?: number): ModelFailure {
  return { ok: false, kind, message, retryAfterSecs };
}

export function failureForStatus(status: number, retryAfterSecs?: number): ModelFailure {
  if (status === 401 || status === 403) return fail('auth', `the login or API key was refused (${status})`);
  if (status === 402 || status === 429) return fail('limit', `a rate or usage limit was reached (${status})`, retryAfterSecs);
  if (status === 404) return fail('setup', 'the model or address was not found (404); check "model" and "baseUrl"');
  if (status === 529 || status === 503) return fail('server', `the service is overloaded (${status})`, retryAfterSecs);
  return fail(status >= 500 ? 'server' : 'setup', `the service answered with status ${status}`, retryAfterSecs);
}

/** The JSON in a model's text, which some servers wrap in a code fence. */
export function replyFromText(text: string, usage: Usage): ModelReply {
  try {
    return { ok: true, value: JSON.parse(text.trim().replace(/^```(?:json)?\s*|\s*```$/g, '')), usage };
  } catch {
    if (/\b(?:usage|rate|weekly|session|hour|your) limit\b|credit balance/i.test(text.slice(0, 300))) {
      return fail('limit', 'a usage limit was reached');
    }
    return fail('invalid', 'the model answered with prose or broken JSON');
  }
}

export const numberOf = (value: unknown): number | undefined => (typeof value === 'number' ? value : undefined);
