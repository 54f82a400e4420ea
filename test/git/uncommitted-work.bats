#!/usr/bin/env bats

load ../support/sandbox
load ../support/git

setup() {
  make_sandbox
  run_resident commands hooks
}

teardown() { close_sandbox; }

leaves_edits() {
  make_memory --sessions "$1"
  for name in staged unstaged deleted .env; do commit_file $name; done
  echo one >>staged
  git add staged
  echo two >>staged
  echo three >>unstaged
  rm deleted
  git rm -q --cached .env
  touch untracked intended
  git add --intent-to-add intended
  before=$(users_work)

  clawlike remember 'Deploy with helm.'
  settled_turn 'Look at the tides'

  assert_equal "$(users_work)" "$before"
  assert_contains "$(in_git "$1")" 'Look at the tides'
  assert_equal "$(git log --author=clawlike --name-only --format= | cut -d/ -f1 | sort -u)" .clawlike
}
in_both_modes 'staged, unstaged, deleted and untracked files stay as the user left them' leaves_edits

leaves_revert() {
  make_memory --sessions "$1"
  commit_file notes
  git revert -n HEAD
  before="$(users_work) $(git rev-parse HEAD) $(cat .git/MERGE_MSG)"
  settled_turn 'Look at the tides'
  assert_equal "$(users_work) $(git rev-parse HEAD) $(cat .git/MERGE_MSG)" "$before"
  assert_equal "$(found 'the tides')" 1
}
in_both_modes 'a revert that is not committed yet keeps its changes and its message' leaves_revert

respects_reset() {
  make_memory --sessions "$1"
  clawlike remember 'Deploy with helm.'
  git reset -q --hard HEAD~1
  settled_turn 'Look at the tides'
  assert_equal "$(lesson_field text)$(git log --format=%s -- .clawlike/lessons)$(users_work)" 'Deploy with helm.'
}
in_both_modes 'a lesson that the user has reset away stays in force, and is not committed again' respects_reset

@test "a context file that the user is editing gets the lesson, and is left uncommitted with a notice" {
  make_memory
  clawlike remember 'Deploy with helm.' --scope personal
  echo '- Half a thought' >>.clawlike/context/AGENTS.md
  run -0 clawlike accept deploy --inline --target AGENTS.md
  assert_contains "$output" 'you have uncommitted edits in .clawlike/context/AGENTS.md'
  settle
  assert_equal "$(git log -1 --format=%s) $(git status --porcelain)" 'Add memory  M .clawlike/context/AGENTS.md'
  assert_count "$(grep -E 'helm|Half' .clawlike/context/AGENTS.md)" '- ' 2
}

@test "a committed session file that the user has edited is not overwritten" {
  make_memory --sessions branch
  settled_turn 'Look at the tides'
  echo 'A note by hand' >>".clawlike/sessions/$SESSION.md"
  run -0 turn 'And at the moon'
  assert_contains "$output" 'you have uncommitted edits'
  assert_equal "$(session_file | tail -n 1) $(found 'the moon')" 'A note by hand 1'
}
