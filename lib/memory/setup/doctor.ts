import { messageOf } from '../../base/errors.ts';
import { clip, count } from '../../base/text.ts';
import { loadPastCalls, type PastCalls, RECENT_SESSIONS } from '../../guards/history/backtest.ts';
import { readWrittenLines } from '../../hosts/instruction-lines.ts';
import { DEFAULT_HOST } from '../../hosts/registry.ts';
import { SETUPS } from '../../hosts/setups.ts';
import { explainSettings } from '../../project/settings.ts';
import { mutesSinceDecision } from '../../recall/mutes.ts';
import { fieldFindings } from '../../upkeep/doctor/fields.ts';
import { type Checked, fault } from '../../upkeep/doctor/finding.ts';
import { checkGit } from '../../upkeep/doctor/git.ts';
import { checkGuards } from '../../upkeep/doctor/guards.ts';
import {
  contextFindings,
  envelopeFindings,
  type Inventory,
  lessonFindings,
  takeInventory,
} from '../../upkeep/doctor/inventory.ts';
import { checkAgreement, contractFindings } from '../../upkeep/doctor/overlaps.ts';
import { checkBackground, checkNode, checkProviders, switchFindings } from '../../upkeep/doctor/tools.ts';
import type { Memory } from '../open.ts';
import { write } from '../write.ts';
import { agentsInUse, checkAgent, readersOf, wiredAgents } from './agents.ts';

export interface ExamineOptions {
  hook: boolean;
  callModel?: boolean;
}

export type Check = Checked & { name: string };

/** Every check, in the order of the chain. One that cannot be made is a fault, and the others go on. */
export async function examine({ project, delivery }: Memory, options: ExamineOptions): Promise<Check[]> {
  const { checkWiring, checkHook, vendoring, isChosen } = SETUPS[DEFAULT_HOST];
  const { settings, origins, problems } = explainSettings(project);
  const agents = wiredAgents(project);
  let copy: string | undefined;
  let loading: Promise<[Inventory, PastCalls]> | undefined;
  const ofMemory =
    (check: (memory: Inventory, history: PastCalls) => Checked | Promise<Checked>) => async (): Promise<Checked> => {
      loading ??= takeInventory(project, settings, delivery).then((memory) => [memory, loadPastCalls(project, RECENT_SESSIONS)]);
      return check(...(await loading));
    };
  const steps: Record<string, () => Checked | Promise<Checked>> = {
    node: () => checkNode(),
    host: async () => {
      // An agent that is not on PATH may be an editor's.
      const usesOthers = agents.some((agent) => SETUPS[agent].detect() || !SETUPS[DEFAULT_HOST].detect());
      if (!isChosen(project) && usesOthers)
        return { detail: 'Claude Code is not wired here', findings: switchFindings(project), skipped: true };
      const host = await checkWiring(project);
      copy = host.copy;
      return host;
    },
    ...Object.fromEntries(
      agents.map((agent) => [
        agent,
        async () => {
          const checked = await checkAgent(project, agent);
          copy ??= checked.copy;
          return checked;
        },
      ]),
    ),
    hook: () => (options.hook ? checkHook(project, copy) : { detail: '--no-hook', findings: [], skipped: true }),
    settings: () => ({
      detail: `${count(Object.values(origins).filter((origin) => origin !== 'default').length, 'value')} set${problems.length > 0 ? `, ${problems.length} ignored` : ''}`,
      findings: problems.map((problem) => fault(problem, 'Correct or remove it there.')),
    }),
    provider: () => checkProviders(project, readersOf(settings, agentsInUse(project)), options.callModel ?? false),
    git: () => checkGit(project, settings, vendoring.isIn(project.root) ? [vendoring.folder] : []),
    background: () => checkBackground(project),
    context: ofMemory((memory) => ({
      detail: count(memory.context.files.length, 'file'),
      findings: [...contextFindings(memory), ...contractFindings(memory.context.files)],
    })),
    lessons: ofMemory((memory, history) => ({
      detail: `${count(memory.lessons.length, 'lesson')}, ${count(memory.active.length, 'active', 'active')}`,
      findings: [
        ...lessonFindings(project, memory),
        ...memory.lessons.flatMap((lesson) => fieldFindings(project, lesson, history)),
      ],
    })),
    guards: ofMemory(({ active }, history) => checkGuards(active, history, mutesSinceDecision(project))),
    agreement: ofMemory(async ({ active, context }) =>
      checkAgreement(
        active,
        context.files,
        await readWrittenLines(project, DEFAULT_HOST),
        settings['lessons.duplicateThreshold'],
      ),
    ),
    envelope: ofMemory((memory) => ({
      detail: `about ${count(memory.envelope.tokens, 'token')}`,
      findings: envelopeFindings(memory),
    })),
  };
  const checks: Check[] = [];
  for (const [name, step] of Object.entries(steps)) {
    try {
      checks.push({ name, ...(await step()) });
    } catch (error) {
      const findings = [fault(messageOf(error), 'Remove that cause, and run "clawlike doctor" again.')];
      checks.push({ name, detail: 'could not be checked', findings });
    }
  }
  return checks;
}

export interface Repair {
  does: string;
  state: 'done' | 'planned' | 'failed';
  error?: string;
}

/** Makes the fixes that lose nothing. */
export function repairMemory(memory: Memory, dryRun: boolean): Promise<Repair[]> {
  const apply = async (): Promise<Repair[]> => {
    const repairs: Repair[] = [];
    const checks = await examine(memory, { hook: false });
    for (const { does, run } of checks.flatMap(({ findings }) => findings.flatMap(({ fix }) => fix ?? []))) {
      try {
        if (!dryRun) await run();
        repairs.push({ does, state: dryRun ? 'planned' : 'done' });
      } catch (error) {
        repairs.push({ does, state: 'failed', error: messageOf(error) });
      }
    }
    return repairs;
  };
  const made = (repairs: Repair[]): string[] => repairs.flatMap(({ does, state }) => (state === 'done' ? does : []));
  return write(memory, {
    apply,
    changed: (repairs) => made(repairs).length > 0,
    notice: (repairs) => `The agent ran "clawlike doctor --fix", to ${clip(made(repairs).join('; '), 300)}.`,
  });
}
