#!/usr/bin/env bats

load ../support/sandbox
load ../support/git

setup() {
  make_sandbox
  run_resident commands hooks
}

teardown() { close_sandbox; }

outside_git() {
  scripts_if_side "$1"
  rm -rf .git
  clawlike init --no-wire --sessions "$1" --share
  clawlike remember 'Deploy with helm.'
  settled_turn 'Look at the tides'
  assert_contains "$(session_file)" 'the tides'
  assert_contains "$(clawlike log)" 'Deploy with helm.'
  clawlike purge "$SESSION" --yes
  assert_equal "$(found 'the tides') $(ls -A)" '0 .clawlike'
}
in_both_modes 'outside a repository the memory is plain files' outside_git

broken_git() {
  scripts_if_side "$1"
  expect_error 'git [a-z-]+: exit code 127'
  make_memory --sessions "$1"
  printf '#!/bin/sh\nexit 127\n' >"$SANDBOX/bin/git"
  chmod +x "$SANDBOX/bin/git"
  turn 'Look at the tides'
  assert_equal "$(found 'the tides')" 1
  wait_for_workers
  rm "$SANDBOX/bin/git"
  settle
  assert_contains "$(in_git "$1")" 'the tides'
}
in_both_modes 'while git does not run the session is saved, and it is committed once git does' broken_git

@test "init sets the memory up while git does not run" {
  expect_error 'git [a-z-]+: exit code 127'
  printf '#!/bin/sh\nexit 127\n' >"$SANDBOX/bin/git"
  chmod +x "$SANDBOX/bin/git"
  run -0 clawlike init --no-wire --json
  assert_equal "$(json 'it.toCommit.join()' <<<"$output")" .clawlike
}

@test "with no remote, sharing keeps the sessions and says what is missing" {
  make_memory --share
  turn 'Look at the tides'
  run -0 clawlike sync
  assert_contains "$output" 'there is no remote'
  add_remote
  settle
  assert_contains "$(all_objects -C "$REMOTE")" 'the tides'
}
