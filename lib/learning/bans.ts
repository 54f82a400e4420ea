import { unique } from '../base/text.ts';
import type { LessonContent } from '../lessons/lesson.ts';
import { isKnownProgram } from '../lessons/rivals.ts';

// The commands and files that a sentence forbids outright.

export type Guard = Pick<LessonContent, 'commands' | 'paths' | 'action'>;

const NEVER = String.raw`\b(?:never(?: ever)?|not|don['’]?t(?: ever)?|instead of|rather than)`;
/** What may follow the banned thing without limiting the ban. */
const END = String.raw`(?=\s*(?:[,;:!(—]|\.(?!\S)|- |$|(?:here|again|directly|in this|and|because|since|by hand|manually)\b))`;
const QUOTED_LIST = '`[^`]+`(?:(?:,? or |, | nor )`[^`]+`)*';
const TOOL = 'git|npm|pnpm|yarn|docker(?: compose)?|kubectl|terraform|cargo|helm|make|prisma(?: migrate| db)?';
const VERB =
  'push|reset|rebase|commit|add|stash|clean|checkout|install|uninstall|publish|test|apply|destroy|delete|update|down|deploy|prune';
const BANNED_COMMAND = new RegExp(
  String.raw`${NEVER}( (?:run|execute)| use| call)? (?:(${QUOTED_LIST})|((?:(?:${TOOL}) (?:${VERB})|rm(?= -))(?: --?[\w-]+)*|sudo)|([a-z][\w-]*))${END}`,
  'gi',
);
const BANNED_PATH = new RegExp(
  String.raw`${NEVER} (?:hand-|manually )?(?:edit|modify|touch|change) (?:(?:the |any )?files (?:in|under) |anything (?:in|under) )?\x60?([\w.*@/-]{0,200}(?:\.[a-z]\w{0,7}|/\*{0,2}))\x60?${END}`,
  'gi',
);
/** In backticks after "use", these start code and no command. */
const KEYWORD = /^(?:export|import|from|as|new|var|let|const|async|await|for|while|type|select|using|throw|return|del|goto)\b/i;
const OTHER_NAMES: Record<string, string[]> = { pip: ['pip3'] };

/** Only a ban without conditions becomes a guard: "never run `x` without `y`" cannot be checked from `x` alone. */
export function guardFor(text: string): Guard {
  const isConditional = /\b(?:unless|without|except|before|after|when|if|until|while)\b/i.test(text);
  const commands = isConditional ? [] : bannedCommands(text);
  const paths = isConditional ? [] : Array.from(text.matchAll(BANNED_PATH), ([, path = '']) => path);
  return { commands, paths, action: commands.length + paths.length > 0 ? 'deny' : 'warn' };
}

function bannedCommands(text: string): string[] {
  const commands = [...text.matchAll(BANNED_COMMAND)].flatMap(([, verb = '', quoted, spelled, word = '']) => {
    const isCommand = (code: string): boolean =>
      /run|execute/i.test(verb) || isKnownProgram(code) || (/^[a-z][\w-]* [-a-z]/.test(code) && !KEYWORD.test(code));
    if (quoted) return Array.from(quoted.matchAll(/`([^`]+)`/g), ([, code = '']) => code).filter(isCommand);
    return spelled ?? (isKnownProgram(word.toLowerCase()) ? word.toLowerCase() : []);
  });
  const bansForce = /\b(?:never|not|don['’]?t)(?: ever)? force[- ]push[.!]?$/i.test(text);
  const aliases = commands.flatMap((command) => (Object.hasOwn(OTHER_NAMES, command) && OTHER_NAMES[command]) || []);
  return unique([...commands, ...aliases, ...(bansForce ? ['git push --force', 'git push -f'] : [])]);
}
