import { git } from '../../git/git.ts';
import { PUBLISH_FOLDER } from '../../git/ref-files.ts';
import type { Remote, RemoteFailure } from '../../git/remote.ts';
import { askDefaultBranch, fetchRefs } from '../../git/remote.ts';
import { peekTips } from '../../git/tips.ts';

/** What the team and the reviewers have done has to be known before anything is pushed over it. */
export async function fetchForPublishing(remote: Remote): Promise<RemoteFailure | undefined> {
  const { main } = peekTips(remote.repository);
  if (main?.remote && main.remote.name !== remote.name) return fetchBranches(remote, undefined);
  if (main && !main.isGuess) {
    const failed = await fetchBranches(remote, main.name);
    // A default branch that was renamed is missing.
    if (failed?.kind !== 'refused') return failed;
  }

  // Lessons that start from the wrong branch would take its commits into the pull request.
  const answer = await askDefaultBranch(remote);
  if (!answer.ok) return answer;
  const failed = await fetchBranches(remote, answer.name ?? main?.name);
  if (failed || answer.name === undefined) return failed;
  const folder = `refs/remotes/${remote.name}`;
  await git(remote.repository.top, ['symbolic-ref', `${folder}/HEAD`, `${folder}/${answer.name}`]);
  return undefined;
}

async function fetchBranches(remote: Remote, main: string | undefined): Promise<RemoteFailure | undefined> {
  const result = await fetchRefs(
    remote,
    [main ?? [], `${PUBLISH_FOLDER}/*`].flat().map((name) => `+refs/heads/${name}:refs/remotes/${remote.name}/${name}`),
  );
  if (result.ok) return undefined;
  const isMissing = result.message.includes("couldn't find remote ref");
  return isMissing ? { ok: false, kind: 'refused', message: `${remote.name} has no branch ${main} yet` } : result;
}
