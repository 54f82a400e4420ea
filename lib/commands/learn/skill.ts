import { Command, Option } from 'commander';
import { failure, usageError } from '../../base/errors.ts';
import { clip, printable, unique } from '../../base/text.ts';
import { listSkills, SKILL_SCOPES, type Skill } from '../../hosts/claude/skills.ts';
import { displayPath, type Project, requireProject } from '../../project/project.ts';
import { loadSettings } from '../../project/settings.ts';
import { checkSetting, SETTINGS, type Settings } from '../../project/settings-schema.ts';
import { MODES, type ReviewMode } from '../../skill-review/analyse.ts';
import { applyImprovement } from '../../skill-review/improve.ts';
import { buildReport, type ReviewRequest, type SkillReport } from '../../skill-review/report.ts';
import { findSkillSessions } from '../../skill-review/sessions.ts';
import { findSkill, type SkillFile, type Target } from '../../skill-review/target.ts';
import { wholeNumber } from '../parse-option.ts';
import { dryRunOption, jsonOption, type OutputOptions, print, warn } from '../print.ts';
import { renderReport } from './skill-text.ts';

interface Options extends OutputOptions, Omit<ReviewRequest, 'mode'> {
  mode?: ReviewMode;
  apply?: boolean;
  deep?: boolean;
  model?: string;
  scope?: Skill['scope'];
}

export const command = new Command('skill')
  .summary('judge how well a Claude Code skill has served')
  .description(
    `Find the sessions in which a project, user or plugin skill was used, and have a model judge them.
That takes one call for each session and one for the advice; answers are cached.

  clawlike skill deploy
  clawlike skill my-plugin:review --mode report --deep
  clawlike skill deploy --apply`,
  )
  .argument('<name>', 'the skill, as it is typed after the slash')
  .addOption(new Option('--mode <mode>', 'what to give; auto-improve writes SKILL.md.improved (default: suggest)').choices(MODES))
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
    const project = requireProject();
    const settings = withModel(loadSettings(project), options.model);
    const skills = listSkills(project);
    const target = findSkill(project, skills, name, options.scope);
    const search = findSkillSessions(project, target.names, options.deep ?? false);
    search.unreadable.forEach(warn);
    if (!target.file && (search.sessions.length === 0 || mode === 'auto-improve')) throw noSuchSkill(name, skills);
    if (options.apply) assertWritable(target);

    const report = await buildReport(project, settings, target, search, { ...options, mode });
    if (!options.json) print({}, report, () => renderReport(project, report, options.deep ?? false));
    const backup = options.apply && target.file ? await offer(project, target.file, report, options) : undefined;
    print(options, { ...report, applied: backup !== undefined, backup: backup ?? null }, () => [
      backup && `Applied. The old text is in ${displayPath(project, backup)}.`,
      options.apply && !backup && report.improved?.path ? 'The skill is unchanged.' : undefined,
    ]);
    const shortfall = shortfallOf(report, options);
    if (shortfall) throw failure(shortfall);
  });

function withModel(settings: Settings, model: string | undefined): Settings {
  if (model === undefined) return settings;
  const checked = checkSetting('model', model);
  if (typeof checked !== 'string') throw usageError(`--model takes ${SETTINGS.model.expects}, such as sonnet.`);
  return { ...settings, model: checked };
}

function noSuchSkill(name: string, skills: Skill[]): Error {
  const known = clip(unique(skills.map((skill) => skill.name)).join(', '), 600);
  return failure(
    `No project, user or plugin skill is named "${clip(name, 80)}". ${known ? `There are: ${known}` : 'None is installed.'}`,
  );
}

function assertWritable({ name, file }: Target): void {
  if (!file?.managed) return;
  throw failure(
    `${name} is in Claude Code's plugin cache, which every update replaces. Use --mode auto-improve without --apply, and offer the result to its authors.`,
  );
}

async function offer(
  project: Project,
  file: SkillFile,
  { improved }: SkillReport,
  options: Options,
): Promise<string | undefined> {
  if (!improved?.path) return undefined;
  (options.json ? process.stderr : process.stdout).write(printable(`\n${improved.diff}\n`));
  return options.dryRun ? undefined : applyImprovement(project, file, improved);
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
