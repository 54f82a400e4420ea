#!/usr/bin/env bats

load ../support/sandbox
load ../support/git
load ../support/purge

setup() {
  make_sandbox
  run_resident commands hooks
  make_memory
}

teardown() { close_sandbox; }

@test "purge erases packed versions, spares what the user may want to recover, and leaves git able to collect" {
  git config core.logAllRefUpdates always
  two_sessions
  lost=$(echo 'dropped work' | git hash-object -w --stdin)
  git tag lost "$lost"
  git gc -q
  git tag -d lost
  run -0 clawlike purge regretted --yes
  refute_contains "$output" 'Git still stores'
  assert_purged
  git gc -q
  assert_equal "$(git cat-file blob "$lost")" 'dropped work'
  git gc -q --prune=now
  use_session kept
  settled_turn 'And at the moon'
  assert_purged
}

@test "purge says so when a pack that must be kept still holds the session" {
  two_sessions
  git gc -q
  for pack in .git/objects/pack/*.pack; do touch "${pack%.pack}.keep"; done
  run -0 clawlike purge regretted --yes
  assert_contains "$output" 'Git still stores'
}
