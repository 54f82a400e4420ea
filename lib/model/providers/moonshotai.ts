import { findAddress } from '../http.ts';
import type { Provider } from '../provider.ts';
import { withSchema } from '../schema.ts';
import { askChatCompletions } from './chat-completions.ts';

const SMALL_MODEL = 'kimi-k2.6';

export const moonshotai: Provider = {
  smallModel: SMALL_MODEL,
  keyVariables: ['MOONSHOT_API_KEY'],
  ask: (request) =>
    askChatCompletions(
      findAddress(request.baseUrl, 'MOONSHOT_BASE_URL', 'https://api.moonshot.ai/v1'),
      // JSON Mode promises an object, and takes its shape from the prompt.
      { ...request, system: withSchema(request.system, request.schema) },
      // Some Kimi models cannot stop thinking.
      { response_format: { type: 'json_object' }, ...(request.model === SMALL_MODEL && { thinking: { type: 'disabled' } }) },
    ),
};
