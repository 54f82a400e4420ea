import { printable } from '../base/text.ts';
import { dropPrivate } from './private-spans.ts';

// Set up on first use: most hooks answer from the cache, and redact nothing.
let findSecrets: typeof import('./find-secrets.ts').findSecrets | undefined;

export const REDACTED = '[REDACTED]';

/** Text that may reach a file, git or a model: no secrets, no `<private>` spans and no control characters. */
export const redact = (text: string): string => clean(text, false);

/** The same for one message of a conversation, where an unclosed `<private>` takes all that follows it. */
export const redactMessage = (text: string): string => clean(text, true);

function clean(original: string, isMessage: boolean): string {
  // Half a surrogate pair would not survive being written as UTF-8.
  const text = dropPrivate(printable(original), isMessage).replace(/\p{Cs}/gu, '\ufffd');
  return withoutSecrets(text);
}

/** Only the secrets go. This is for text that is stored already. */
export function withoutSecrets(text: string): string {
  findSecrets ??= (require('./find-secrets.ts') as typeof import('./find-secrets.ts')).findSecrets;
  let result = '';
  let done = 0;
  for (const [start, end] of findSecrets(text)) {
    if (start >= done) result += text.slice(done, start) + REDACTED;
    done = Math.max(done, end);
  }
  return result + text.slice(done);
}
