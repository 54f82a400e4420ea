# shellcheck shell=bash
# For bats, after sandbox.bash: remotes, further clones, and the two ways in which sessions are committed.

# in_both_modes SENTENCE FUNCTION: a test for each mode, which gets the mode as its argument.
in_both_modes() {
  local mode
  for mode in side branch; do bats_test_function --description "$1 ($mode)" -- "$2" "$mode"; done
}

# scripts_if_side MODE: where bash has to find the project, one of the two tests runs the hooks' scripts. They know no mode.
scripts_if_side() { [ "$1" != side ] || run_resident commands; }

# commit_file PATH [CONTENT]: a commit by the user.
commit_file() {
  echo "${2:-$1}" >"$1"
  git add -- "$1"
  git commit -q -m "Change $1" -- "$1"
}

# add_remote: a bare repository, which becomes `origin` and gets the current branch.
add_remote() {
  REMOTE=$SANDBOX/remote.git
  git init -q --bare "$REMOTE"
  git remote add origin "$REMOTE"
  git push -q -u origin HEAD
}

remote_git() { git -C "$REMOTE" "$@"; }
remote_branches() { remote_git for-each-ref --format='%(refname:short)' | xargs; }

# Standard input is shell code that the remote runs for each pushed ref, whose name is $1.
remote_checks() {
  { echo '#!/bin/sh' && cat; } >"$REMOTE/hooks/update" && chmod +x "$REMOTE/hooks/update"
}

# remote_accepts_only BRANCH: it counts what it refuses in $SANDBOX/refused.
remote_accepts_only() {
  remote_checks <<<"[ \"\$1\" = refs/heads/$1 ] || { echo \"\$1\" >>'$SANDBOX/refused'; echo 'only $1 may be pushed'; exit 1; }"
}

# enter_clone PERSON [CLONE_FLAG...]
enter_clone() {
  git clone -q -c "user.name=$1" "${@:2}" "file://$REMOTE" "$HOME/$1"
  cd "$HOME/$1" || return
}

# in_git MODE: the current session, as that mode has committed it.
in_git() {
  if [ "$1" = side ]; then committed_session; else git show "HEAD:./.clawlike/sessions/$SESSION.md"; fi
}

# found TEXT: how many lines of all sessions hold the text.
found() {
  local lines
  # A search that finds nothing exits with 1, as a failure may, but only it prints a list.
  lines=$(clawlike search --fixed "$1" --json || [ $? -eq 1 ])
  [[ $lines == '['* ]] && matching -c '^  {' <<<"$lines"
}

# The user's index and files, without the memory.
users_work() {
  git status --porcelain --untracked-files=all
  git diff
  git diff --cached
}

all_objects() { git "$@" cat-file --batch-all-objects --batch | tr -d '\0'; }
git_locks() { find "$(git rev-parse --git-common-dir)" -name '*.lock'; }

# before_git SUBCOMMAND: standard input is shell code that runs once, just before the product's next such command.
before_git() {
  cat >"$SANDBOX/before-git"
  cat >"$SANDBOX/bin/git" <<SCRIPT
#!/bin/bash
if [[ " \$* " == *" $1 "* ]] && mv '$SANDBOX/before-git' '$SANDBOX/before-git.ran' 2>/dev/null; then
  . '$SANDBOX/before-git.ran'
fi
exec '$(command -v git)' "\$@"
SCRIPT
  chmod +x "$SANDBOX/bin/git"
}
