import type * as Undici from 'undici';
import { codeOf } from '../base/errors.ts';
import { isRecord, parseObject } from '../base/json.ts';
import { MEGABYTE } from '../base/units.ts';
import { sleep, uptime } from '../base/wait.ts';
import { readKey } from '../project/settings.ts';
import { fail, failureForStatus, type ModelFailure } from './provider.ts';

export interface Post {
  url: string;
  headers: Record<string, string>;
  body: object;
  timeoutMs: number;
  /** Ignores the proxy variables. */
  direct?: boolean;
  /** Reads the `error` of a failing response, where the status alone would mislead. */
  explain: (error: Record<string, unknown>, status: number) => ModelFailure | undefined;
}

export type HttpReply = { ok: true; body: Record<string, unknown> } | ModelFailure;

const MAX_RESPONSE_BYTES = 4 * MEGABYTE;
/** A longer `retry-after` is left to the back-off, so that the worker can exit. */
const SHORT_WAIT_SECS = 5;

/** The provider's own variable counts too, since a key that was issued for a gateway must go to that gateway. */
export function findAddress(baseUrl: string, variables: string[], fallback: string): string {
  return (baseUrl || variables.map(readKey).find(Boolean) || fallback).trim().replace(/\/+$/, '');
}

/** Posts JSON, through the proxy that the environment names. Redirects are not followed: they would carry the key along. */
export async function postJson(post: Post): Promise<HttpReply> {
  const end = uptime() + post.timeoutMs;
  const reply = await postOnce(post);
  const waitSecs = reply.ok ? undefined : reply.retryAfterSecs;
  if (waitSecs === undefined || waitSecs > SHORT_WAIT_SECS || uptime() + (waitSecs + 1) * 1000 > end) return reply;
  await sleep(waitSecs * 1000 + 20);
  const again = await postOnce({ ...post, timeoutMs: Math.max(1, Math.ceil(end - uptime())) });
  // A short wait has not helped once, so it must not stand in for the back-off.
  return again.ok || (again.retryAfterSecs ?? 0) > SHORT_WAIT_SECS ? again : { ...again, retryAfterSecs: undefined };
}

async function postOnce({ url, headers, body, timeoutMs, direct, explain }: Post): Promise<HttpReply> {
  const { Agent, EnvHttpProxyAgent, request }: typeof Undici = require('undici');
  const signal = AbortSignal.timeout(timeoutMs);
  let dispatcher: Undici.Dispatcher | undefined;
  try {
    dispatcher = new (direct ? Agent : EnvHttpProxyAgent)({ maxResponseSize: MAX_RESPONSE_BYTES });
    // undici does not look at the signal while it connects, so the deadline ends the connections too.
    signal.addEventListener('abort', () => dispatcher?.destroy().catch(() => {}));
    const response = await request(url, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...headers },
      body: JSON.stringify(body),
      dispatcher,
      signal,
      // undici's own limits, of five minutes, are shorter than the longest deadline.
      headersTimeout: 0,
      bodyTimeout: 0,
    });
    const text = await response.body.text();
    const answer = parseObject(text);
    const status = response.statusCode;
    if (status !== 200) {
      const error = isRecord(answer?.error) ? answer.error : { message: answer?.error ?? text };
      return explain(error, status) ?? failureForStatus(status, retryAfter(response.headers['retry-after']));
    }
    return answer
      ? { ok: true, body: answer }
      : fail('invalid', 'the service answered with something other than JSON; check "baseUrl"');
  } catch (error) {
    if (signal.aborted) return fail('timeout', `no answer within ${Math.round(timeoutMs / 1000)} s`);
    if (codeOf(error) === 'UND_ERR_RES_EXCEEDED_MAX_SIZE') return fail('invalid', 'the answer was too large');
    return fail(
      'server',
      `${URL.canParse(url) ? new URL(url).host : 'the address'} could not be reached (${codeOf(error) ?? 'network error'})`,
    );
  } finally {
    await dispatcher?.destroy().catch(() => {});
  }
}

/** The header holds seconds or a date. */
function retryAfter(header: string | string[] | undefined): number | undefined {
  if (typeof header !== 'string') return undefined;
  const seconds = /^[\d.]+$/.test(header) ? Number(header) : (Date.parse(header) - Date.now()) / 1000;
  return Number.isNaN(seconds) ? undefined : Math.max(0, seconds);
}
