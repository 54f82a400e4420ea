#!/usr/bin/env bats

load ../support/sandbox
load ../support/git

setup() {
  make_sandbox
  run_resident commands hooks
}

teardown() { close_sandbox; }

in_sandbox() {
  make_memory
  add_remote
  set_env CLAUDE_CODE_REMOTE=true CLAWLIKE_SHARE=1
}

shares_only_sessions() {
  make_memory --sessions "$1" --share
  add_remote
  git push -q origin main:gone
  git branch -q --track gone origin/gone
  remote_git branch -q -D gone
  git config push.default matching
  git config push.followTags true
  git config remote.origin.mirror true
  commit_file wip 'unfinished thought'
  git tag -a -m 'A tag' v1
  git switch -q -c local-only
  clawlike remember 'Deploy with helm.'
  settled_turn 'Look at the tides'
  assert_equal "$(remote_branches | sed 's/dev-[a-z0-9]*/dev/')" 'clawlike-sessions/dev main'
  refute_contains "$(all_objects -C "$REMOTE")" 'unfinished thought'
}
in_both_modes 'sharing publishes no commit, branch or tag of the user, whatever git is set to push' shares_only_sessions

@test "a sandbox does not push over a commit of the user's, and goes on once that is pushed" {
  in_sandbox
  commit_file wip
  run -0 turn 'Look at the tides'
  assert_contains "$output" 'main has unpushed commits of yours'
  assert_equal "$(remote_git log -1 --format=%s main)" 'Add memory'
  git push -q
  turn 'And at the moon'
  assert_equal "$(remote_git rev-parse main)" "$(git rev-parse HEAD)"
}

@test "a sandbox does not push work that was amended into a commit of clawlike's" {
  in_sandbox
  git config diff.ignoreSubmodules all
  clawlike remember 'Deploy with helm.'
  git update-index --add --cacheinfo "160000,$(git rev-parse HEAD),library"
  git commit -q --amend --no-edit
  turn 'Look at the tides'
  assert_equal "$(remote_git log -1 --format=%s main)" 'Add memory'
}

@test "a sandbox does not publish a local branch" {
  in_sandbox
  git switch -q -c experiment
  run -0 turn 'Look at the tides'
  assert_contains "$output" 'origin has no branch experiment'
  assert_equal "$(remote_branches)" main
}

@test "a sandbox does not recreate its branch once that is deleted, even in a single-branch clone" {
  in_sandbox
  enter_clone Teammate --single-branch
  git switch -q -c claude/task
  turn 'Look at the tides'
  remote_git branch -q -D claude/task
  turn 'And at the moon'
  assert_equal "$(remote_branches)" main
}
