import { findAddress } from '../http.ts';
import type { Provider } from '../provider.ts';
import { askChatCompletions } from './chat-completions.ts';

export const openai: Provider = {
  smallModel: 'gpt-5.4-mini',
  keyVariables: ['OPENAI_API_KEY'],
  ask: (request) =>
    askChatCompletions(findAddress(request.baseUrl, 'OPENAI_BASE_URL', 'https://api.openai.com/v1'), request, {
      response_format: { type: 'json_schema', json_schema: { name: 'answer', strict: true, schema: request.schema } },
    }),
};
