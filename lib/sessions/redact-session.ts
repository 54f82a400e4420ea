import { mapStrings } from '../base/json.ts';
import { withoutSecrets } from '../redact/redact.ts';
import { parseSession, renderSession, type Turn } from './session-file.ts';
import { rewriteWords } from './turn-body.ts';

/** Today's rules on a turn that was stored under earlier ones. */
export const redactTurn = (turn: Turn): Turn => ({ ...turn, body: rewriteWords(turn, withoutSecrets) });

/**
 * The same on a session's file, part by part, so that no secret is sought across its headings. A file with none is left byte
 * for byte. `known` has the turns that were done before, which each later version of a session repeats.
 */
export function redactSessionText(text: string, known: Map<string, string> = new Map()): string {
  const session = parseSession('', text);
  const turns = session.turns.map((turn) => {
    const key = turn.role + turn.body;
    const body = known.get(key) ?? redactTurn(turn).body;
    known.set(key, body);
    return { ...turn, body };
  });
  const { fields, preamble, summary } = session;
  const opening = mapStrings({ fields, preamble, summary }, withoutSecrets);
  const isSame =
    turns.every(({ body }, index) => body === session.turns[index]?.body) &&
    JSON.stringify(opening) === JSON.stringify({ fields, preamble, summary });
  return isSame ? text : renderSession({ ...session, ...opening, turns });
}
