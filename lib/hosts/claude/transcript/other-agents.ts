import { isRecord, recordOf, recordsOf } from '../../../base/json.ts';
import type { Relayed } from '../../../sessions/turn-body.ts';

// What other agents say reaches a session as a user message, a queued prompt or a tool's result.

const MESSAGE_TAGS = '(?:teammate|cross-session|agent)-message|coordinator-task';
const OPENING = new RegExp(`<(${MESSAGE_TAGS}|(?:task|agent)-notification)(\\s[^>]{0,1000})?>`, 'g');
const INTRODUCED = new RegExp(String.raw`^\s*([^<?\x60\n]{1,200}[:.])\s*<(${MESSAGE_TAGS})\s`);
/** The sentence has changed between releases. In 2.1.358 it is "Another Claude session sent a message:". */
const HOSTS_VOICE = /\b(?:sent|sends|received|arrived|delivered|observed|incoming|new messages?|messages? from)\b/i;
const PERSONS_VOICE = /\b(?:I|me|my|we|our|please)\b/i;
const SENDER = /\s(?:from-name|teammate_id|from|name)="([^"]*)"/g;
/** Teammates also exchange notices, such as that one is idle. */
const PROTOCOL = /^\{\s*"type"\s*:/;
const HAND_BACK = /^[\s\S]*?^\[Subagent hand-back\].*\n/m;
const TRAILER = /^agentId: \w+ \(/m;

export const runsSubagent = (tool: string): boolean => tool === 'Agent' || tool === 'Task';

/** Whether the text is another agent's message, after a sentence with which the host introduces it. */
export function isIntroducedMessage(text: string): boolean {
  const [, sentence = '', tag] = INTRODUCED.exec(text) ?? [];
  return HOSTS_VOICE.test(sentence) && !PERSONS_VOICE.test(sentence) && text.includes(`</${tag}>`);
}

/** The messages and reports in a text that no person typed. */
export function relayedInText(message: string, origin: unknown): Relayed[] {
  const text = message.replace(/^\s*(?:<system-reminder>\s*)?/, '');
  const isPeers = isRecord(origin) && origin.kind === 'peer';
  const found: Relayed[] = [];
  let end = 0;
  for (const { 0: opening, 1: tag = '', 2: attributes = '', index } of text.matchAll(OPENING)) {
    if (index < end) continue;
    // Anywhere else, as in a skill or a summary, the tag is only spoken of.
    if (end === 0 && index > 0 && !isPeers && !isIntroducedMessage(text)) break;
    end = text.indexOf(`</${tag}>`, index);
    if (end === -1) break;
    const inner = text.slice(index + opening.length, end).trim();
    if (tag.endsWith('notification')) found.push(reportInNotification(inner));
    else if (!PROTOCOL.test(inner)) found.push({ kind: 'message', from: senderIn(attributes), text: inner });
  }
  if (isPeers && end <= 0) found.push({ kind: 'message', from: '', text });
  return found.filter((relayed) => relayed.text !== '');
}

/** The report in the result of a call that ran a subagent to its end, or fetched a background one's. */
export function reportInResult(tool: string, task: string, text: string, details: unknown): Relayed[] {
  const { status, content, task: fetched } = recordOf(details);
  const report = (from: unknown, words: unknown): Relayed[] =>
    typeof words === 'string' && words.trim() !== '' ? [{ kind: 'report', from: String(from ?? ''), text: words.trim() }] : [];
  if (tool === 'TaskOutput' && isRecord(fetched) && fetched.task_type === 'local_agent' && fetched.status === 'completed')
    return report(fetched.description, fetched.result ?? fetched.output);
  if (!runsSubagent(tool)) return [];
  if ((status ?? 'completed') !== 'completed' || /^(?:Async agent launched|Spawned) successfully/.test(text)) return [];
  const blocks = recordsOf(content).flatMap((block) => (typeof block.text === 'string' ? block.text : []));
  // The text that the model gets has the host's frame around it.
  return report(task, blocks.length > 0 ? blocks.join('\n') : text.replace(HAND_BACK, '').split(TRAILER)[0]);
}

/** A background command's notification has no result. */
function reportInNotification(inner: string): Relayed {
  const [start, end] = [inner.indexOf('<result>'), inner.lastIndexOf('</result>')];
  const summary = /<summary>([^<]*)<\/summary>/.exec(inner)?.[1] ?? '';
  const text = start === -1 || end < start ? '' : inner.slice(start + '<result>'.length, end).trim();
  return { kind: 'report', from: /"(.*)"/.exec(summary)?.[1] ?? summary, text };
}

/** `from` may be an address, so a name beside it is better. */
function senderIn(attributes: string): string {
  const named = [...attributes.matchAll(SENDER)];
  return (named.find(([attribute]) => !attribute.includes('from=')) ?? named[0])?.[1] ?? '';
}
