import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** A model's check with one guard, and every key that the strict schema wants. */
export function checkOf(guard, stop, pass) {
  const lists = 'on branch in changed adds needs with unread message name unless'.split(' ').map((key) => [key, []]);
  return { guards: [{ ...Object.fromEntries(lists), onlyNew: false, action: 'deny', ...guard }], stop, pass };
}

export const guardLesson = (guards, text = 'Keep to the rule.') =>
  `---\nformat: 2\naction: deny\nguards:\n${[guards]
    .flat()
    .map((guard) => `  - ${guard}\n`)
    .join('')}---\n${text}\n`;

/** A session whose calls go through the hooks and, unless they are stopped, into its transcript. Edits are made, and commands are not run. */
export function agentIn(box, options = {}) {
  const transcript = box.transcript(options).user('Go on.');
  const call = async (tool_name, tool_input, result = {}, fields = {}) => {
    const [reply] = await box.hook('PreToolUse', transcript, { tool_name, tool_input, ...fields });
    const reason = reply?.hookSpecificOutput?.permissionDecision && reply.hookSpecificOutput.permissionDecisionReason;
    transcript.tool(tool_name, tool_input, reason ? { error: `PreToolUse:${tool_name} hook error: ${reason}` } : result);
    return reason || undefined;
  };
  const at = (path) => (path.startsWith('/') ? path : join(transcript.cwd, path));
  return {
    transcript,
    call,
    /** Each of these gives the reason if the call was stopped. */
    run: (command, fails = false) => call('Bash', { command }, fails ? { error: 'Exit code 1' } : {}),
    read: (path) => call('Read', { file_path: at(path) }),
    edit: (path, old_string, new_string) => call('Edit', { file_path: at(path), old_string, new_string }),
    async write(path, content = 'text\n') {
      const reason = await call('Write', { file_path: at(path), content });
      if (!reason) box.write(at(path), content);
      return reason;
    },
    async finish(fields = {}, env = {}) {
      const [reply] = await box.hook('Stop', transcript.assistant('Done.'), fields, env);
      return reply?.hookSpecificOutput?.additionalContext ?? reply?.reason;
    },
  };
}

export const readRules = (path) =>
  readFileSync(path, 'utf8')
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));

/** Replays a labelled rule's scenarios, each in a new session on a clean tree. Returns the ones that went the wrong way. */
export async function replayRule(box, { violations = [], fine = [] }) {
  const isStopped = async (steps) => {
    const agent = agentIn(box);
    let reason: string | undefined;
    for (const step of steps) {
      reason = await (step.stop
        ? agent.finish()
        : step.write
          ? agent.write(step.write, step.text)
          : agent.run(step.bash, step.fails));
      if (step.write && !reason) box.git(['add', '--force', step.write]);
    }
    if (steps.some(({ write }) => write)) box.git(['reset', '--quiet', '--hard']);
    return reason !== undefined;
  };
  const wrong = { missed: [], stopped: [] };
  for (const steps of violations) if (!(await isStopped(steps))) wrong.missed.push(steps);
  for (const steps of fine) if (await isStopped(steps)) wrong.stopped.push(steps);
  return wrong;
}
