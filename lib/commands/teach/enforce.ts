import { Command, Option } from 'commander';
import { count } from '../../base/text.ts';
import { ACTIONS, type Action, type Scope } from '../../lessons/lesson.ts';
import { EnforceJson } from '../../memory/json/lessons.ts';
import { type EnforcePlan, enforce, offersAt, passOver, previewEnforcement } from '../../memory/lessons/enforce.ts';
import type { Memory } from '../../memory/open.ts';
import { canAsk, pickNumbers } from '../confirm.ts';
import { type Exit, memoryHere } from '../context.ts';
import { fitted } from '../fit.ts';
import { collect } from '../parse-option.ts';
import { dryRunOption, jsonOption, type OutputOptions, printLines, printResult, showProgress, warn } from '../print.ts';
import { enforceJson, outcomeLines, previewLines } from './enforce-text.ts';

export interface EnforceOptions extends OutputOptions {
  yes?: boolean;
  only?: string[];
  action?: Action;
  scope?: Scope;
  all?: boolean;
  model?: boolean;
  verbose?: boolean;
  dryRun?: boolean;
}

export const command = (exit: Exit): Command =>
  new Command('enforce')
    .summary('turn the rules that you have written into checks')
    .description(
      `Make guards of the rules in CLAUDE.md, AGENTS.md and other instruction files, in context files, and in lessons that have none.
It shows how often past sessions broke each rule, and you pick. Your files stay as they are.
Run it again after a change: it reads only the new lines, and retires the guards whose line has gone.

  clawlike enforce
  clawlike enforce CLAUDE.md --yes
  clawlike enforce --only CLAUDE.md:12 --action ask`,
    )
    .argument('[files...]', 'read only these files, or the rule files in these folders')
    .option('-y, --yes', 'accept every guard, at the strength of its wording')
    .option('--only <place>', 'accept this one, by FILE:LINE or id; can be repeated', collect)
    .addOption(new Option('--action <action>', 'what the guards do, whatever their wording').choices(ACTIONS))
    .addOption(new Option('--scope <scope>', 'who gets them').choices(['team', 'personal']))
    .option('--all', 'look again at every line, and offer what was passed over')
    .option('--no-model', 'use the built-in grammar alone')
    .option('--verbose', 'also list the rules that stay words')
    .addOption(dryRunOption())
    .addOption(jsonOption())
    .action(async (files: string[], options: EnforceOptions) => {
      const plan = await runEnforce(memoryHere(), files, options);
      if (files.length > 0 && plan.files.some(({ fault }) => fault)) exit(1);
    });

/** Returns the plan, with only the offers that were accepted. */
export async function runEnforce(memory: Memory, files: string[], options: EnforceOptions): Promise<EnforcePlan> {
  const plan = await previewWithProgress(memory, files, options);
  const named = options.only && offersAt(plan, options.only);
  const hasWork = plan.offers.length + plan.outdated.length > 0;
  const asks = !options.yes && !named && !options.json && canAsk();
  if (options.dryRun || !hasWork || !(options.yes || named || asks)) {
    const next = hasWork && 'Nothing was changed. Accept all with "clawlike enforce --yes", or some with --only FILE:LINE.';
    printResult(options, EnforceJson, enforceJson(plan), () => [...previewLines(memory, plan, options), next].map(fitted));
    return { ...plan, offers: [] };
  }

  const chosen = asks ? await choose(memory, plan, options) : named ? { ...plan, offers: named, outdated: [] } : plan;
  const done = await enforce(memory, chosen, options.scope, (made) =>
    showProgress(`Saving guard ${made} of ${chosen.offers.length}`),
  );
  showProgress('');
  printResult(options, EnforceJson, enforceJson(plan, done), () => [
    ...(asks ? [] : previewLines(memory, chosen, options).map(fitted)),
    ...outcomeLines(done),
  ]);
  return chosen;
}

export async function previewWithProgress(
  memory: Memory,
  files: string[],
  { action, all, model }: EnforceOptions,
): Promise<EnforcePlan> {
  const plan = await previewEnforcement(memory, {
    files,
    action,
    all,
    noModel: model === false,
    onProgress({ done, rules, batches }) {
      if (done === 0)
        warn(`asking the model about ${count(rules, 'rule')}, in ${batches} to ${2 * batches} calls. --no-model makes none.`);
      showProgress(`Read ${done} of ${rules}`);
    },
  });
  showProgress('');
  return plan;
}

async function choose(memory: Memory, plan: EnforcePlan, options: EnforceOptions): Promise<EnforcePlan> {
  const { offers, outdated } = plan;
  printLines(previewLines(memory, plan, options).map(fitted), process.stderr);
  const picked = (await pickNumbers('Which of these?', offers.length + outdated.length)) ?? [];
  if (picked.length > 0)
    await passOver(
      memory,
      offers.filter((_, index) => !picked.includes(index + 1)),
    );
  return {
    ...plan,
    offers: offers.filter((_, index) => picked.includes(index + 1)),
    outdated: outdated.filter((_, index) => picked.includes(offers.length + index + 1)),
  };
}
