import { count, inWords, unique } from '../../base/text.ts';
import { findRemote } from '../../git/remote.ts';
import { DEFAULT_HOST } from '../../hosts/registry.ts';
import { AGENT_IDS, type AgentId, SETUPS } from '../../hosts/setups.ts';
import { readerOfAgent } from '../../model/reader.ts';
import { displayPath } from '../../project/display-path.ts';
import { explainSettings, settingsFile } from '../../project/settings.ts';
import type { HostId } from '../../sessions/session-ref.ts';
import { CALLS_FOR_A_BATCH, planBatches } from '../../transfer/enforce/compile-rules.ts';
import { findRules } from '../../transfer/enforce/plan.ts';
import { filesOfAgents, wiredAgents } from './agents.ts';
import type { InitChoices, Initialised } from './install.ts';
import { dueAmong } from './wired-files.ts';

/** One thing that the guided set-up offers, and that `init --yes` does. */
export interface Step {
  name: 'lessons' | AgentId | 'permission' | 'hint' | 'history' | 'rules';
  does: string;
  stores: string;
  /** At most. */
  modelCalls: number;
  /** What does it alone. */
  command: string;
}

/** The agents that this person would use here: those that are named, or else installed. It is Claude Code if there is none. */
function agentsOf({ project }: Initialised, choices: InitChoices): HostId[] {
  const others = AGENT_IDS.filter((agent) => SETUPS[agent].detect());
  const claude = SETUPS[DEFAULT_HOST];
  const usesClaude = others.length === 0 || !choices.wire || choices.vendor || claude.detect() || claude.isChosen(project);
  return choices.agent ?? (usesClaude ? [DEFAULT_HOST, ...others] : others);
}

/** What is neither done already nor settled by a flag. `planned` is a dry run with these choices. */
export async function recommend(planned: Initialised, choices: InitChoices): Promise<Step[]> {
  const { project, settings, vendored, history } = planned;
  const [claude, agents] = [SETUPS[DEFAULT_HOST], agentsOf(planned, choices)];
  const inFiles = (files: { path: string }[]): string => inWords(files.map(({ path }) => displayPath(project, path)));
  const hasTeam =
    project.repository !== undefined && (await findRemote(project.repository, settings['git.remote'])) !== undefined;
  const [permission, hint] = [claude.readPermission(project), claude.hintFiles(project.workFolder)];
  const { open, enforced } = await findRules(project, claude.files, { files: [] });
  const { batches } = planBatches(project, readerOfAgent(settings, agents[0] ?? DEFAULT_HOST), open);
  const sources = unique(open.flatMap(({ describes, line }) => (describes ? [] : (line?.file ?? 'your lessons'))));
  const isUndecided = explainSettings(project).origins['git.lessons'] === 'default' && project.borrowed === false;

  const steps: (Step | false)[] = [
    hasTeam &&
      isUndecided &&
      !choices.lessons && {
        name: 'lessons',
        does: 'Keep lessons off your branches, until you publish them in a pull request of their own',
        stores: `one setting, in ${displayPath(project, settingsFile(project, 'repo'))}`,
        modelCalls: 0,
        command: 'clawlike init --lessons side',
      },
    ...AGENT_IDS.map((agent): Step | false => {
      const due = choices.agent || !agents.includes(agent) ? [] : dueAmong(filesOfAgents(project, [agent]));
      return (
        due.length > 0 && {
          name: agent,
          does: `Give ${SETUPS[agent].title} the same memory`,
          stores: `its wiring, in ${inFiles(due)}`,
          modelCalls: 0,
          command: `clawlike init --agent ${agent}`,
        }
      );
    }),
    agents.includes(DEFAULT_HOST) &&
      !choices.allowReads &&
      permission.state() !== 'current' && {
        name: 'permission',
        does: 'Let Claude Code run the clawlike commands that only read, such as search, without asking you',
        stores: `a rule for each, in ${inFiles([permission])}`,
        modelCalls: 0,
        command: 'clawlike init --allow-reads',
      },
    hasTeam &&
      !vendored &&
      !choices.hint &&
      dueAmong(hint).length > 0 && {
        name: 'hint',
        does: 'In Claude Code, give teammates who lack clawlike a hint, and the rules as text',
        stores: `a hook, in ${inFiles(hint)}`,
        modelCalls: 0,
        command: 'clawlike init --hint',
      },
    history.sessions > 0 && {
      name: 'history',
      does: `Read ${count(history.sessions, 'past session')} for corrections, and make ${history.sessions > 1 ? 'them' : 'it'} searchable`,
      stores: 'redacted copies, in .clawlike/sessions/, and candidates for you to judge',
      modelCalls: history.modelCalls,
      command: 'clawlike learn',
    },
    // Once a teammate has done this, what is left has stayed words, and reading it again would only cost calls.
    enforced === 0 &&
      sources.length > 0 && {
        name: 'rules',
        does: `Show which of the rules in ${sources.length > 3 ? count(sources.length, 'file') : inWords(sources)} can become checks`,
        stores: `${batches.length > 0 ? "the model's answers, and " : ''}a guard only where you then accept it`,
        modelCalls: batches.length * CALLS_FOR_A_BATCH,
        command: 'clawlike enforce',
      },
  ];
  return steps.filter((step) => step !== false);
}

/** The flags that these steps stand for. The past sessions and the rules come after `init`. */
export function withSteps(planned: Initialised, choices: InitChoices, steps: Step[], taken: Step[]): InitChoices {
  const wired: HostId[] = [DEFAULT_HOST, ...wiredAgents(planned.project)];
  return {
    ...choices,
    lessons: has(taken, 'lessons') ? 'side' : choices.lessons,
    agent:
      choices.agent ??
      agentsOf(planned, choices).filter((agent) => (has(steps, agent) ? has(taken, agent) : wired.includes(agent))),
    allowReads: choices.allowReads || has(taken, 'permission'),
    hint: choices.hint || has(taken, 'hint'),
  };
}

export const has = (steps: Step[], name: string): boolean => steps.some((step) => step.name === name);
