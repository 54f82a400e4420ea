import { numberOf, recordOf, recordsOf } from '../../base/json.ts';
import { readKey } from '../../project/settings.ts';
import { findAddress, postJson } from '../http.ts';
import { CUT_OFF, LIMIT_REACHED, MAX_ANSWER_TOKENS, type Provider, REFUSED, replyFromText, WRONG_SHAPE } from '../provider.ts';

const TOKEN = 'ANTHROPIC_AUTH_TOKEN';
const SMALL_MODEL = 'claude-haiku-5-5';

export const anthropic: Provider = {
  smallModel: SMALL_MODEL,
  // In Claude Code's order. The token is a gateway's, and goes in another header.
  keyVariables: [TOKEN, 'ANTHROPIC_API_KEY'],
  async ask({ system, prompt, schema, model, baseUrl, key, timeoutMs }) {
    const base = findAddress(baseUrl, ['ANTHROPIC_BASE_URL'], 'https://api.anthropic.com').replace(/\/v1$/, '');
    const reply = await postJson({
      url: `${base}/v1/messages`,
      headers: {
        ...(key === readKey(TOKEN)?.trim() ? { authorization: `Bearer ${key}` } : { 'x-api-key': key }),
        'anthropic-version': '2023-06-01',
      },
      body: {
        model,
        max_tokens: MAX_ANSWER_TOKENS,
        system,
        messages: [{ role: 'user', content: prompt }],
        // Not every model takes `effort`.
        output_config: { format: { type: 'json_schema', schema }, ...(model === SMALL_MODEL && { effort: 'low' }) },
      },
      timeoutMs,
      explain: ({ message }) => (/credit balance|usage limits?\b/i.test(String(message)) ? LIMIT_REACHED : undefined),
    });
    if (!reply.ok) return reply;
    const { content, stop_reason: stop, usage } = reply.body;
    if (stop === 'refusal') return REFUSED;
    if (stop === 'max_tokens' || stop === 'model_context_window_exceeded') return CUT_OFF;
    if (stop === 'schema_enforcement_failed') return WRONG_SHAPE;
    const text = recordsOf(content).map((block) => (block.type === 'text' ? block.text : ''));
    const used = recordOf(usage);
    return replyFromText(text.join(''), { inputTokens: numberOf(used.input_tokens), outputTokens: numberOf(used.output_tokens) });
  },
};
