import { Command } from 'commander';
import { clip, count, oneLine } from '../../base/text.ts';
import { RedactJson } from '../../memory/json/upkeep.ts';
import { previewRedaction, redactMemory } from '../../memory/redaction.ts';
import { REDACTED } from '../../redact/redact.ts';
import type { Redaction } from '../../upkeep/redact-sessions.ts';
import type { Leaking, RedactionPlan } from '../../upkeep/redaction-plan.ts';
import type { Exit } from '../context.ts';
import { memoryHere } from '../context.ts';
import { dryRunOption, jsonOption, type Line, type OutputOptions, printLines, printResult } from '../print.ts';
import { BEYOND_REACH, describeObjectsLeft, requireYes } from './rewriting.ts';

const SHOWN_LINES = 5;

export const command = (exit: Exit): Command =>
  new Command('redact')
    .summary('take secrets out of sessions that are already stored')
    .description(
      `Apply today's rules of redaction to the session files, the search index, and the local and shared histories.
It shows the lines as they will read, and asks first.
${BEYOND_REACH}

  clawlike redact --dry-run`,
    )
    .option('-y, --yes', 'do not ask')
    .addOption(dryRunOption())
    .addOption(jsonOption())
    .action(async (options: OutputOptions & { yes?: boolean; dryRun?: boolean }) => {
      const memory = memoryHere();
      const plan = await previewRedaction(memory);
      if (plan.skipped.length > 0) exit(1);
      if (options.dryRun || !plan.hasWork)
        return printResult(options, RedactJson, { redacted: false, ...plan }, () => describePlan(plan));
      if (!options.json) printLines(describePlan(plan));
      const question = `Rewrite ${count(plan.sessions.length, 'session')}, history included?`;
      await requireYes(memory, options.yes, question, 'Nothing was changed.');
      const result = await redactMemory(memory, plan);
      printResult(options, RedactJson, { redacted: true, ...plan, ...result }, () => describeResult(plan, result));
      if (result.remote === 'waiting') exit(1);
    });

function describePlan({ sessions, lessons, skipped, hasWork }: RedactionPlan & { hasWork: boolean }): Line[] {
  return [
    ...sessions.flatMap(describeSession),
    sessions.length === 0 && "Today's rules find no secret in the stored sessions.",
    sessions.length === 0 && hasWork && 'An earlier rewrite of their history is still to be finished.',
    lessons.length > 0 && `These lessons hold a secret, and are left for you to edit or forget: ${lessons.join(', ')}.`,
    ...skipped.map((reason) => `Skipped: ${reason}`),
  ];
}

function describeSession({ session, files, versions, lines }: Leaking): string[] {
  const around = (line: string): string => {
    const from = Math.max(0, line.indexOf(REDACTED) - 50);
    return `  ${from > 0 ? '…' : ''}${clip(oneLine(line.slice(from)), 100)}`;
  };
  return [
    `${session}: ${count(lines.length, 'line')}, in ${count(files.length, 'file')} and ${count(versions, 'committed version')}`,
    ...lines.slice(0, SHOWN_LINES).map(around),
    ...(lines.length > SHOWN_LINES ? [`  and ${lines.length - SHOWN_LINES} more, which --json lists`] : []),
  ];
}

function describeResult({ sessions }: RedactionPlan, { refs, remote, tracked, objectsLeft }: Redaction): Line[] {
  return [
    `Redacted ${count(sessions.length, 'session')}${refs.length > 0 ? `, and the history of ${refs.join(' and ')}` : ''}.`,
    remote === 'replaced' && "This clone's branch on the remote was replaced.",
    remote === 'waiting' &&
      'The remote may still have the secrets, as the push failed ("clawlike status" says why). Run "clawlike sync" to try again.',
    tracked.length > 0 &&
      `Commit ${tracked.join(', ')}. Earlier commits on your own branches keep the secrets: clawlike never rewrites those, and git-filter-repo can.`,
    describeObjectsLeft(objectsLeft),
    BEYOND_REACH,
  ];
}
