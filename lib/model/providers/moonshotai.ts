import { findAddress } from '../http.ts';
import type { Provider } from '../provider.ts';
import { askInJsonMode } from './chat-completions.ts';

export const moonshotai: Provider = {
  smallModel: 'kimi-k2.6',
  keyVariables: ['MOONSHOT_API_KEY'],
  ask: (request) =>
    askInJsonMode(
      findAddress(request.baseUrl, ['MOONSHOT_BASE_URL'], 'https://api.moonshot.ai/v1'),
      request,
      leastThinking(request.model),
    ),
};

/** K2.6 can stop thinking, and K2.7 Code answers that request with an error. K3 always thinks, by default as hard as it can. */
function leastThinking(model: string): object {
  if (/kimi-k3\b/i.test(model)) return { reasoning_effort: 'low' };
  return /kimi-k2\.[56]$/i.test(model) ? { thinking: { type: 'disabled' } } : {};
}
