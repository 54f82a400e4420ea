import type { JsonSchema } from './schema.ts';

/** What served a session, in its client's own names. One client can lead to many vendors, or to the user's own machine. */
export interface RanOn {
  service: string;
  model: string;
}

export interface ModelRequest {
  system: string;
  prompt: string;
  schema: JsonSchema;
  model: string;
  /** Set if the call is about a session of this very client's, and the user has chosen no model. */
  ranOn?: RanOn;
  /** `''` for the provider's own address. */
  baseUrl: string;
  /** `''` for a provider that takes none. */
  key: string;
  timeoutMs: number;
}

export interface Usage {
  /** The one that answered, if the provider chose it. */
  model?: string;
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
  /** Where to look for the key, if it needs one. The first that is set wins. */
  keyVariables?: string[];
  /** For an agent's own client: where it is. */
  findClient?(): string | undefined;
  /** Why it cannot be trusted to send one of its own sessions where that session went. */
  declines?(ranOn: RanOn | undefined): string | undefined;
  ask(request: ModelRequest): Promise<ModelReply>;
}

/** Room for the model's thinking as well as its answer. */
export const MAX_ANSWER_TOKENS = 8_000;

export const REFUSED = fail('refused', 'the model refused to answer');
export const CUT_OFF = fail('invalid', 'the answer was cut off at the token limit');
export const LIMIT_REACHED = fail('limit', 'a usage limit was reached');
export const WRONG_SHAPE = fail('invalid', 'the model gave no answer of the right shape');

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

const THINKING_END = /<\/(?:think|thinking|thought|reasoning)>\s*(?:\{|```|$)/;

/** The JSON in a model's text, which some servers wrap in a code fence, and some put after the model's thinking. */
export function replyFromText(text: unknown, usage: Usage): ModelReply {
  if (typeof text !== 'string' || text.trim() === '') return fail('invalid', 'the model gave an empty answer');
  // A chat template may have opened the thinking itself, so that only its end is in the text.
  const answer = /^\s*(?:\{|```)/.test(text) ? text : text.slice(text.search(THINKING_END) + 1).replace(/^\/\w+>/, '');
  try {
    return { ok: true, value: JSON.parse(answer.trim().replace(/^```(?:json)?|```$/g, '')), usage };
  } catch {
    if (/\b(?:usage|rate|weekly|session|hour|your) limit\b|credit balance/i.test(answer.slice(0, 300))) {
      return LIMIT_REACHED;
    }
    return fail('invalid', 'the model answered with prose or broken JSON');
  }
}
