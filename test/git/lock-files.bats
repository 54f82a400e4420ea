#!/usr/bin/env bats

load ../support/sandbox
load ../support/git

setup() {
  make_sandbox
  run_resident commands hooks
}

teardown() { close_sandbox; }

waits_for_index() {
  make_memory --sessions "$1"
  touch .git/index.lock
  run -0 clawlike remember 'Deploy with helm.'
  assert_contains "$output" index.lock
  settled_turn 'Look at the tides'
  rm .git/index.lock
  settle
  assert_contains "$(git log --format=%s)" 'Learn: Deploy with helm.'
  assert_contains "$(in_git "$1")" 'the tides'
  assert_equal "$(users_work)" ''
}
in_both_modes "the user's index.lock is left alone, and the commit is made later" waits_for_index

@test "the user's lock on the branch is left alone, and so is their index" {
  make_memory
  touch .git/refs/heads/main.lock
  clawlike remember 'Deploy with helm.'
  settle
  assert_equal "$(git_locks)$(git diff --cached)" .git/refs/heads/main.lock
}

@test "a lock that a killed git left on the side ref does not stop sessions" {
  make_memory
  mkdir -p .git/refs/clawlike
  touch .git/refs/clawlike/sessions.lock
  settled_turn 'Look at the tides'
  assert_contains "$(committed_session)" 'the tides'
  assert_equal "$(git_locks)" ''
}
