import { stat } from '../../base/files.ts';
import { recordOf } from '../../base/json.ts';
import { MEGABYTE } from '../../base/units.ts';
import { readJsonLines } from '../common/json-lines.ts';
import type { Circumstances } from '../host.ts';
import { removedIds, textsOf } from './chats.ts';

// The envelope comes with a prompt. What SessionStart gives is ignored after /clear, and under -p it is glued to the prompt,
// which a resumed session then drops with the user's words.

const LOOK_BACK = 8 * MEGABYTE;
const ENVELOPE = '&lt;persistent-memory part=';

/** Nothing while a prompt in the context holds the envelope. A compression, a rewind or a failed request may take that prompt. */
export function findBareContext(chat: string): Circumstances['bareContext'] {
  const stats = stat(chat);
  const from = Math.max(0, (stats?.size ?? 0) - LOOK_BACK);
  let bare: Circumstances['bareContext'] = from === 0 ? { name: 'start', start: 'new' } : undefined;
  /** The message that holds it, and those after. */
  let held: unknown[] = [];
  for (const { values, end } of stats?.isFile() ? readJsonLines(chat, from) : []) {
    for (const entry of values) {
      const { id, type, content, $set, $rewindTo } = entry;
      const isRewound = held.length > 0 && $rewindTo !== undefined && held.indexOf($rewindTo) < 1;
      // The id is set again at a compression, and at a resume, when the memory may have changed.
      if (recordOf($set).sessionId || isRewound || removedIds(entry).includes(held[0]))
        [bare, held] = [{ name: String(end), start: 'continued' }, []];
      else if (type === 'user' && textsOf(content).some((text) => text.startsWith('<hook_context>') && text.includes(ENVELOPE)))
        [bare, held] = [undefined, [id]];
      else if (id && held.length > 0 && !held.includes(id)) held.push(id);
    }
  }
  return bare;
}
