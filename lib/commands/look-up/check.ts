import { Command } from 'commander';
import { shellWord } from '../../base/text.ts';
import { checkCall } from '../../memory/guards.ts';
import { CheckJson } from '../../memory/json/lessons.ts';
import { checkJson } from '../../memory/json/results.ts';
import { describeMute } from '../../memory/lessons/read.ts';
import { SHELL_TOOL } from '../../sessions/tool-use.ts';
import { memoryHere } from '../context.ts';
import { jsonOption, type OutputOptions, printResult } from '../print.ts';

interface Options extends OutputOptions {
  tool: string;
  content?: string;
}

export const command = (): Command =>
  new Command('check')
    .summary('try a command against the guards, without running it')
    .description(
      `Show what the guards would do about a command. Nothing is run. A guard catches mistakes, and is no sandbox.

  clawlike check "cd web && git push --force"
  clawlike check --tool Edit package-lock.json`,
    )
    .argument('<command...>', 'a line of shell; with --tool, a path')
    .option('--tool <name>', 'the tool that is called', SHELL_TOOL)
    .option('--content <text>', 'the text that it writes')
    .addOption(jsonOption())
    .allowUnknownOption()
    .action(async (words: string[], options: Options) => {
      const subject = words.length === 1 ? words.join('') : words.map(shellWord).join(' ');
      const matches = await checkCall(memoryHere(), { tool: options.tool, subject, content: options.content });
      printResult(options, CheckJson, checkJson(matches), () =>
        matches.length === 0
          ? ['No guard fires.']
          : matches.flatMap(({ lesson, trigger, line, muted }) => [
              `${muted ? `muted ${describeMute(muted)}` : lesson.action}: it matches \`${trigger}\``,
              line,
            ]),
      );
    });
