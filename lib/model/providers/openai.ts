import { uptime } from '../../base/wait.ts';
import { findAddress } from '../http.ts';
import type { Provider } from '../provider.ts';
import { askChatCompletions, askInJsonMode, FORMAT_REFUSED } from './chat-completions.ts';

export const openai: Provider = {
  smallModel: 'gpt-5.4-mini',
  keyVariables: ['OPENAI_API_KEY'],
  async ask(request) {
    const base = findAddress(request.baseUrl, ['OPENAI_BASE_URL'], 'https://api.openai.com/v1');
    const end = uptime() + request.timeoutMs;
    const reply = await askChatCompletions(base, request, {
      response_format: { type: 'json_schema', json_schema: { name: 'answer', strict: true, schema: request.schema } },
    });
    // Many compatible servers, such as DeepSeek's, have only the older JSON mode.
    if (reply !== FORMAT_REFUSED) return reply;
    return askInJsonMode(base, { ...request, timeoutMs: Math.max(1, Math.ceil(end - uptime())) });
  },
};
