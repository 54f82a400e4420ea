#!/usr/bin/env bats

load ../../support/sandbox
load ../../support/git

setup() { make_sandbox; }
teardown() { close_clones; }

waits_for_merge() {
  make_memory --sessions "$1"
  git switch -q -c other && commit_file notes theirs
  git switch -q main && commit_file notes ours
  run -1 git merge other
  assert_contains "$(clawlike remember 'Deploy with helm.')" 'a merge is in progress'
  settled_turn 'Look at the tides'
  assert_equal "$(found 'the tides') $(git diff --name-only --diff-filter=U)" '1 notes'

  git add notes && git commit -q --no-edit
  assert_equal "$(git diff --name-only HEAD^ HEAD)" notes
  settle
  assert_contains "$(git log --format=%s)" 'Learn: Deploy with helm.'
  assert_contains "$(in_git "$1")" 'the tides'
  assert_equal "$(users_work)" ''
}
in_both_modes 'a merge carries on, and what was learned during it is committed afterwards' waits_for_merge
