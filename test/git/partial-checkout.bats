#!/usr/bin/env bats

load ../support/sandbox
load ../support/git

setup() {
  make_sandbox
  run_resident commands hooks
}

teardown() { close_sandbox; }

# Commits hold nothing but the memory, and lose nothing that is not checked out.
works_here() {
  clawlike config set git.sessions "$1"
  start=$(git rev-parse HEAD)
  clawlike remember 'Deploy with helm.'
  settled_turn 'Look at the tides'
  assert_contains "$(in_git "$1")" 'the tides'
  assert_equal "$(git diff --name-only "$start" HEAD | cut -d/ -f1 | sort -u)$(users_work)" .clawlike
  git fsck --no-dangling
}

make_origin() {
  make_memory
  mkdir far
  commit_file far/away
  add_remote
}

shallow() {
  make_origin
  enter_clone Teammate --depth 1
  set_env CLAWLIKE_SHARE=1
  works_here "$1"
  assert_contains "$(all_objects -C "$REMOTE")" 'the tides'
  assert_equal "$(git rev-parse --is-shallow-repository)" true
}
in_both_modes 'a shallow clone saves and shares, and stays shallow' shallow

sparse() {
  make_origin
  remote_git config uploadpack.allowFilter true
  enter_clone Teammate --filter=blob:none --sparse
  git sparse-checkout set --sparse-index .clawlike
  mv "$REMOTE" "$REMOTE.offline"
  works_here "$1"
  assert_equal "$(git ls-files -t --sparse far/)" 'S far/'
}
in_both_modes 'a sparse and partial clone saves without its remote, and stays sparse' sparse

submodule() {
  scripts_if_side "$1"
  make_origin
  git init -q "$HOME/outer" && cd "$HOME/outer" || return
  git -c protocol.file.allow=always submodule -q add "$REMOTE" inner
  git commit -q -m 'Add inner'
  cd inner || return
  works_here "$1"
  assert_equal "$(git -C .. log --all --format=%s)" 'Add inner'
}
in_both_modes "a submodule's memory is committed in the submodule" submodule

@test "a partial clone gets its teammates' sessions with the fetch, not one by one afterwards" {
  make_memory --share
  add_remote
  settled_turn 'Look at the tides'
  remote_git config uploadpack.allowFilter true
  enter_clone Teammate --filter=blob:none --single-branch
  clawlike config set share true
  before_git refs/clawlike/peers/ <<<"mv '$REMOTE' '$REMOTE.offline'"
  settle
  assert_equal "$(found 'the tides')" 1
}
