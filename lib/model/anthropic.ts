import { isRecord } from '../base/errors.ts';
import { readKey } from '../base/settings.ts';
import { postJson } from './http.ts';
import { fail, numberOf, type Provider, replyFromText } from './provider.ts';

/** Room for the model's thinking as well as its answer. */
const MAX_TOKENS = 8_000;

export const anthropic: Provider = {
  smallModel: 'claude-haiku-5-5',
  async ask({ system, prompt, schema, model, baseUrl, timeoutMs }) {
    const key = readKey('ANTHROPIC_API_KEY');
    if (!key) return fail('setup', 'ANTHROPIC_API_KEY is not set, in the environment or in the .env beside your settings');
    // A key that was issued for a gateway must go to that gateway.
    const base = (baseUrl || readKey('ANTHROPIC_BASE_URL') || 'https://api.anthropic.com').replace(/(?:\/v1)?\/*$/, '');
    const reply = await postJson(
      `${base}/v1/messages`,
      { 'x-api-key': key, 'anthropic-version': '2023-06-01' },
      {
        model,
        max_tokens: MAX_TOKENS,
        system,
        messages: [{ role: 'user', content: prompt }],
        output_config: { format: { type: 'json_schema', schema } },
      },
      timeoutMs,
    );
    if (!reply.ok) return reply;
    const { content, stop_reason: stop, usage } = reply.body;
    if (stop === 'refusal') return fail('refused', 'the model refused to answer');
    if (stop === 'max_tokens') return fail('invalid', 'the answer was cut off at the token limit');
    const blocks = Array.isArray(content) ? content.filter(isRecord) : [];
    const text = blocks.map((block) => (block.type === 'text' ? block.text : '')).join('');
    const used = isRecord(usage) ? usage : {};
    return replyFromText(text, { inputTokens: numberOf(used.input_tokens), outputTokens: numberOf(used.output_tokens) });
  },
};
