import { failure } from '../base/errors.ts';
import { oneLine } from '../base/text.ts';
import { askGit, git, tryGit } from './git.ts';

/** The user, as their own `git commit` would name them. */
export interface Person {
  /** Each is `NAME <EMAIL> SECONDS ZONE`. */
  author: string;
  committer: string;
  signs: boolean;
}

const IDENTITY = ['GIT_AUTHOR_NAME', 'GIT_AUTHOR_EMAIL', 'GIT_COMMITTER_NAME', 'GIT_COMMITTER_EMAIL'];
/** Takes back the identity that every other command is given. */
const ownIdentity = (): NodeJS.Dict<string> => Object.fromEntries(IDENTITY.map((name) => [name, process.env[name]]));

export async function readPerson(top: string): Promise<Person> {
  const identity = async (role: string): Promise<string> => {
    const { code, stdout } = await tryGit(top, ['var', `GIT_${role}_IDENT`], { env: ownIdentity() });
    if (code !== 0) throw failure('Git does not know who you are. Set user.name and user.email with "git config".', 'git');
    return stdout.toString('utf8').trim();
  };
  const signs = (await askGit(top, ['config', '--type=bool', '--get', 'commit.gpgsign'])) === 'true';
  return { author: await identity('AUTHOR'), committer: await identity('COMMITTER'), signs };
}

/** Makes each commit of a chain again with a signature, which fast-import cannot. */
export async function signCommits(top: string, commits: string[], parent: string): Promise<string[]> {
  const signed: string[] = [];
  for (const commit of commits) {
    const input = await git(top, ['log', '--max-count=1', '--format=format:%B', commit, '--']);
    const args = ['commit-tree', '-S', '-p', signed.at(-1) ?? parent, `${commit}^{tree}`];
    const { code, stdout, stderr } = await tryGit(top, args, { input, env: ownIdentity() });
    if (code !== 0) throw failure(`The commits could not be signed, as commit.gpgsign asks: ${oneLine(stderr)}`, 'git');
    signed.push(stdout.toString('utf8').trim());
  }
  return signed;
}
