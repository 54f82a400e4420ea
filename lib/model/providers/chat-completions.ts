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

/** An empty account answers 429, like a rate limit, and moderation answers 400, like a bad request. */
function explain({ type, code }: Record<string, unknown>): ModelFailure | undefined {
  const names = [type, code];
  if (names.includes('content_filter')) return REFUSED;
  const isEmpty = names.includes('insufficient_quota') || names.includes('exceeded_current_quota_error');
  return isEmpty ? fail('limit', 'the account has no credit left') : undefined;
}
