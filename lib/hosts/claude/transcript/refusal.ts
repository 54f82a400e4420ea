import { isAtLeast } from '../version.ts';
import { typedText, withoutMachineTags } from './typed-text.ts';

// When a person refuses a tool call, what they say comes back as that call's error.

const REFUSAL =
  /^(?:The user doesn't want to (?:proceed with this tool use|take this action)|Permission for this tool use was denied)/;
const REASON = /(?:the user said:|reason for the rejection:)(.*)$/s;
const HOST_POSTSCRIPT = /\nNote: The user's next message may contain.*$/s;

const ASKS_PERMISSION = /^(?:Bash|Edit|MultiEdit|Write|NotebookEdit|ExitPlanMode)$/;
const DIAGNOSTIC =
  /^(?:<|\[|\S+:|Exit code|Command |Permission|Claude requested)|\b(?:[Ee]rror|ERROR|WARN(?:ING)?|fatal|hook)\b|\n.*\n/;
const CONVERSATIONAL = /^(?:no,|nope\b|wait\b|don't\b|use\b|just\b|actually\b)|\b(?:we|let's|can you|could you|instead)\b/i;
const PERSONAL = /^please\b|(?:^| )I(?:'[a-z]+)? /;

/** What the person said on refusing a tool call (`''` if nothing), or `undefined` if the error is no refusal. */
export function refusalReason(error: string, tool: string, version: string | undefined): string | undefined {
  if (REFUSAL.test(error)) return typedText((REASON.exec(withoutMachineTags(error))?.[1] ?? '').replace(HOST_POSTSCRIPT, ''));
  return isBareReason(error, tool, version) ? error : undefined;
}

/**
 * The first VS Code clients (seen in 2.0.5, and no longer in 2.0.42) gave the reason with nothing to mark it.
 * Tool output must not pass for a person's words, so only a short text in the voice of a person does.
 */
function isBareReason(error: string, tool: string, version: string | undefined): boolean {
  if (!isAtLeast(version, '2.0.0') || isAtLeast(version, '2.0.42') || !ASKS_PERMISSION.test(tool)) return false;
  return error.length < 2_000 && !DIAGNOSTIC.test(error) && (CONVERSATIONAL.test(error) || PERSONAL.test(error));
}
