// Claude Code files much of its own text as `user` messages. This tells it from what a person typed.

const MACHINE_TAGS = [
  'system-reminder',
  'system_instruction',
  'ide_[a-z_]+',
  'local-command-[a-z]+',
  'bash-std(?:out|err)',
  'task-notification',
  'bash-notification',
  'agent-notification',
  'teammate-message',
  'cross-session-message',
  'user-prompt-submit-hook',
  'session-start-hook',
  'post-tool-use-hook',
  'persistent-memory',
  'recalled-memory',
].join('|');
const LEADING_TAG = new RegExp(`^<(${MACHINE_TAGS})(?:\\s[^>]{0,500})?>`);
const TRAILING_TAG = new RegExp(`</(${MACHINE_TAGS})>$`);
const NOTIFICATION = /^<(?:task|bash|agent)-notification>/;

const MACHINE_OPENING = new RegExp(
  `^(?:${[
    String.raw`\[Request interrupted by user`,
    String.raw`\[Image(?::| source:) `,
    'Caveat: The messages below were generated',
    'This session is being continued from a previous conversation',
    'Operation stopped by hook:',
    String.raw`\w+ hook (?:feedback|error|blocking error):`,
    'UserPromptSubmit operation blocked by hook',
    'Base directory for this skill:',
    'The user wants to clarify these questions',
    'Unknown (?:slash command|skill): ',
  ].join('|')})`,
);

const REJECTION =
  /^(?:The user doesn't want to (?:proceed with this tool use|take this action)|Permission for this tool use was denied)/;
const REASON = /(?:the user said:|reason for the rejection:)\s*([\s\S]*)$/;
const HOST_POSTSCRIPT = /\n+Note: The user's next message may contain[\s\S]*$/;

/** The part of a user message that a person typed, or `''`. */
export function typedText(message: string): string {
  if (NOTIFICATION.test(message.trimStart())) return '';
  const text = withoutMachineTags(message);
  if (MACHINE_OPENING.test(text)) return '';
  if (text.startsWith('<command-')) return typedCommand(text);
  if (text.startsWith('<bash-input>')) return `!${inside(text, 'bash-input')}`;
  if (text.startsWith('<user-memory-input>')) return inside(text, 'user-memory-input');
  return text;
}

/** What the person said on refusing a tool call (`''` if nothing), or `undefined` if the error is no refusal. */
export function rejectionReason(error: string): string | undefined {
  if (!REJECTION.test(error)) return undefined;
  return typedText((REASON.exec(withoutMachineTags(error))?.[1] ?? '').replace(HOST_POSTSCRIPT, ''));
}

/** An approved plan comes back as a user message, though the agent wrote all but the feedback on it. */
export function splitPlan(message: string): { plan: string; feedback: string } | undefined {
  const opening = 'Implement the following plan:\n\n';
  if (!message.startsWith(opening)) return undefined;
  const [plan = '', feedback = ''] = message.slice(opening.length).split('\n\nUser feedback on this plan: ');
  return { plan: plan.replace(/\n+If you need specific details from before exiting plan mode[\s\S]*$/, ''), feedback };
}

/** Only whole elements at either end go: in the middle of a prompt, a tag is something the person wrote about. */
export function withoutMachineTags(message: string): string {
  let text = message.trim();
  for (;;) {
    const first = LEADING_TAG.exec(text)?.[1];
    const end = first ? text.indexOf(`</${first}>`) : -1;
    const last = TRAILING_TAG.exec(text.slice(-40))?.[1];
    const start = last ? text.lastIndexOf(`\n<${last}`) : -1;
    if (end !== -1) text = text.slice(end + `</${first}>`.length).trim();
    else if (start !== -1) text = text.slice(0, start).trim();
    else return text;
  }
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
