#!/usr/bin/env bats

load ../support/sandbox
load ../support/git

setup() {
  make_sandbox
  run_resident commands hooks
}

teardown() { close_sandbox; }

# waits_until_back MODE REASON COMMAND...: the command returns to the branch.
waits_until_back() {
  head=$(git rev-parse HEAD)
  assert_contains "$(clawlike remember 'Deploy with helm.')" "$2"
  settled_turn 'Look at the tides'
  assert_equal "$(git rev-parse HEAD) $(found 'the tides')" "$head 1"
  "${@:3}"
  settle
  assert_contains "$(git log --format=%s main)" 'Learn: Deploy with helm.'
  assert_contains "$(in_git "$1")" 'the tides'
}

detached() {
  make_memory --sessions "$1"
  git switch -q --detach
  waits_until_back "$1" 'HEAD is detached' git switch -q main
}
in_both_modes 'nothing is committed on a detached HEAD until the user is back on a branch' detached

bisecting() {
  make_memory --sessions "$1"
  for name in a b c; do commit_file $name; done
  git bisect start HEAD HEAD~3
  waits_until_back "$1" 'a bisect is in progress' git bisect reset
}
in_both_modes 'a bisect carries on' bisecting
