import { Command } from 'commander';
import { parseWhen } from '../../base/dates.ts';
import { measureMemory } from '../../memory/audit.ts';
import { StatsJson } from '../../memory/json/audit.ts';
import { memoryHere } from '../context.ts';
import { jsonOption, type OutputOptions, printResult } from '../print.ts';
import { agentOption } from '../setup/agent-option.ts';
import { renderStats } from './stats-text.ts';

export const command = (): Command =>
  new Command('stats')
    .summary('show whether the memory is helping, and what it costs')
    .description(
      `Count the lessons learned, the guards fired and obeyed, mistakes before and after their lessons,
the lessons that never fire, the tokens injected and the model calls made.

  clawlike stats
  clawlike stats --since 30d --agent codex`,
    )
    .option('--since <when>', 'count from then on: a date, or a span such as 30d')
    .addOption(agentOption('count only the sessions of these agents, and the lessons taught in them'))
    .addOption(jsonOption())
    .action((options: OutputOptions & { since?: string; agent?: string[] }) => {
      const since = options.since === undefined ? 0 : Math.max(0, parseWhen(options.since, 'start'));
      const stats = measureMemory(memoryHere(), since, options.agent);
      printResult(options, StatsJson, stats, () => renderStats(stats, options.agent));
    });
