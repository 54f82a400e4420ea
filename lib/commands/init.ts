import { Command, Option } from 'commander';
import { realPath, remove } from '../base/files.ts';
import { describeProject, displayPath, findProject, findRepository, type Project } from '../base/project.ts';
import { explainSettings, loadSettings } from '../base/settings.ts';
import { writeSetting } from '../base/settings-edit.ts';
import type { Settings } from '../base/settings-schema.ts';
import { offSwitch } from '../base/store.ts';
import { count } from '../base/text.ts';
import { scaffold } from '../context/scaffold.ts';
import { askGit } from '../git/git.ts';
import { SIDE_REF } from '../git/side-ref.ts';
import { type Wiring, wireHost } from '../host/wiring.ts';
import { modelName } from '../model/ask.ts';
import { dryRunOption, jsonOption, type OutputOptions, print } from './print.ts';

interface Options extends OutputOptions {
  sessions?: Settings['git.sessions'];
  here?: boolean;
  wire: boolean;
  dryRun?: boolean;
}

export const command = new Command('init')
  .summary('set up memory in this project')
  .description(
    `Create the starter context files that are missing, and install the plugin for this repository.
It overwrites nothing, commits nothing, and is safe to repeat.

  clawlike init
  clawlike init --sessions off`,
  )
  .addOption(
    new Option('--sessions <mode>', 'commit sessions to a side ref, to your branch, or not at all').choices([
      'side',
      'branch',
      'off',
    ]),
  )
  .option('--here', 'start a separate memory in this folder, even if a folder above has one')
  .option('--no-wire', 'do not install the plugin into Claude Code')
  .addOption(dryRunOption())
  .addOption(jsonOption())
  .action(async (options: Options) => {
    const cwd = realPath(process.cwd());
    const project = (options.here ? undefined : findProject(cwd)) ?? describeProject(cwd, cwd, findRepository(cwd));
    const dryRun = options.dryRun ?? false;
    const created = scaffold(project, dryRun || project.borrowed);
    if (!dryRun) await chooseSettings(project, options);
    const host = options.wire && !dryRun ? await wireHost(project.workFolder) : undefined;
    const settings = { ...loadSettings(project), ...(options.sessions && { 'git.sessions': options.sessions }) };
    print(options, { root: project.root, created, host: host ?? null }, () => [
      `${dryRun ? 'Would set up' : 'Memory is set up'} in ${project.root} (${count(created.length, 'new context file')}).`,
      ...describeStorage(project, settings),
      ...describeWiring(host),
      project.repository && created.length > 0 && !dryRun && 'Commit .clawlike/ to share it with your team.',
    ]);
    if (host?.state === 'failed') process.exitCode = 1;
  });

async function chooseSettings(project: Project, { sessions }: Options): Promise<void> {
  remove(offSwitch(project));
  if (sessions) writeSetting(project, 'clone', 'git.sessions', sessions);
  // An unsigned commit of ours would block the user's push.
  const signs =
    project.repository && (await askGit(project.root, ['config', '--type=bool', '--get', 'commit.gpgsign'])) === 'true';
  if (signs && explainSettings(project).origins['git.lessons'] === 'default')
    writeSetting(project, 'clone', 'git.lessons', 'leave');
}

function describeStorage(project: Project, settings: Settings): string[] {
  const inGit = project.repository !== undefined;
  const lessons =
    settings['git.lessons'] === 'commit' ? 'one commit each, on your branch' : 'left for you to commit (git.lessons: leave)';
  const sessions = { side: `committed to ${SIDE_REF}, not pushed`, branch: 'committed on your branch', off: 'not committed' }[
    settings['git.sessions']
  ];
  const model = modelName(settings);
  return [
    `  .clawlike/context/   what is always true; loaded at every session start`,
    `  .clawlike/lessons/   lessons you accept${inGit ? `; ${lessons}` : ''}`,
    `  .clawlike/sessions/  conversations, with secrets redacted${inGit ? `; ${sessions}` : ''}`,
    `  ${`${displayPath(project, project.store)}/`.padEnd(19)}  candidates and personal lessons; never shared`,
    model
      ? `Redacted turns go to ${model} (provider ${settings.provider}), at most ${count(settings.dailyCalls, 'call')} a day. To stop that: clawlike config set provider none`
      : 'No model is called (provider none).',
  ];
}

function describeWiring(host: Wiring | undefined): string[] {
  if (!host) return [];
  if (host.commands.length === 0)
    return ['The plugin is installed for this repository. It starts with your next Claude Code session.'];
  const cause = host.state === 'failed' ? `Installing the plugin failed (${host.error}).` : '"claude" is not on PATH.';
  return [`${cause} To finish, run:`, ...host.commands.map((line) => `  ${line}`)];
}
