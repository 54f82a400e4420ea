// What guards know of common programs. To teach them another, add a row: words are parted by spaces, and `a=b` says that `a` is
// another spelling of `b`.

export interface Program {
  /** How many of its first operands are subcommands. With 0, as for `make`, their order means nothing. The default is 2. */
  depth?: number;
  /** Subcommands that have subcommands of their own. */
  groups?: string;
  /** Options that take a value. */
  valued?: string;
  /** Those of them that name the folder to act in. */
  folder?: string;
  /** Other spellings of subcommands, with `+` for a space, and of options. */
  spellings?: string;
  /** Forms that only look, parted by commas. */
  looks?: string;
  /** `-run` is one option, and no cluster of letters. */
  oneDash?: true;
  /** What it does with no subcommand. */
  bare?: string;
  /** `valued` and `spellings` that hold for one subcommand. */
  verbs?: Record<string, Pick<Program, 'valued' | 'spellings'>>;
}

const PIP: Program = { depth: 1, valued: '-r -c -e -i --requirement --index-url', spellings: '-U=--upgrade -r=--requirement' };
const TERRAFORM: Program = {
  depth: 1,
  groups: 'state workspace',
  valued: '-var -var-file -target -chdir',
  folder: '-chdir',
  oneDash: true,
};
const DOCKER: Program = {
  depth: 1,
  groups: 'compose system volume image container network builder buildx',
  valued: '-H -p -e --host --context --file --profile --env-file --project-name --name',
  spellings: '-a=--all container+rm=rm image+rm=rmi container+run=run image+build=build buildx+build=build image+push=push',
  verbs: { compose: { valued: '-f', spellings: '-v=--volumes -d=--detach -f=--file' }, rm: { spellings: '-f=--force' } },
};
const TARGETS: Program = { depth: 0 };

export const PROGRAMS: Record<string, Program> = {
  git: {
    depth: 1,
    groups: 'stash remote worktree submodule lfs bisect notes reflog',
    valued: '-C -c --git-dir --work-tree --namespace',
    folder: '-C',
    spellings: '-f=--force stage=add stash+save=stash+push',
    looks:
      'stash list, stash show, clean -n, push -n, add -n, rm -n, tag -l, tag --list, branch --list, branch --show-current, ' +
      'config --get, config --get-all, config --list, config -l, remote -v, remote show, remote get-url, worktree list, submodule status, ' +
      'rebase --abort, merge --abort, cherry-pick --abort, revert --abort',
    verbs: {
      commit: {
        valued: '-m -F -t --message --file --author --date --fixup --squash --trailer --template --cleanup',
        spellings: '-n=--no-verify -a=--all -s=--signoff -S=--gpg-sign -m=--message -F=--file -p=--patch',
      },
      push: { valued: '-o --push-option --repo', spellings: '-u=--set-upstream -d=--delete' },
      diff: { spellings: '--cached=--staged' },
      add: { spellings: '-A=--all -p=--patch -i=--interactive -u=--update' },
      rebase: { valued: '-x -s -X --onto --exec', spellings: '-i=--interactive' },
      merge: { valued: '-m -s -X --message', spellings: '-m=--message' },
      pull: { spellings: '-r=--rebase' },
      stash: { valued: '-m --message', spellings: '-u=--include-untracked -a=--all' },
      tag: { valued: '-m -F --message', spellings: '-d=--delete -a=--annotate -m=--message' },
      branch: {
        valued: '-u --set-upstream-to --contains --merged --no-merged --sort --format',
        spellings: '-d=--delete -m=--move',
      },
      checkout: { valued: '-b -B --orphan' },
      switch: { valued: '--create --force-create --orphan', spellings: '-c=--create' },
      restore: { valued: '-s --source', spellings: '-S=--staged -W=--worktree' },
      worktree: { valued: '-b -B' },
      log: { valued: '-S -G -n --grep --author' },
      grep: { valued: '-e' },
      apply: { valued: '-p' },
    },
  },
  gh: {
    valued: '-R -t -b -F -B -H -X --repo --title --body --body-file --base --head --method --label',
    spellings: '-t=--title -b=--body -B=--base -d=--draft -X=--method pr+new=pr+create issue+new=issue+create',
    verbs: { pr: { spellings: '-s=--squash' } },
  },
  npm: {
    depth: 1,
    groups: 'run cache audit config',
    valued: '-w -C --prefix --workspace --registry --tag --access',
    folder: '--prefix -C',
    spellings:
      'i=install in=install add=install isntall=install un=uninstall rm=uninstall remove=uninstall up=update upgrade=update ' +
      'clean-install=ci x=exec run-script=run t=run+test test=run+test start=run+start stop=run+stop restart=run+restart ' +
      '-g=--global -D=--save-dev -E=--save-exact -f=--force -y=--yes',
  },
  pnpm: {
    depth: 1,
    valued: '-C -F --dir --filter',
    folder: '-C --dir',
    spellings:
      'i=install t=test rm=remove un=remove uninstall=remove up=update upgrade=update run= -g=--global -D=--save-dev -F=--filter -r=--recursive',
  },
  yarn: { depth: 1, groups: 'global npm', valued: '--cwd', folder: '--cwd', spellings: 'run= -D=--dev', bare: 'install' },
  bun: { depth: 1, groups: 'run', valued: '--cwd --filter', folder: '--cwd', spellings: 'i=install a=add rm=remove -g=--global' },
  pip: PIP,
  pipx: PIP,
  uv: {
    depth: 1,
    groups: 'pip tool python run',
    valued: '--directory --project --with --python',
    folder: '--directory --project',
  },
  poetry: { depth: 1, groups: 'run', valued: '-C --directory', folder: '-C --directory' },
  conda: { depth: 1, valued: '-n -c' },
  pytest: {
    depth: 0,
    valued: '-k -m -n -p -c',
    spellings: '-x=--exitfirst -q=--quiet -v=--verbose',
    looks: '--collect-only, --co',
  },
  cargo: {
    depth: 1,
    valued: '-p -C --package --manifest-path --features --target',
    folder: '-C',
    spellings: 'b=build c=check t=test r=run d=doc -p=--package -r=--release',
  },
  go: { depth: 1, groups: 'mod work tool', valued: '-C -run -tags -count -o -timeout', folder: '-C', oneDash: true },
  bundle: { depth: 1, groups: 'exec', spellings: 'i=install e=exec', bare: 'install' },
  rails: { depth: 0, spellings: 's=server c=console g=generate t=test' },
  composer: { depth: 1, valued: '-d --working-dir', folder: '-d --working-dir', spellings: 'i=install u=update upgrade=update' },
  brew: { depth: 1 },
  apt: { depth: 1, spellings: '-y=--yes' },
  make: { depth: 0, valued: '-C -f --directory --file', folder: '-C --directory', looks: '-n' },
  just: { depth: 0, valued: '-d -f --working-directory --justfile', looks: '--list, --show' },
  mise: { depth: 1, valued: '-C --cd', folder: '-C --cd', spellings: 'run= r=' },
  task: TARGETS,
  rake: TARGETS,
  mvn: { depth: 0, oneDash: true },
  mvnw: { depth: 0, oneDash: true },
  gradle: { depth: 0, valued: '-x -p --tests' },
  gradlew: { depth: 0, valued: '-x -p --tests' },
  docker: DOCKER,
  podman: DOCKER,
  'docker-compose': { depth: 1, valued: '-f -p --file --profile', spellings: '-v=--volumes -d=--detach' },
  kubectl: {
    depth: 1,
    groups: 'config rollout',
    valued: '-n -f -l -o -c -k --namespace --context --kubeconfig --cluster --filename --selector --output',
    spellings: '-n=--namespace -A=--all-namespaces -f=--filename',
  },
  helm: {
    depth: 1,
    valued: '-n -f --namespace --kube-context --values --set',
    spellings: 'delete=uninstall del=uninstall un=uninstall',
  },
  terraform: TERRAFORM,
  tofu: TERRAFORM,
  aws: { valued: '--profile --region --output --query' },
  rm: { depth: 0, spellings: '-R=-r --recursive=-r --force=-f' },
  chmod: { depth: 0, spellings: '--recursive=-R' },
  chown: { depth: 0, spellings: '--recursive=-R' },
  cp: { depth: 0, valued: '-t --target-directory', spellings: '-t=--target-directory' },
  mv: { depth: 0, valued: '-t --target-directory', spellings: '-t=--target-directory' },
  patch: {
    depth: 0,
    valued: '-p -i -o -d -F -r -z --strip --input --output --directory',
    folder: '-d --directory',
    spellings: '-p=--strip -o=--output',
  },
  install: {
    depth: 0,
    valued: '-m -o -g -t --mode --owner --group --target-directory',
    spellings: '-t=--target-directory -d=--directory',
  },
  sed: { depth: 0, valued: '-e -f --expression --file', spellings: '-i=--in-place -e=--expression -f=--file' },
  perl: { depth: 0, valued: '-e -E' },
  awk: { depth: 0, valued: '-i -v -F -f' },
  grep: { depth: 0, valued: '-e -f -A -B -C -m' },
  rg: { depth: 0, valued: '-e -f -g -t -A -B -C -m --glob --type' },
  truncate: { depth: 0, valued: '-s' },
  curl: {
    depth: 0,
    valued: '-X -H -d -o -u --request --header --data --output',
    spellings: '-k=--insecure -X=--request -o=--output',
  },
  wget: { depth: 0, valued: '-O', spellings: '-O=--output-document' },
  kill: { depth: 0, oneDash: true, spellings: '-KILL=-9 -SIGKILL=-9' },
  find: { depth: 0, oneDash: true },
};

/** A guard on the name at the right also fires on this program. It does not hold the other way, so `python` can be banned for `python3`. */
export const OTHER_NAMES: [name: RegExp, usual: string[]][] = [
  [/^pip[\d.]+$/, ['pip']],
  [/^python[\d.]+$/, ['python']],
  [/^docker-compose$/, ['docker', 'compose']],
  [/^apt-get$/, ['apt']],
  [/^gmake$/, ['make']],
  [/^gsed$/, ['sed']],
  [/^[ef]grep$/, ['grep']],
];

/** They show the files that they are given. */
export const READERS =
  'cat bat head tail less more nl tac sed awk grep rg cut sort strings xxd od base64 jq yq diff source .'.split(' ');
/** Their arguments are names and text, and never a command or its options. */
export const PLAIN = [
  ...READERS,
  ...'echo printf ls tree wc stat file du test [ cd pushd mkdir touch rm cp mv ln tee man which clawlike'.split(' '),
];
/** After `--` these take files, or arguments for a script. Any other program is taken to run what follows. */
export const NO_RUNNERS = [
  ...PLAIN,
  ...'git npm pnpm yarn bun cargo go make mvn gradle gradlew dotnet node python pytest set chmod chown kill'.split(' '),
];

export function programOf(name: string): Program {
  return Object.hasOwn(PROGRAMS, name) ? (PROGRAMS[name] as Program) : PLAIN.includes(name) ? TARGETS : {};
}
