import { isIntroducedMessage } from './other-agents.ts';

// Claude Code files much of its own text as `user` messages. This tells it from what a person typed.

/** Elements that make up a whole message, with whatever the host says after them. */
const NOTICE_TAGS = [
  '(?:task|bash|agent)-notification',
  '(?:teammate|cross-session|agent|non-user)-message',
  'coordinator-task',
  'webhook-payload',
  'channel(?= source=")',
].join('|');
/** Elements that the host or an editor puts before or after what was typed. */
const MACHINE_TAGS = [
  NOTICE_TAGS,
  'system[-_](?:reminder|instruction|note)',
  'ide_[a-z_]{1,30}',
  'terminal(?= name=")',
  'browser(?= tabGroupId=")',
  'browser_instruction',
  '(?:launch|mobile-simulator)-selected-element',
  'local-command-[a-z]{1,20}',
  'bash-(?:stdout|stderr|exit-code)',
  '(?:user-prompt-submit|session-start|post-tool-use)-hook',
  'new-diagnostics',
  'mcp-resource',
  'tick',
  '(?:persistent|recalled)-memory',
].join('|');
const LEADING_TAG = new RegExp(`^<(${MACHINE_TAGS})(?:\\s[^>]{0,500})?>`);
const NOTICE = new RegExp(`^\\s*<(?:${NOTICE_TAGS})[\\s>]`);
const INTERRUPTION = /^\[(?:Request interrupted|Tool call (?:interrupted|skipped|stopped|did not)|This turn ended)[^\]]{0,400}\]/;
const PASTE_MARK = /<pasted_content id="\w{1,40}">\n?|\n?<\/pasted_content(?: id="\w{1,40}")?>/g;

const MACHINE_OPENING = new RegExp(
  `^(?:${[
    String.raw`\[Image(?::| source:) [^\n]*\]$`,
    String.raw`Tool loaded\.$`,
    String.raw`\(no content\)$`,
    'Caveat: The messages below were generated',
    'This session is being continued from a previous conversation',
    'Your task is to create a detailed summary of the conversation so far',
    String.raw`Continue from where you left off\. This session moved`,
    'Claude Code restarted (?:in the middle of your last turn|while this work was running)',
    'Operation stopped by hook',
    String.raw`[\w:]{1,80} (?:hook|operation) feedback:\n`,
    'UserPromptSubmit operation blocked by hook',
    'Base directory for this skill:',
    'The user wants to clarify these questions',
    'The agent proposed a plan that was rejected by the user',
    String.raw`Unknown (?:slash command|skill|command): \S+$`,
    String.raw`Commands are in the form \x60/command`,
  ].join('|')})`,
);

/** The part of a user message that a person typed, or `''`. Newer clients vouch for a person, who may paste anything. */
export function typedText(message: string, isVouchedFor: boolean = false): string {
  if (!isVouchedFor && NOTICE.test(message)) return '';
  const text = withoutMachineTags(message).replace(INTERRUPTION, '').replace(PASTE_MARK, '').trim();
  if (!isVouchedFor && (MACHINE_OPENING.test(text) || isIntroducedMessage(message))) return '';
  if (/^<command-(?:name|message)>/.test(text)) return typedCommand(text);
  if (text.startsWith('<bash-input>')) return `!${inside(text, 'bash-input')}`;
  if (text.startsWith('<user-memory-input>')) return inside(text, 'user-memory-input');
  return text;
}

/** An approved plan comes back as a user message, though the agent wrote all but the feedback on it. */
export function splitPlan(message: string, isMarked: boolean): { plan: string; feedback: string } | undefined {
  const opening = 'Implement the following plan:\n\n';
  if (!message.startsWith(opening)) return undefined;
  const [withHint = '', feedback] = message.slice(opening.length).split('\n\nUser feedback on this plan: ');
  const [plan = '', hint] = withHint.split('\nIf you need specific details from before exiting plan mode');
  return isMarked || hint !== undefined || feedback !== undefined ? { plan, feedback: feedback ?? '' } : undefined;
}

/** Only whole elements at either end go: in the middle of a prompt, a tag is something the person wrote about. */
export function withoutMachineTags(message: string): string {
  let text = message.trim();
  for (let tag = LEADING_TAG.exec(text)?.[1]; tag; tag = LEADING_TAG.exec(text)?.[1]) {
    const end = text.indexOf(`</${tag}>`);
    if (end === -1) break;
    text = text.slice(end + `</${tag}>`.length).trimStart();
  }
  while (text.endsWith('>')) {
    const tag = /<\/([\w-]+)>$/.exec(text.slice(-50))?.[1];
    const start = tag ? text.lastIndexOf(`\n<${tag}`) : -1;
    if (start === -1 || !LEADING_TAG.test(text.slice(start + 1))) break;
    text = text.slice(0, start).trimEnd();
  }
  return text;
}

function typedCommand(echo: string): string {
  const name = inside(echo, 'command-name').replace(/^\/?/, '/');
  const args = inside(echo, 'command-args');
  // A built-in command is echoed name first, a skill message first. A bare `/clear` or `/exit` says nothing.
  if (name === '/' || (args === '' && echo.startsWith('<command-name>'))) return '';
  return `${name} ${args}`.trim();
}

function inside(text: string, tag: string): string {
  const start = text.indexOf(`<${tag}>`);
  const end = text.lastIndexOf(`</${tag}>`);
  return start === -1 || end < start ? '' : text.slice(start + tag.length + 2, end).trim();
}
