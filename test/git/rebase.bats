#!/usr/bin/env bats

load ../support/sandbox
load ../support/git

setup() {
  make_sandbox
  run_resident commands hooks
}

teardown() { close_sandbox; }

finish_rebase() { git add notes && GIT_EDITOR=true git rebase --continue; }

waits_for_rebase() {
  make_memory --sessions "$1"
  git branch base
  commit_file notes ours
  settled_turn 'Look at the tides'
  git switch -q -c other base
  commit_file notes theirs
  git switch -q main
  run -1 git rebase other
  clawlike remember 'Deploy with helm.'
  settled_turn 'And at the moon'
  assert_equal "$(found 'the moon')" 1

  finish_rebase
  refute_contains "$(git log --format=%s)" Learn
  turn 'And at the sun'
  assert_contains "$(git log --format=%s)" 'Learn: Deploy with helm.'
  assert_count "$(in_git "$1")" 'at the ' 3
  assert_equal "$(users_work)" ''
}
in_both_modes 'a rebase carries on, and the next Stop commits what had to wait' waits_for_rebase

@test "an owed change that a rebase has stashed is committed when it is back" {
  make_memory
  clawlike remember 'Deploy with helm.'
  git switch -q -c other
  commit_file notes theirs
  git switch -q main
  commit_file notes ours
  touch .git/index.lock
  clawlike edit deploy --text 'Deploy with argo.'
  rm .git/index.lock
  run -1 git rebase --autostash other
  settle
  finish_rebase
  settle
  assert_equal "$(git log -1 --format=%s)$(users_work)" 'Edit: Deploy with argo.'
}
