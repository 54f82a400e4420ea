import { messageOf } from '../../base/errors.ts';
import type { Project } from '../../base/project.ts';
import { explainSettings } from '../../base/settings.ts';
import { count } from '../../base/text.ts';
import { type History, loadHistory, RECENT_SESSIONS } from '../../lessons/backtest.ts';
import { fieldFindings } from './fields.ts';
import { type Checked, fault } from './finding.ts';
import { checkGit } from './git.ts';
import { checkGuards } from './guards.ts';
import { checkHook, checkHost } from './host.ts';
import { contextFindings, envelopeFindings, lessonFindings, loadMemory, type Memory } from './memory.ts';
import { checkAgreement, contractFindings } from './overlaps.ts';
import { checkBackground, checkNode, checkProvider } from './tools.ts';

export interface ExamineOptions {
  hook: boolean;
  callModel?: boolean;
}

export type Check = Checked & { name: string };

/** Every check, in the order of the chain. One that cannot be made is a fault, and the others go on. */
export async function examine(project: Project, options: ExamineOptions): Promise<Check[]> {
  const { settings, origins, problems } = explainSettings(project);
  let copy: string | undefined;
  let loading: Promise<[Memory, History]> | undefined;
  const ofMemory = (check: (memory: Memory, history: History) => Checked) => async (): Promise<Checked> => {
    loading ??= loadMemory(project, settings).then((memory) => [memory, loadHistory(project, RECENT_SESSIONS)]);
    return check(...(await loading));
  };
  const steps: Record<string, () => Checked | Promise<Checked>> = {
    node: () => checkNode(),
    host: async () => {
      const host = await checkHost(project);
      copy = host.copy;
      return host;
    },
    hook: () => (options.hook ? checkHook(project, copy) : { detail: '--no-hook', findings: [], skipped: true }),
    settings: () => ({
      detail: `${count(Object.values(origins).filter((origin) => origin !== 'default').length, 'value')} set${problems.length > 0 ? `, ${problems.length} ignored` : ''}`,
      findings: problems.map((problem) => fault(problem, 'Correct or remove it there.')),
    }),
    provider: () => checkProvider(project, settings, options.callModel ?? false),
    git: () => checkGit(project, settings),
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
    guards: ofMemory(({ active }, history) => checkGuards(active, history)),
    agreement: ofMemory(({ active, context }) => checkAgreement(active, context.files)),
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
