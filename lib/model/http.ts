import type * as Undici from 'undici';
import { codeOf, isRecord } from '../base/errors.ts';
import { sleep } from '../base/wait.ts';
import { fail, failureForStatus, type ModelFailure } from './provider.ts';

export type HttpReply = { ok: true; body: Record<string, unknown> } | ModelFailure;

const MAX_RESPONSE_BYTES = 4 * 1024 * 1024;
/** A longer `retry-after` is left to the back-off, so that the worker can exit. */
const SHORT_WAIT_SECS = 5;

/** Posts JSON, through the proxy that the environment names. Redirects are not followed: they would carry the key along. */
export async function postJson(
  url: string,
  headers: Record<string, string>,
  body: object,
  timeoutMs: number,
): Promise<HttpReply> {
  const end = performance.now() + timeoutMs;
  const reply = await postOnce(url, headers, body, timeoutMs);
  const waitSecs = reply.ok ? undefined : reply.retryAfterSecs;
  if (waitSecs === undefined || waitSecs > SHORT_WAIT_SECS || performance.now() + (waitSecs + 1) * 1000 > end) return reply;
  await sleep(waitSecs * 1000 + 20);
  return postOnce(url, headers, body, Math.ceil(end - performance.now()));
}

async function postOnce(url: string, headers: Record<string, string>, body: object, timeoutMs: number): Promise<HttpReply> {
  const { EnvHttpProxyAgent, request }: typeof Undici = require('undici');
  const signal = AbortSignal.timeout(timeoutMs);
  let dispatcher: Undici.Dispatcher | undefined;
  try {
    dispatcher = new EnvHttpProxyAgent({ maxResponseSize: MAX_RESPONSE_BYTES });
    // undici does not look at the signal while it connects, so the deadline ends the connections too.
    signal.addEventListener('abort', () => dispatcher?.destroy().catch(() => {}));
    const response = await request(url, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...headers },
      body: JSON.stringify(body),
      dispatcher,
      signal,
    });
    const text = await response.body.text();
    if (response.statusCode !== 200) return failureForStatus(response.statusCode, retryAfter(response.headers['retry-after']));
    return parseBody(text);
  } catch (error) {
    if (signal.aborted) return fail('timeout', `no answer within ${Math.round(timeoutMs / 1000)} s`);
    return fail(
      'server',
      `${URL.canParse(url) ? new URL(url).host : 'the address'} could not be reached (${codeOf(error) ?? 'network error'})`,
    );
  } finally {
    await dispatcher?.destroy().catch(() => {});
  }
}

function parseBody(text: string): HttpReply {
  try {
    const body: unknown = JSON.parse(text);
    if (isRecord(body)) return { ok: true, body };
  } catch {
    // Reported below, like any other body that is not an object.
  }
  return fail('invalid', 'the service answered with something other than JSON; check "baseUrl"');
}

/** The header holds seconds or a date. */
function retryAfter(header: string | string[] | undefined): number | undefined {
  if (typeof header !== 'string') return undefined;
  const seconds = /^[\d.]+$/.test(header) ? Number(header) : (Date.parse(header) - Date.now()) / 1000;
  return Number.isNaN(seconds) ? undefined : Math.max(0, seconds);
}
