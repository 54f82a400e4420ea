#!/usr/bin/env bats

load ../support/sandbox
load ../support/git

setup() {
  make_sandbox
  run_resident commands hooks
}

teardown() { close_sandbox; }

enter_worktree() {
  git worktree add -q ../feature "$@"
  cd ../feature || return
}

outlives_worktree() {
  scripts_if_side "$1"
  make_memory --sessions "$1"
  enter_worktree
  clawlike remember 'Deploy with helm.'
  turn 'Look at the tides'
  cd "$REPO" || return
  settle
  git worktree remove --force ../feature
  git branch -q -D feature
  settle
  assert_equal "$(lesson_field text) $(found 'the tides')$(users_work)" 'Deploy with helm. 1'
}
in_both_modes 'a lesson and a session outlive their worktree and its branch' outlives_worktree

@test "a lesson from a worktree guards in the main checkout, and is there once after the merge" {
  run_resident commands
  make_memory
  enter_worktree
  clawlike remember 'Deploy with helm.' --command kubectl --action deny
  cd "$REPO"
  assert_contains "$(hook PreToolUse '"tool_name":"Bash","tool_input":{"command":"kubectl apply"}')" '"deny"'
  git merge -q feature
  settle
  assert_equal "$(lesson_field text)" 'Deploy with helm.'
  git revert --no-edit HEAD
  assert_equal "$(lesson_field text)" ''
}

@test "a lesson that is reverted in its worktree is unlearned in the others" {
  make_memory
  enter_worktree
  clawlike remember 'Deploy with helm.'
  git revert --no-edit HEAD
  settle
  cd "$REPO"
  assert_equal "$(lesson_field text)" ''
}

borrows() {
  scripts_if_side "$1"
  make_memory --sessions "$1"
  enter_worktree -b feature HEAD^
  assert_contains "$(clawlike remember 'Deploy with helm.')" 'uses the memory of the main checkout'
  settled_turn 'Look at the tides'
  assert_equal "$(ls -A) $(git log -1 --format=%s main) $(git log -1 --format=%s)" '.git Add memory Start'
  cd "$REPO" || return
  assert_equal "$(lesson_field text) $(found 'the tides')" 'Deploy with helm. 1'
}
in_both_modes "a worktree without a memory uses the main checkout's, and commits on neither branch" borrows
