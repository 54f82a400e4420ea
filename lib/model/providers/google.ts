import { numberOf, recordOf, recordsOf } from '../../base/json.ts';
import { findAddress, postJson } from '../http.ts';
import {
  CUT_OFF,
  fail,
  failureForStatus,
  MAX_ANSWER_TOKENS,
  type ModelFailure,
  type Provider,
  REFUSED,
  replyFromText,
} from '../provider.ts';

const BLOCKED = ['SAFETY', 'RECITATION', 'LANGUAGE', 'BLOCKLIST', 'PROHIBITED_CONTENT', 'SPII'];

export const google: Provider = {
  smallModel: 'gemini-flash-lite-latest',
  // In the order of Google's own SDK, and then the variable of Vercel's AI SDK.
  keyVariables: ['GOOGLE_API_KEY', 'GEMINI_API_KEY', 'GOOGLE_GENERATIVE_AI_API_KEY'],
  async ask({ system, prompt, schema, model, baseUrl, key, timeoutMs }) {
    const base = findAddress(baseUrl, ['GOOGLE_GEMINI_BASE_URL'], 'https://generativelanguage.googleapis.com');
    const version = /\/v1(?:alpha|beta)?$/.test(base) ? '' : '/v1beta';
    const reply = await postJson({
      url: `${base}${version}/models/${encodeURIComponent(model.replace(/^models\//, ''))}:generateContent`,
      headers: { 'x-goog-api-key': key },
      body: {
        systemInstruction: { parts: [{ text: system }] },
        contents: [{ role: 'user', parts: [{ text: prompt }] }],
        generationConfig: {
          maxOutputTokens: MAX_ANSWER_TOKENS,
          responseMimeType: 'application/json',
          responseJsonSchema: schema,
        },
      },
      timeoutMs,
      explain,
    });
    if (!reply.ok) return reply;
    const { content, finishReason: finish } = recordsOf(reply.body.candidates)[0] ?? {};
    if (recordOf(reply.body.promptFeedback).blockReason || BLOCKED.includes(String(finish))) return REFUSED;
    if (finish === 'MAX_TOKENS') return CUT_OFF;
    const text = recordsOf(recordOf(content).parts).map((part) => (part.thought ? '' : part.text));
    const used = recordOf(reply.body.usageMetadata);
    return replyFromText(text.join(''), {
      inputTokens: numberOf(used.promptTokenCount),
      outputTokens: (numberOf(used.candidatesTokenCount) ?? 0) + (numberOf(used.thoughtsTokenCount) ?? 0),
    });
  },
};

/** A bad key answers 400, and the time to wait comes in the body instead of a header. */
function explain({ details }: Record<string, unknown>, status: number): ModelFailure | undefined {
  const facts = recordsOf(details);
  if (facts.some(({ reason }) => reason === 'API_KEY_INVALID')) return fail('auth', `the API key was refused (${status})`);
  const waitSecs = facts.map(({ retryDelay }) => Number.parseFloat(String(retryDelay))).find((seconds) => seconds >= 0);
  return waitSecs === undefined ? undefined : failureForStatus(status, waitSecs);
}
