#!/usr/bin/env bats

load ../support/sandbox
load ../support/git

setup() {
  make_sandbox
  run_resident commands hooks
}

teardown() { close_sandbox; }

@test "two repositories with the same folder name have a memory each" {
  make_memory
  clawlike remember 'Deploy with helm.' --scope personal
  settled_turn 'Look at the tides'
  git init -q "$HOME/other/app"
  cd "$HOME/other/app"
  init_memory
  assert_equal "$(lesson_field text)$(found 'the tides')" 0
}

below_the_top() {
  scripts_if_side "$1"
  mkdir -p 'apps/wéb [1]/src' && cd 'apps/wéb [1]' || return
  init_memory --sessions "$1"
  cd src || return
  clawlike remember 'Deploy with helm.'
  settled_turn 'Look at the tides'
  assert_contains "$(clawlike log)" 'Deploy with helm.'
  cd .. || return
  assert_contains "$(in_git "$1")" 'the tides'
  assert_equal "$(ls -A "$REPO")$(users_work)" $'.git\napps'
}
in_both_modes 'a project below the top of the repository keeps its memory there' below_the_top

@test "sync restores each project's own sessions, and no stale copy overwrites the record" {
  mkdir api web
  cd api
  init_memory
  cd ../web
  init_memory
  settled_turn 'Look at the tides'
  (cd ../api && settle)
  settled_turn 'And at the moon'
  assert_equal "$(cd ../api && settle && found 'at the ')" 0
  git clean -qfdx
  settle
  assert_equal "$(found 'at the ')" 2
}

moved() {
  scripts_if_side "$1"
  make_memory --sessions "$1"
  clawlike remember 'Answer tersely.' --scope personal
  settled_turn 'Look at the tides'
  mv "$REPO" "$HOME/renamed" && cd "$HOME/renamed" || return
  settled_turn 'And at the moon'
  assert_count "$(in_git "$1")" 'at the ' 2
  assert_equal "$(lesson_field text)" 'Answer tersely.'
}
in_both_modes 'the memory follows a repository that is moved' moved

@test "a copy of a clone takes a branch of its own, and overwrites nothing" {
  make_memory --share
  add_remote
  settled_turn 'Look at the tides'
  cp -R "$REPO" "$HOME/copy"
  use_session original
  settled_turn 'And at the moon'
  cd "$HOME/copy"
  use_session copied
  settled_turn 'And at the sun'
  assert_equal "$(found 'at the ')" 3
}
