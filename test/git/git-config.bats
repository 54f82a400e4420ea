#!/usr/bin/env bats

load ../support/sandbox
load ../support/git

setup() {
  make_sandbox
  run_resident commands hooks
}

teardown() { close_sandbox; }

ignores_obstacles() {
  scripts_if_side "$1"
  make_memory --sessions "$1"
  rm "$HOME/.gitconfig"
  printf '#!/bin/sh\ntouch "%s/ran"\nexit 1\n' "$SANDBOX" >"$SANDBOX/fail"
  chmod +x "$SANDBOX/fail"
  for name in pre-commit commit-msg post-commit post-index-change reference-transaction; do cp "$SANDBOX/fail" .git/hooks/$name; done
  git config user.useConfigOnly true
  git config commit.gpgsign true
  git config gpg.program "$SANDBOX/fail"
  git config core.fsmonitor "$SANDBOX/fail"
  git config core.splitIndex true
  set_env "EDITOR=$SANDBOX/fail" "PAGER=$SANDBOX/fail" "GIT_INDEX_FILE=$SANDBOX/elsewhere"

  clawlike remember 'Deploy with helm.'
  settled_turn 'Look at the tides'

  [ ! -e "$SANDBOX/ran" ]
  assert_contains "$(git log --format='%an <%ae> %s')" 'clawlike <clawlike@localhost> Learn: Deploy with helm.'
  assert_contains "$(in_git "$1")" 'the tides'
  assert_equal "$(git status --porcelain)" ''
}
in_both_modes 'a failing signer, failing hooks and a missing identity stop no commit' ignores_obstacles

@test "where commits must be signed, init leaves lessons for the user to commit" {
  make_memory
  git config commit.gpgsign true
  clawlike init --no-wire
  run -0 clawlike remember 'Deploy with helm.'
  assert_contains "$output" 'git.lessons is "leave"'
  assert_equal "$(git log -1 --format=%s)" 'Add memory'
}

@test "a repository of another owner is used if the environment says that it is safe" {
  make_memory
  set_env GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=safe.directory "GIT_CONFIG_VALUE_0=$REPO"
  before_git update-ref <<<"echo \"\$*\" >'$SANDBOX/arguments'"
  clawlike remember 'Deploy with helm.'
  assert_contains "$(cat "$SANDBOX/arguments")" "-c safe.directory=$REPO"
}

@test "a repository with SHA-256 ids saves and purges" {
  rm -rf .git
  git init -q --object-format=sha256
  init_memory
  settled_turn 'Look at the tides'
  assert_equal "$(git rev-list --count refs/clawlike/sessions)" 1
  git gc -q
  clawlike purge "$SESSION" --yes
  refute_contains "$(all_objects)" 'the tides'
}
