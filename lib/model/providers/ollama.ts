import { numberOf, recordOf } from '../../base/json.ts';
import { estimateTokens } from '../../base/text.ts';
import { findAddress, postJson } from '../http.ts';
import { CUT_OFF, fail, MAX_ANSWER_TOKENS, type Provider, replyFromText } from '../provider.ts';
import { withSchema } from '../schema.ts';

/** Ollama reloads the model whenever the size of its context changes, so sizes come in large steps. */
const CONTEXT_STEP = 16_384;

/** Ollama's own API: the OpenAI-compatible one cannot enlarge the default context of 4k, past which a prompt is cut. */
export const ollama: Provider = {
  smallModel: 'gemma3',
  async ask({ system, prompt, schema, model, baseUrl, timeoutMs }) {
    // OLLAMA_HOST also says where the server listens, so a variable that is only for clients comes first.
    const base = toUrl(findAddress(baseUrl, ['OLLAMA_BASE_URL', 'OLLAMA_HOST'], '127.0.0.1')).replace(/\/(?:api|v1)$/, '');
    const instructions = withSchema(system, schema);
    const tokens = estimateTokens(instructions + prompt) + MAX_ANSWER_TOKENS;
    const reply = await postJson({
      url: `${base}/api/chat`,
      headers: {},
      body: {
        model,
        messages: [
          { role: 'system', content: instructions },
          { role: 'user', content: prompt },
        ],
        format: schema,
        stream: false,
        think: false,
        options: { temperature: 0, num_predict: MAX_ANSWER_TOKENS, num_ctx: Math.ceil(tokens / CONTEXT_STEP) * CONTEXT_STEP },
      },
      timeoutMs,
      // Whoever picks a local model wants the conversation to stay on the machine.
      direct: /^https?:\/\/(?:localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1?\])(?:[:/]|$)/i.test(base),
      explain: ({ message }, status) =>
        status === 404 && /model/.test(String(message))
          ? fail('setup', `Ollama does not have the model; run "ollama pull ${model}"`)
          : undefined,
    });
    if (!reply.ok) return reply;
    const { message, done_reason: finish, prompt_eval_count: input, eval_count: output } = reply.body;
    if (finish === 'length') return CUT_OFF;
    return replyFromText(recordOf(message).content, { inputTokens: numberOf(input), outputTokens: numberOf(output) });
  },
};

/** `OLLAMA_HOST` may leave out the scheme, and then the host or the port too. */
function toUrl(host: string): string {
  if (host.includes('://')) return host;
  return `http://${host.startsWith(':') ? '127.0.0.1' : ''}${host}${/:\d+(?:\/|$)/.test(host) ? '' : ':11434'}`;
}
