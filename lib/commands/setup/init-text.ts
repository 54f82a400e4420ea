import { isAbsolute, relative } from 'node:path';
import type * as z from 'zod/mini';
import { count, inWords, shellWord } from '../../base/text.ts';
import { SIDE_REF } from '../../git/side-ref.ts';
import type { Wiring } from '../../hosts/setup.ts';
import type { InitJson } from '../../memory/json/setup.ts';
import type { AgentWiring } from '../../memory/setup/agents.ts';
import type { InitChoices, Initialised } from '../../memory/setup/install.ts';
import type { Step } from '../../memory/setup/recommend.ts';
import type { Line } from '../print.ts';

export function initJson({ project, vendored, ...done }: Initialised): z.input<typeof InitJson> {
  return { ...done, root: project.root, vendored: vendored !== undefined, steps: [] };
}

export const describeStep = ({ does, stores, modelCalls }: Step, number: number, total: number): string[] => [
  '',
  `${number}/${total}  ${does}.`,
  `     Stores ${stores}. ${modelCalls > 0 ? `At most ${count(modelCalls, 'model call')}` : 'No model call'}.`,
];

/** All that an `init` with no guide says. */
export function describeInit(done: Initialised, { dryRun, lessons }: InitChoices): Line[] {
  const { project, created, unwired, history } = done;
  return [
    `${dryRun ? 'Would set up' : 'Memory is set up'} in ${project.root} (${count(created.length, 'new context file')}).`,
    ...describeStorage(done),
    ...describeHosts(done, dryRun),
    unwired.length > 0 && `Other agents here can use this memory too: clawlike init --agent ${unwired.join(',')}`,
    project.repository &&
      (created.length > 0 || lessons !== undefined) &&
      !dryRun &&
      'Commit .clawlike/ to share it with your team.',
    history.sessions > 0 &&
      !dryRun &&
      `"clawlike learn" can read ${count(history.sessions, 'past session')} of this project, with ${count(history.modelCalls, 'model call')}.`,
  ];
}

export function describeHosts(
  { project, host, agents, vendored, permission, hint, ignoredHint }: Initialised,
  dryRun: boolean = false,
): Line[] {
  const will = dryRun ? 'would' : 'will';
  return [
    ...describeWiring(host),
    ...agents.flatMap((agent) => describeAgent(agent, project.repository !== undefined)),
    permission && `Claude Code ${will} not ask before a clawlike command that only reads (${permission}).`,
    hint.length > 0 &&
      `Once ${inWords(hint)} are committed, a teammate without clawlike ${will} get a hint, and the rules as text.`,
    ignoredHint.length > 0 &&
      `  Git ignores ${ignoredHint.length > 1 ? 'them' : 'one'}, so that takes: ${gitAdd(['--force', ...ignoredHint])}`,
    vendored &&
      `The runtime is in ${vendored.folder}/, wired through .claude/settings.json. Commit .claude/, and every clone has it.`,
    vendored && 'A cloud sandbox keeps its sessions only if CLAWLIKE_SHARE=1 is set in its environment.',
    vendored?.ignored && `Git ignores ${vendored.folder}. Change your .gitignore, or use "git add --force".`,
  ];
}

export const gitAdd = (paths: string[]): string => `git add ${paths.map(shellWord).join(' ')}`;

/** `isOpen`: where lessons go is about to be asked. */
export function describeStorage({ project, settings, models }: Initialised, isOpen: boolean = false): Line[] {
  const inGit = project.repository !== undefined;
  // In a subfolder or a worktree, the store is outside the project.
  const store = relative(project.root, project.store);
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
    `  .clawlike/lessons/   lessons you accept${inGit && !isOpen ? `; ${lessons}` : ''}`,
    `  .clawlike/sessions/  conversations, with secrets redacted${inGit ? `; ${sessions}` : ''}`,
    `  ${`${store}/`.padEnd(19)}  personal lessons, and candidates${inGit && !isOpen && settings['git.lessons'] !== 'side' ? ' (one left unsettled is listed in MEMORY.md)' : ''}`,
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
    !inGit && 'This folder is not in a git repository, so nothing is committed or shared.',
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
  const commit = inGit && state === 'done' ? ' Commit that too: a teammate without clawlike only gets a hint.' : '';
  return [
    `${title} ${state === 'planned' ? 'would be' : 'is'} wired through ${shared.join(' and ')}.${commit}`,
    ...own.map((file) => `  For you alone: ${file}`),
    ...steps.map((step) => `  Left to you: ${step}`),
  ];
}
