import { Command } from 'commander';
import type * as z from 'zod/mini';
import { usageError } from '../../base/errors.ts';
import { count, oneLine } from '../../base/text.ts';
import { DoctorJson } from '../../memory/json/setup.ts';
import type { Repair } from '../../memory/setup/doctor.ts';
import { type Check, type ExamineOptions, examine, repairMemory } from '../../memory/setup/doctor.ts';
import type { Finding, Level } from '../../upkeep/doctor/finding.ts';
import type { Exit } from '../context.ts';
import { memoryHere } from '../context.ts';
import { dryRunOption, jsonOption, type OutputOptions, printResult } from '../print.ts';
import { table } from '../table.ts';

interface Options extends OutputOptions, ExamineOptions {
  fix?: boolean;
  dryRun?: boolean;
}

const LISTED = 10;

export const command = (exit: Exit): Command =>
  new Command('doctor')
    .summary('check the whole chain, and give the remedy for each fault')
    .description(
      `Check Node, the wiring into each agent, a real hook, settings, the provider, git and the memory itself.
It exits 1 if there is a fault, and calls no model unless asked.

  clawlike doctor
  clawlike doctor --fix --dry-run`,
    )
    .option('--fix', 'repair what can be repaired without losing anything')
    .option('--call-model', 'also make one small model call')
    .option('--no-hook', "do not fire a hook, which in a vendored repository is that repository's code")
    .addOption(dryRunOption())
    .addOption(jsonOption())
    .action(async (options: Options) => {
      if (options.dryRun && options.callModel) throw usageError('A dry run calls no model. Leave out --dry-run or --call-model.');
      const memory = memoryHere();
      const repairs = options.fix ? await repairMemory(memory, options.dryRun ?? false) : [];
      const checks = await examine(memory, options);
      const ok = withLevel(checks, 'fault').length === 0 && repairs.every(({ state }) => state !== 'failed');
      printResult(options, DoctorJson, { ok, checks: checks.map(toJson), fixes: repairs }, () => [
        ...describeChecks(checks),
        '',
        ...repairs.map(describeRepair),
        conclusion(checks, options),
      ]);
      if (!ok) exit(1);
    });

function withLevel(checks: Check[], level: Level): Finding[] {
  return checks.flatMap(({ findings }) => findings.filter((finding) => finding.level === level));
}

function stateOf(check: Check): Level | 'ok' | 'skipped' {
  if (check.findings.length === 0) return check.skipped ? 'skipped' : 'ok';
  return withLevel([check], 'fault').length > 0 ? 'fault' : 'warning';
}

function toJson(check: Check): z.input<typeof DoctorJson>['checks'][number] {
  const findings = check.findings.map(({ level, problem, remedy, fix }) => ({ level, problem, remedy, fix: fix?.does ?? null }));
  return { name: check.name, state: stateOf(check), detail: check.detail, findings };
}

function describeChecks(checks: Check[]): string[] {
  const details = checks.flatMap((check) => {
    const findings = [...withLevel([check], 'fault'), ...withLevel([check], 'warning')];
    const more = findings.length - LISTED;
    return [
      ...findings
        .slice(0, LISTED)
        .flatMap(({ level, problem, remedy, fix }) => [
          '',
          `${level} (${check.name}): ${oneLine(problem)}`,
          `  ${oneLine(remedy)}${fix ? ' --fix does this.' : ''}`,
        ]),
      ...(more > 0 ? ['', `and ${more} more (${check.name}); --json lists all`] : []),
    ];
  });
  return [...table(checks.map((check) => [stateOf(check), check.name, check.detail])), ...details];
}

function describeRepair({ does, state, error }: Repair): string {
  return { done: `Fixed: ${does}.`, planned: `Would ${does}.`, failed: `Could not ${does}: ${error}` }[state];
}

function conclusion(checks: Check[], { fix }: Options): string {
  const [faults, warnings] = [withLevel(checks, 'fault'), withLevel(checks, 'warning')];
  const fixable = fix ? 0 : [...faults, ...warnings].filter((finding) => finding.fix).length;
  const totals = [
    faults.length > 0 ? count(faults.length, 'fault') : 'No faults',
    warnings.length > 0 && count(warnings.length, 'warning'),
  ];
  return `${totals.filter(Boolean).join(', ')}.${fixable > 0 ? ` "clawlike doctor --fix" repairs ${fixable}.` : ''}`;
}
