#!/usr/bin/env bats

load ../support/sandbox
load ../support/git

setup() {
  make_sandbox
  run_resident commands hooks
}

teardown() { close_sandbox; }

first_commit_is_the_users() {
  git update-ref -d HEAD
  clawlike init --no-wire --sessions "$1"
  assert_contains "$(clawlike remember 'Deploy with helm.')" 'no commit yet'
  settled_turn 'Look at the tides'
  run -1 git rev-parse --quiet --verify HEAD
  assert_equal "$(found 'the tides')" 1

  commit_file notes
  settle
  assert_contains "$(in_git "$1")" 'the tides'
  assert_equal "$(git log --reverse --format=%s | sed -n 1,2p)" $'Change notes\nLearn: Deploy with helm.'
}
in_both_modes "the first commit is left to the user, and the memory's follow it" first_commit_is_the_users
