import { numberOf, recordOf, recordsOf } from '../../base/json.ts';
import { postJson } from '../http.ts';
import {
  CUT_OFF,
  fail,
  MAX_ANSWER_TOKENS,
  type ModelFailure,
  type ModelReply,
  type ModelRequest,
  REFUSED,
  replyFromText,
} from '../provider.ts';
import { withSchema } from '../schema.ts';

/** OpenAI's Chat Completions protocol, which other services speak too. `fields` are what differs between them. */
export async function askChatCompletions(base: string, request: ModelRequest, fields: object): Promise<ModelReply> {
  const { system, prompt, model, key, timeoutMs } = request;
  const reply = await postJson({
    url: `${base}${/^https?:\/\/[^/]+$/.test(base) ? '/v1' : ''}/chat/completions`,
    headers: { authorization: `Bearer ${key}` },
    body: {
      model,
      max_completion_tokens: MAX_ANSWER_TOKENS,
      messages: [
        { role: 'system', content: system },
        { role: 'user', content: prompt },
      ],
      ...fields,
    },
    timeoutMs,
    explain,
  });
  if (!reply.ok) return reply;
  const { message, finish_reason: finish } = recordsOf(reply.body.choices)[0] ?? {};
  const { content, refusal } = recordOf(message);
  if (refusal || finish === 'content_filter') return REFUSED;
  if (finish === 'length') return CUT_OFF;
  const used = recordOf(reply.body.usage);
  return replyFromText(content, { inputTokens: numberOf(used.prompt_tokens), outputTokens: numberOf(used.completion_tokens) });
}

export const FORMAT_REFUSED = fail('setup', 'the service takes neither a JSON schema nor JSON mode; check "model" and "baseUrl"');

/** JSON mode promises an object, and takes its shape from the prompt. */
export function askInJsonMode(base: string, request: ModelRequest, fields: object = {}): Promise<ModelReply> {
  const system = withSchema(request.system, request.schema);
  return askChatCompletions(base, { ...request, system }, { response_format: { type: 'json_object' }, ...fields });
}

/** An empty account answers 429, like a rate limit, and moderation answers 400, like a bad request. */
function explain({ type, code, message, param }: Record<string, unknown>, status: number): ModelFailure | undefined {
  const names = [type, code];
  if (names.includes('content_filter')) return REFUSED;
  const namesFormat = /response.?format|json.?(?:schema|object|mode)|structured.?output/i.test(JSON.stringify([message, param]));
  if (namesFormat && [400, 404, 422, 500, 501].includes(status)) return FORMAT_REFUSED;
  const isEmpty = names.includes('insufficient_quota') || names.includes('exceeded_current_quota_error');
  return isEmpty ? fail('limit', 'the account has no credit left') : undefined;
}
