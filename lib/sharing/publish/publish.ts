import { failure, messageOf } from '../../base/errors.ts';
import { withLock } from '../../base/lock.ts';
import type { Repository } from '../../base/repository.ts';
import { unique } from '../../base/text.ts';
import { askGit, git } from '../../git/git.ts';
import { makeCommits } from '../../git/make-commits.ts';
import { readPerson } from '../../git/person.ts';
import { pushCommit } from '../../git/remote.ts';
import { branchLabel, teamTip } from '../../git/tips.ts';
import { lessonsLock } from '../../lessons/folders.ts';
import type { Ledger } from '../../lessons/journal/format.ts';
import { NONE } from '../../lessons/journal/format.ts';
import { surveyProject } from '../../lessons/journal/resolve.ts';
import { settleJournal } from '../../lessons/journal/settle.ts';
import type { Survey } from '../../lessons/journal/survey.ts';
import { appendToJournal } from '../../lessons/journal/write.ts';
import type { Project } from '../../project/project.ts';
import type { Settings } from '../../project/settings-schema.ts';
import { cloneName, openRemote } from '../exchange.ts';
import type { LessonBranch } from './branch.ts';
import { findBranch } from './branch.ts';
import { fetchForPublishing } from './fetch.ts';
import { entryAt, pathsLacking, readItems, selectPaths, withoutQuotes } from './items.ts';
import { publishedMessage, readStyle } from './message.ts';
import type { Published, Publishing } from './outcome.ts';
import { conflictFailures, listOutcomes, NOTHING_PUBLISHED } from './outcome.ts';
import type { Plan } from './plan.ts';
import { planBranch, rivalOf, withChoice } from './plan.ts';
import { describePullRequest, openPullRequest } from './pull-request.ts';

const MAX_OWN_TIPS = 20;

interface Written {
  result: Published;
  /** Unless the branch holds nothing. */
  push?: { commit: string; branch: LessonBranch; base: string; isEmpty: boolean };
}

/** Writes the unpublished decisions on the clone's branch of lessons, with no checkout, and takes it as far as was asked. */
export async function publishOnBranch(project: Project, settings: Settings, asked: Publishing): Promise<Published> {
  const repository = project.repository as Repository;
  const remote = await openRemote(repository, settings);
  const goesOut = asked.push === true && !asked.dryRun;
  const unfetched = goesOut && remote ? await fetchForPublishing(remote) : undefined;
  const { result, push } = await withLock(lessonsLock(project), () => writeBranch(project, asked, remote?.name));
  const withFailure = (message: string): Published => ({ ...result, failures: [...result.failures, message] });
  if (!goesOut || !push || (push.isEmpty && !push.branch.remote)) return result;

  const { name } = push.branch;
  const kept = `The lessons are on the local branch ${name}`;
  if (!remote) return withFailure(`There is no remote to push to. ${kept}: merge that, or add a remote and run this again.`);
  if (unfetched) return withFailure(`Nothing was pushed: ${unfetched.message}. ${kept}; run this again when that is mended.`);
  const pushed = await pushCommit(remote, push.commit, `refs/heads/${name}`, { lease: push.branch.remote ?? '' });
  if (!pushed.ok) {
    const cause = pushed.kind === 'diverged' ? `somebody has just pushed to ${name}` : pushed.message;
    return withFailure(
      `The push failed: ${cause}. ${kept}; run this again${pushed.kind === 'diverged' ? '' : ' when that is mended'}.`,
    );
  }
  // A clone of one branch would not track it.
  await git(repository.top, ['update-ref', `refs/remotes/${remote.name}/${name}`, push.commit]);
  await withLock(lessonsLock(project), () => settleJournal(project));
  result.pushed = true;
  if (!asked.pr || push.isEmpty) return result;
  try {
    const style = await readStyle(repository.top, push.commit, await readPerson(repository.top));
    const text = describePullRequest(
      project,
      style,
      result.lessons.filter(({ state }) => state === 'new' || state === 'unchanged'),
    );
    return {
      ...result,
      pullRequest: await openPullRequest(repository.top, { base: push.base, head: name, ...text }, remote.timeoutMs),
    };
  } catch (error) {
    return withFailure(messageOf(error));
  }
}

async function writeBranch(project: Project, asked: Publishing, remoteName: string | undefined): Promise<Written> {
  const found = asked.dryRun ? surveyProject(project) : await settleJournal(project);
  const { main, repository } = found;
  const team = teamTip(main);
  const selected = selectPaths(found, pathsLacking(found, found.trees.team), asked.ids);
  if (selected.length === 0 && !found.ledger.publication) return { result: NOTHING_PUBLISHED };
  if (!main || !team)
    throw failure(
      found.head
        ? 'No default branch was found to start from. Name it with "git remote set-head origin --auto", or use --here.'
        : 'This repository has no commit to start from. Make one, and publish again.',
      'not-found',
    );

  const branch = await findBranch(found, team, await cloneName(project, asked.dryRun), remoteName);
  const chosen = asked.keep ? withChoice(found, branch, selected, asked.keep) : found;
  const yielded = asked.keep === 'theirs' ? selected.filter((path) => rivalOf(found, branch, path) !== undefined) : [];
  const survey = asked.quotes === false ? await withoutQuotes(chosen, planBranch(chosen, team, branch, selected).held) : chosen;
  const plan = planBranch(survey, team, branch, selected);
  const lessons = await listOutcomes(found, survey, survey.trees.team, {
    ...plan,
    yielded,
    isNew: (path) => isNewOn(branch, survey, plan, path),
  });
  const isMoved = plan.writes.length > 0 || (branch.tip !== undefined && plan.parent !== branch.local);
  const result: Published = {
    ...NOTHING_PUBLISHED,
    lessons,
    branch: isMoved || plan.held.length > 0 ? branch.name : undefined,
    base: branchLabel(main),
    failures: conflictFailures(lessons, plan.conflicts),
  };
  if (asked.dryRun) return { result };
  if (isMoved) await assertNotCheckedOut(repository, branch.name);

  // The commits name blobs that only the journal is about to hold.
  const stored = survey === found ? found : await appendToJournal(survey, survey.ledger, 'Prepare to publish');
  if (!result.branch) return { result };
  const commits = await commitItems(stored, plan);
  const commit = commits.at(-1) ?? plan.parent;
  const ledger = withPublication(stored, branch, plan, commit);
  if (JSON.stringify(ledger) !== JSON.stringify(stored.ledger))
    await appendToJournal(stored, ledger, `Publish on ${branch.name}`);
  if (commit !== branch.local)
    await git(repository.top, ['update-ref', '-m', 'clawlike: publish', `refs/heads/${branch.name}`, commit, branch.local ?? '']);
  return { result: { ...result, commits }, push: { commit, branch, base: main.name, isEmpty: plan.held.length === 0 } };
}

const isNewOn = ({ tree }: LessonBranch, survey: Survey, { writes }: Plan, path: string): boolean =>
  writes.includes(path) && entryAt(survey, path).version !== (tree.get(path) ?? NONE);

async function commitItems(survey: Survey, { parent, tree, writes }: Plan): Promise<string[]> {
  if (writes.length === 0) return [];
  const { top } = survey.repository;
  const person = await readPerson(top);
  const style = await readStyle(top, parent, person);
  const commits = (await readItems(survey, writes, tree)).map((item) => ({
    message: publishedMessage(style, item),
    changes: [{ path: item.path, blob: item.version === NONE ? undefined : item.version }],
  }));
  return makeCommits(top, parent, commits, person);
}

function withPublication({ ledger }: Survey, branch: LessonBranch, { held, writes }: Plan, commit: string): Ledger {
  const earlier = branch.publication;
  const isAsItWas = writes.length === 0 && earlier !== undefined && held.every((path) => ledger.entries[path]?.sent);
  const round = (ledger.publication?.round ?? 0) + (isAsItWas ? 0 : 1);
  const entries = Object.entries(ledger.entries).map(([path, { sent, ...entry }]) => {
    const isAsSent = sent && earlier && branch.tip && (!writes.includes(path) || branch.tree.get(path) === entry.version);
    return [path, held.includes(path) ? { ...entry, sent: isAsSent ? sent : { round } } : entry];
  });
  const own = unique([
    ...(branch.isShared ? [] : [commit]),
    ...(earlier?.own ?? []).filter((tip) => tip === branch.remote),
    ...(earlier?.own ?? []),
  ]);
  const publication = {
    branch: branch.name,
    commit,
    own: own.slice(0, MAX_OWN_TIPS),
    paths: held,
    round,
    pushed: earlier?.pushed ?? 0,
  };
  return { ...ledger, entries: Object.fromEntries(entries), publication };
}

async function assertNotCheckedOut({ top }: Repository, name: string): Promise<void> {
  const folder = await askGit(top, ['for-each-ref', '--format=%(worktreepath)', `refs/heads/${name}`]);
  if (folder)
    throw failure(
      `${name} is checked out in ${folder}, so it is not moved. Switch that to another branch, and publish again.`,
      'refused',
    );
}
