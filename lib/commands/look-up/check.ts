import { Command, type ParseOptionsResult } from 'commander';
import { usageError } from '../../base/errors.ts';
import { shellWord } from '../../base/text.ts';
import { checkCall } from '../../memory/guards.ts';
import { CheckJson } from '../../memory/json/lessons.ts';
import { checkJson } from '../../memory/json/results.ts';
import { describeMute } from '../../memory/lessons/read.ts';
import { SHELL_TOOL } from '../../sessions/tool-use.ts';
import { type Exit, memoryHere } from '../context.ts';
import { jsonOption, type OutputOptions, printResult } from '../print.ts';
import { printChanges } from './check-changes.ts';

interface Options extends OutputOptions {
  tool: string;
  content?: string;
  staged?: boolean;
  diff?: string;
  github?: boolean;
  exitCode?: boolean;
}

/** No argument of a process can hold this, so it marks a word that is the checked command's own. */
const OWN = '\0';

/** In `check git diff --staged --exit-code`, both flags are git's. */
class CheckCommand extends Command {
  override parseOptions(args: string[]): ParseOptionsResult {
    const start = args.findIndex(
      (word, index) => !word.startsWith('-') && !/^--(?:tool|content|diff)$/.test(args[index - 1] ?? ''),
    );
    const theirs =
      args.includes('diff') || args.includes('ls-remote')
        ? /^--(?:staged|diff|github|exit-code)\b/
        : /^--(?:staged|diff|github)\b/;
    return super.parseOptions(
      args.map((word, index) =>
        start !== -1 && index > start && args[index - 1] !== '--content' && theirs.test(word) ? OWN + word : word,
      ),
    );
  }
}

export const command = (exit: Exit): Command =>
  new CheckCommand('check')
    .summary('try a command or a diff against the guards')
    .description(
      `Show what the guards would do about a command. Nothing is run. A guard catches mistakes, and is no sandbox.
With --staged or --diff, apply the team's guards to changes, and exit 1 if one denies them. That needs no init, agent or model.

  clawlike check "cd web && git push --force"
  clawlike check --tool Edit package-lock.json
  clawlike check --diff origin/main...HEAD`,
    )
    .argument('[command...]', 'a line of shell; with --tool, a path')
    .option('--tool <name>', 'the tool that is called', SHELL_TOOL)
    .option('--content <text>', 'the text that it writes')
    .option('--exit-code', 'exit 1 if a guard would deny the call or ask about it')
    .option('--staged', 'check what is staged, for a pre-commit hook')
    .option('--diff <range>', "check a range of commits, by the guards of the range's base")
    .option('--github', 'add GitHub annotations, as it does by itself in GitHub Actions')
    .addOption(jsonOption())
    .allowUnknownOption()
    .action(async (marked: string[], options: Options) => {
      const words = marked.map((word) => word.replace(OWN, ''));
      const asked = [words.length > 0, options.staged, options.diff !== undefined].filter(Boolean).length;
      if (asked !== 1) throw usageError('Give one thing to check: a command, --staged or --diff RANGE.');
      if (words.length === 0) return exit(printChanges(options.diff, options) ? 1 : 0);

      const subject = words.length === 1 ? words.join('') : words.map(shellWord).join(' ');
      const matches = await checkCall(memoryHere(), { tool: options.tool, subject, content: options.content });
      printResult(options, CheckJson, checkJson(matches), () =>
        matches.length === 0
          ? ['No guard fires.']
          : matches.flatMap(({ action, trigger, line, details, muted }) => [
              `${muted ? `muted ${describeMute(muted)}` : action}: it matches \`${trigger}\``,
              [line, ...details].join(' '),
            ]),
      );
      if (options.exitCode && matches.some(({ action, muted }) => action !== 'warn' && !muted)) exit(1);
    });
