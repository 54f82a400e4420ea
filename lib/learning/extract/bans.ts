import { unique } from '../../base/text.ts';
import { isKnownProgram } from '../../curation/rivals.ts';
import type { LessonContent } from '../../lessons/lesson.ts';

// The commands and files that a sentence forbids outright.

export type Guard = Pick<LessonContent, 'commands' | 'paths' | 'action'>;

const OTHERS = String.raw`\b(?:they|these|those|\w{2,}[^\Wisly]s)`;
/** "The installer does not edit it" and "hooks don't run it" describe, and forbid nothing. */
const NOT_DESCRIBING = String.raw`(?<!\b(?:does|did|will|would|is|are|was|were|has|have|had|can|could) (?=not)|${OTHERS} (?:do (?=not)|(?=don)))`;
const NEVER = String.raw`\b${NOT_DESCRIBING}(?:never(?: ever)?|not|don['’]?t(?: ever)?|instead of|rather than)`;
const EVERYWHERE = String.raw`\w*repo\w*|project|code ?base|future|general|short|case|time|record|account|circumstances`;
/** "On main" and "for the docs site" limit a ban. "In this repo" and "for security" do not. */
const LIMIT = String.raw`(?:only )?(?:on|in|under|inside|outside|during|against|for (?:the|our))(?! (?:\w+ ){0,2}(?:${EVERYWHERE})\b) `;
/** What may follow the banned thing without limiting the ban. */
const END = String.raw`(?=\s*(?:[,;:!—]|\((?!${LIMIT})|\.(?!\S)|- |$|(?:here|again|directly|in this|and(?!.{0,80}\b(?:together|separate|same|at once))|because|since|by hand|manually)\b))`;
const CONDITION = new RegExp(String.raw`\b(?:unless|without|except|before|after|when|if|until|while)\b|^${LIMIT}`, 'i');
/** Such as `process.env`, which looks like a file's name. */
const NAME_IN_CODE =
  /^(?:this|self|process|req|res|request|response|window|document|props|state|ctx|context|event|os|sys|module|global\w*)\.(?![cm]?[jt]sx?$|json$|ya?ml$|py$|go$|r[bs]$|md$)[\w.]+$/;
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
  const outright = CONDITION.test(text) ? '' : text;
  const commands = bannedCommands(outright);
  const paths = Array.from(outright.matchAll(BANNED_PATH), ([, path = '']) => path).filter((path) => !NAME_IN_CODE.test(path));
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
