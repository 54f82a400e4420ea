import { Command, Option } from 'commander';
import { failure, usageError } from '../../base/errors.ts';
import { printable } from '../../base/text.ts';
import { SkillJson } from '../../memory/json/learning.ts';
import type { Memory } from '../../memory/open.ts';
import type { SkillRequest } from '../../memory/skills.ts';
import { overwriteSkill, reviewSkill } from '../../memory/skills.ts';
import { displayPath } from '../../project/display-path.ts';
import { MODES, type ReviewMode } from '../../skill-review/analyse.ts';
import type { SkillReport } from '../../skill-review/report.ts';
import { SKILL_SCOPES } from '../../skill-review/skill.ts';
import type { SkillFile } from '../../skill-review/target.ts';
import { confirm } from '../confirm.ts';
import { memoryHere } from '../context.ts';
import { wholeNumber } from '../parse-option.ts';
import { dryRunOption, jsonOption, type OutputOptions, printLines, printResult, showProgress, warn } from '../print.ts';
import { renderReport } from './skill-text.ts';

interface Options extends OutputOptions, Omit<SkillRequest, 'mode' | 'name'> {
  mode?: ReviewMode;
}

export const command = (): Command =>
  new Command('skill')
    .summary('judge how well a Claude Code skill has served')
    .description(
      `Find the sessions in which a project, user or plugin skill was used, and have a model judge them.
That takes one call for each session and one for the advice; answers are cached.

  clawlike skill deploy
  clawlike skill my-plugin:review --mode report --deep
  clawlike skill deploy --apply`,
    )
    .argument('<name>', 'the skill, as it is typed after the slash')
    .addOption(
      new Option('--mode <mode>', 'what to give; auto-improve writes SKILL.md.improved (default: suggest)').choices(MODES),
    )
    .option('--apply', 'auto-improve, then show the diff and ask before overwriting the skill')
    .option('--deep', 'also search the transcripts that have not been saved as sessions')
    .option('--max-sessions <n>', 'how many of the latest sessions to judge', wholeNumber, 15)
    .option('--model <name>', "another of your provider's models")
    .addOption(new Option('--scope <scope>', 'which skill, if several have the name').choices(SKILL_SCOPES))
    .option('--force', 'ask the model again, and replace an earlier improved file')
    .addOption(dryRunOption())
    .addOption(jsonOption())
    .action(async (typed: string, options: Options) => {
      const name = typed.trim().replace(/^\//, '');
      const mode = options.mode ?? (options.apply ? 'auto-improve' : 'suggest');
      if (name === '') throw usageError('Name a skill, as in "clawlike skill deploy".');
      if (options.apply && mode !== 'auto-improve')
        throw usageError('--apply goes with --mode auto-improve. Leave out one of them.');
      const memory = memoryHere();
      const { project } = memory;
      const { report, file } = await reviewSkill(memory, { ...options, name, mode }, { warn, progress: showProgress });
      if (!options.json) printLines(renderReport(project, report, options.deep ?? false));
      const backup = options.apply && file ? await offer(memory, file, report, options) : undefined;
      printResult(options, SkillJson, { ...report, applied: backup !== undefined, backup }, () => [
        backup && `Applied. The old text is in ${displayPath(project, backup)}.`,
        options.apply && !backup && report.improved?.path ? 'The skill is unchanged.' : undefined,
      ]);
      const shortfall = shortfallOf(report, options);
      if (shortfall) throw failure(shortfall);
    });

async function offer(memory: Memory, file: SkillFile, { improved }: SkillReport, options: Options): Promise<string | undefined> {
  if (!improved?.path) return undefined;
  (options.json ? process.stderr : process.stdout).write(printable(`\n${improved.diff}\n`));
  const agreed = !options.dryRun && (await confirm(printable(`Overwrite ${displayPath(memory.project, file.path)}?`)));
  return agreed ? overwriteSkill(memory, file, improved) : undefined;
}

/** Counts alone are a fair answer where there is no model, except to a request for an improved file. */
function shortfallOf({ mode, model, improved, counts }: SkillReport, { dryRun }: Options): string | undefined {
  if (model.failure)
    return `The model failed: ${model.failure}. A later run goes on from here; "clawlike doctor" checks the provider.`;
  if (mode !== 'auto-improve' || improved || dryRun) return undefined;
  return counts.uses === 0
    ? 'Nothing was written: there is no use of the skill to learn from.'
    : 'Nothing was written: improving a skill takes a model. Choose one with "clawlike config set provider NAME".';
}
