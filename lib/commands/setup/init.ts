import { isAbsolute } from 'node:path';
import { Command, Option } from 'commander';
import { count } from '../../base/text.ts';
import { SIDE_REF } from '../../git/side-ref.ts';
import type { Wiring } from '../../hosts/setup.ts';
import { InitJson } from '../../memory/json/setup.ts';
import { actorHere } from '../../memory/open.ts';
import type { AgentWiring } from '../../memory/setup/agents.ts';
import type { InitChoices, Initialised } from '../../memory/setup/install.ts';
import { initMemory } from '../../memory/setup/install.ts';
import { displayPath } from '../../project/display-path.ts';
import { canAsk, confirm } from '../confirm.ts';
import type { Exit } from '../context.ts';
import { runLearn } from '../learn/learn.ts';
import { dryRunOption, jsonOption, type OutputOptions, printLines, printResult } from '../print.ts';
import { agentOption } from './agent-option.ts';

export const command = (exit: Exit): Command =>
  new Command('init')
    .summary('set up memory in this project')
    .description(
      `Create the starter context files that are missing, and install the plugin for this repository.
It overwrites nothing, commits nothing, and is safe to repeat.

  clawlike init
  clawlike init --lessons side
  clawlike init --agent claude,codex
  clawlike init --sessions off`,
    )
    .addOption(
      new Option('--sessions <mode>', 'commit sessions to a side ref, to your branch, or not at all').choices([
        'side',
        'branch',
        'off',
      ]),
    )
    .addOption(
      new Option(
        '--lessons <mode>',
        'for the whole repository: keep team lessons off your branches until you publish them, commit each on your branch, or leave them uncommitted',
      ).choices(['side', 'commit', 'leave']),
    )
    .addOption(agentOption('wire these agents, in place of Claude Code alone'))
    .option('--share', "push your sessions from now on, and fetch your teammates'")
    .option('--vendor', 'copy the runtime into the repository, for cloud sandboxes and clones with nothing installed')
    .option('--here', 'start a separate memory in this folder, even if a folder above has one')
    .option('--no-wire', 'do not install the plugin into Claude Code')
    .addOption(dryRunOption())
    .addOption(jsonOption())
    .action(async (options: InitChoices & OutputOptions) => {
      const { dryRun } = options;
      const done = await initMemory(process.cwd(), actorHere('command'), options);
      const { project, created, vendored, host, agents, unwired, history } = done;
      printResult(
        options,
        InitJson,
        { root: project.root, created, vendored: vendored !== undefined, host, agents, history },
        () => [
          `${dryRun ? 'Would set up' : 'Memory is set up'} in ${project.root} (${count(created.length, 'new context file')}).`,
          ...describeStorage(done),
          !project.repository && 'This folder is not in a git repository, so nothing is committed or shared.',
          ...describeWiring(host),
          ...agents.flatMap((agent) => describeAgent(agent, project.repository !== undefined)),
          unwired.length > 0 && `Other agents here can use this memory too: clawlike init --agent ${unwired.join(',')}`,
          vendored &&
            `The runtime is in ${vendored.folder}/, wired through .claude/settings.json. Commit .claude/, and every clone has it.`,
          vendored && 'A cloud sandbox keeps its sessions only if CLAWLIKE_SHARE=1 is set in its environment.',
          vendored?.ignored && `Git ignores ${vendored.folder}. Change your .gitignore, or use "git add --force".`,
          project.repository &&
            (created.length > 0 || options.lessons !== undefined) &&
            !dryRun &&
            'Commit .clawlike/ to share it with your team.',
        ],
      );
      if (host?.state === 'failed') exit(1);
      if (history.sessions > 0 && !options.json && !dryRun) await offerHistory(history.sessions, history.modelCalls, exit);
    });

async function offerHistory(sessions: number, calls: number, exit: Exit): Promise<void> {
  const offer = `"clawlike learn" can read ${count(sessions, 'past session')} of this project, with ${count(calls, 'model call')}.`;
  if (!canAsk() || !process.stdout.isTTY) printLines([offer]);
  else if (await confirm(`${offer} Run it now?`)) await runLearn([], {}, exit);
}

function describeStorage({ project, settings, models }: Initialised): string[] {
  const inGit = project.repository !== undefined;
  const lessons = {
    side: 'kept off your branches until "clawlike publish"',
    commit: 'one commit each, on your branch',
    leave: 'left for you to commit (git.lessons: leave)',
  }[settings['git.lessons']];
  const sessions = {
    side: `committed to ${SIDE_REF}, ${settings.share ? 'off your branch' : 'which only "git push --mirror" would push'}`,
    branch: 'committed on your branch',
    off: 'not committed',
  }[settings['git.sessions']];

  return [
    `  .clawlike/context/   what is always true; loaded at every session start`,
    `  .clawlike/lessons/   lessons you accept${inGit ? `; ${lessons}` : ''}`,
    `  .clawlike/sessions/  conversations, with secrets redacted${inGit ? `; ${sessions}` : ''}`,
    `  ${`${displayPath(project, project.store)}/`.padEnd(19)}  personal lessons, and candidates${inGit && settings['git.lessons'] !== 'side' ? ' (one left unsettled is listed in MEMORY.md)' : ''}`,
    ...(settings.share && inGit
      ? [
          'Sharing is on: new sessions are pushed to a clawlike-sessions/ branch, which everyone with the remote can read.',
          ...(settings['team.readSessions'] === 'off'
            ? []
            : [`Your teammates' arrive with your next session, or now with "clawlike sync".`]),
        ]
      : []),
    models.length > 0
      ? `Redacted turns go to ${models.join(' or ')}${models.length > 1 ? ", each session to its own agent's" : ''}, at most ${count(settings.dailyCalls, 'call')} a day. To stop that: clawlike config set provider none`
      : `No model is called (${settings.provider === 'none' ? 'provider none' : 'no provider is chosen, and no client here can stand in'}).`,
  ];
}

function describeWiring(host: Wiring | undefined): string[] {
  if (!host) return [];
  if (host.commands.length === 0)
    return ['The plugin is installed for this repository. It starts with your next Claude Code session.'];
  const cause = host.state === 'failed' ? `Installing the plugin failed (${host.error}).` : '"claude" is not on PATH.';
  return [`${cause} To finish, run:`, ...host.commands.map((line) => `  ${line}`)];
}

function describeAgent({ title, state, files, steps }: AgentWiring, inGit: boolean): string[] {
  const own = files.filter((file) => isAbsolute(file));
  const shared = files.filter((file) => !own.includes(file));
  const commit = inGit && state === 'done' ? ' Commit that too: it does nothing for a teammate without clawlike.' : '';
  return [
    `${title} ${state === 'planned' ? 'would be' : 'is'} wired through ${shared.join(' and ')}.${commit}`,
    ...own.map((file) => `  For you alone: ${file}`),
    ...steps.map((step) => `  Left to you: ${step}`),
  ];
}
