#!/usr/bin/env bats

load ../support/sandbox
load ../support/git

setup() {
  make_sandbox
  run_resident commands hooks
}

teardown() { close_sandbox; }

at_once() {
  make_memory --sessions "$1"
  run_scripts
  pids=()
  for rule in 'deploy with helm' 'format with biome' 'migrate with flyway'; do
    (use_session "session-${rule%% *}" && turn "Always $rule.") >/dev/null &
    pids+=($!)
  done
  for pid in "${pids[@]}"; do wait "$pid"; done
  run_resident commands
  settle
  assert_equal "$(lesson_field text)" $'Always deploy with helm.\nAlways format with biome.\nAlways migrate with flyway.'
  assert_equal "$(matching -oE 'Always [a-z]+' .clawlike/context/MEMORY.md | sort | uniq -d)" ''

  pids=()
  ids=$(lesson_field id)
  run_scripts
  for id in $ids; do
    clawlike accept "$id" &
    pids+=($!)
  done
  for pid in "${pids[@]}"; do wait "$pid"; done
  assert_count "$(git log --format=%s)" 'Learn: ' 3
  refute_contains "$(cat .clawlike/context/MEMORY.md)" 'Always '
  assert_equal "$(users_work)" ''
  for id in session-{deploy,format,migrate}; do
    use_session "$id"
    assert_count "$(in_git "$1")" '## User' 1
  done
}
in_both_modes 'sessions that propose and accept at once lose and double nothing' at_once

two_branches() {
  make_memory --sessions "$1"
  for rule in 'deploy with helm' 'format with biome'; do
    git switch -q -c "${rule%% *}" main
    use_session "session-${rule%% *}"
    turn "Always $rule."
    clawlike accept "always-${rule%% *}"
    settle
  done
  git merge -q --no-edit deploy
  assert_equal "$(lesson_field text)$(users_work)" $'Always deploy with helm.\nAlways format with biome.'
}
in_both_modes 'two branches that each add a lesson merge without a conflict' two_branches
