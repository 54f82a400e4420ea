#!/usr/bin/env bats

load ../support/sandbox
load ../support/git

setup() {
  make_sandbox
  run_resident commands hooks
}

teardown() { close_sandbox; }

waits_for_merge() {
  make_memory --sessions "$1"
  git switch -q -c other
  commit_file notes theirs
  git switch -q main
  commit_file notes ours
  run -1 git merge other
  assert_contains "$(clawlike remember 'Deploy with helm.')" 'a merge is in progress'
  settled_turn 'Look at the tides'
  assert_equal "$(found 'the tides') $(git diff --name-only --diff-filter=U)" '1 notes'

  git add notes
  git commit -q --no-edit
  assert_equal "$(git diff --name-only HEAD^ HEAD)" notes
  settle
  assert_contains "$(git log --format=%s)" 'Learn: Deploy with helm.'
  assert_contains "$(in_git "$1")" 'the tides'
  assert_equal "$(users_work)" ''
}
in_both_modes 'a merge carries on, and what was learned during it is committed afterwards' waits_for_merge

@test "two branches that each have an unsettled proposal merge, and keep both" {
  make_memory
  set_env CLAUDE_CODE_SESSION_ATTENDED=1
  for rule in 'one Always sign release tags.' 'two Never commit generated protobuf files.'; do
    git switch -q -c "${rule%% *}" main
    turn "${rule#* }"
    stop true
  done
  git merge -q --no-edit one
  assert_equal "$(grep -c ' | id: ' .clawlike/context/MEMORY.md) $(git status --porcelain)" '2 '
}
