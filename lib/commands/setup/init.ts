import { Command, Option } from 'commander';
import { realPath, remove } from '../../base/files.ts';
import { findRepository } from '../../base/repository.ts';
import { count } from '../../base/text.ts';
import { DAY } from '../../base/units.ts';
import { scaffold } from '../../context/scaffold.ts';
import { askGit, findIgnored } from '../../git/git.ts';
import { SIDE_REF } from '../../git/side-ref.ts';
import { isVendored, isVendoredCopy, VENDOR_FOLDER, vendorInto } from '../../hosts/claude/vendor.ts';
import { type Wiring, wireHost } from '../../hosts/claude/wiring.ts';
import { markKnown } from '../../lessons/arrivals.ts';
import { modelName } from '../../model/ask.ts';
import { describeProject, displayPath, findProject, type Project } from '../../project/project.ts';
import { explainSettings, loadSettings } from '../../project/settings.ts';
import { writeSetting } from '../../project/settings-edit.ts';
import type { Settings } from '../../project/settings-schema.ts';
import { offSwitch } from '../../project/store.ts';
import { FIRST_LOOK_DAYS, findTranscripts, MAX_SESSIONS, planLearning } from '../../worker/past-sessions.ts';
import { canAsk, confirm } from '../confirm.ts';
import { runLearn } from '../learn/learn.ts';
import { dryRunOption, jsonOption, type OutputOptions, print } from '../print.ts';

interface Options extends OutputOptions {
  sessions?: Settings['git.sessions'];
  share?: boolean;
  vendor?: boolean;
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
  .option('--share', "push your sessions from now on, and fetch your teammates'")
  .option('--vendor', 'copy the runtime into the repository, for cloud sandboxes and clones with nothing installed')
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
    if (options.vendor && !dryRun) vendorInto(project.workFolder);
    const vendored = options.vendor || isVendored(project.workFolder) || isVendoredCopy();
    const host = options.wire && !dryRun && !vendored ? await wireHost(project.workFolder) : undefined;
    const ignored = vendored && project.repository && (await findIgnored(project.workFolder, [VENDOR_FOLDER])).length > 0;
    const settings = {
      ...loadSettings(project),
      ...(options.sessions && { 'git.sessions': options.sessions }),
      ...(options.share && { share: true }),
    };
    const past = planLearning(project, findTranscripts(project, Date.now() - FIRST_LOOK_DAYS * DAY), MAX_SESSIONS, false).picked
      .length;
    const history = { sessions: past, modelCalls: settings.provider === 'none' ? 0 : past };
    print(options, { root: project.root, created, vendored, host: host ?? null, history }, () => [
      `${dryRun ? 'Would set up' : 'Memory is set up'} in ${project.root} (${count(created.length, 'new context file')}).`,
      ...describeStorage(project, settings),
      !project.repository && 'This folder is not in a git repository, so nothing is committed or shared.',
      ...describeWiring(host),
      vendored &&
        `The runtime is in ${VENDOR_FOLDER}/, wired through .claude/settings.json. Commit .claude/, and every clone has it.`,
      vendored && 'A cloud sandbox keeps its sessions only if CLAWLIKE_SHARE=1 is set in its environment.',
      ignored && `Git ignores ${VENDOR_FOLDER}. Change your .gitignore, or use "git add --force".`,
      project.repository && created.length > 0 && !dryRun && 'Commit .clawlike/ to share it with your team.',
    ]);
    if (host?.state === 'failed') process.exitCode = 1;
    if (history.sessions > 0 && !options.json && !dryRun) await offerHistory(history.sessions, history.modelCalls);
  });

async function offerHistory(sessions: number, calls: number): Promise<void> {
  const offer = `"clawlike learn" can read ${count(sessions, 'past session')} of this project, with ${count(calls, 'model call')}.`;
  if (!canAsk() || !process.stdout.isTTY) print({}, undefined, () => [offer]);
  else if (await confirm(`${offer} Run it now?`)) await runLearn([], {});
}

async function chooseSettings(project: Project, { sessions, share }: Options): Promise<void> {
  remove(offSwitch(project));
  markKnown(project);
  if (share) writeSetting(project, 'clone', 'share', true);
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
  const sessions = {
    side: `committed to ${SIDE_REF}, ${settings.share ? 'off your branch' : 'which only "git push --mirror" would push'}`,
    branch: 'committed on your branch',
    off: 'not committed',
  }[settings['git.sessions']];
  const model = modelName(settings);
  return [
    `  .clawlike/context/   what is always true; loaded at every session start`,
    `  .clawlike/lessons/   lessons you accept${inGit ? `; ${lessons}` : ''}`,
    `  .clawlike/sessions/  conversations, with secrets redacted${inGit ? `; ${sessions}` : ''}`,
    `  ${`${displayPath(project, project.store)}/`.padEnd(19)}  personal lessons, and candidates${inGit ? ' (one left unsettled is listed in MEMORY.md)' : ''}`,
    ...(settings.share && inGit
      ? [
          'Sharing is on: new sessions are pushed to a clawlike-sessions/ branch, which everyone with the remote can read.',
          `Your teammates' arrive with your next session, or now with "clawlike sync".`,
        ]
      : []),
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
