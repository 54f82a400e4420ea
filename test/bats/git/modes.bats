#!/usr/bin/env bats

load ../../support/sandbox
load ../../support/git

setup() { make_sandbox; }
teardown() { close_clones; }

@test "side: a turn is a commit on the side ref, which push --all leaves behind and sync restores from" {
  make_memory
  add_remote
  settled_turn 'Look at the tides'
  assert_equal "$(git log -1 --format=%s)$(users_work)" 'Add memory'
  git push -q --all
  refute_contains "$(all_objects -C "$REMOTE")" 'the tides'
  git clean -qfdx
  run -0 clawlike sync
  assert_contains "$output" 'Restored 1 session file'
  assert_equal "$(session_file)" "$(committed_session)"
}

@test "side: a session file that the branch tracks is never rewritten" {
  make_memory
  settled_turn 'Look at the tides'
  git add --force ".clawlike/sessions/$SESSION.md" && git commit -q -m 'Keep this one'
  settled_turn 'And at the moon'
  assert_equal "$(found 'the moon')$(users_work)" 1
  assert_contains "$(committed_session)" 'the moon'
}

@test "branch: a commit holds only the session, asks CI to skip it, and is not made if nothing changed" {
  make_memory --sessions branch
  turn 'Look at the tides'
  assert_equal "$(git show --format=%s --name-only | xargs)" "Save session $SESSION [skip ci] .clawlike/sessions/$SESSION.md"
  stop
  settle
  assert_equal "$(git rev-list --count --all)$(users_work)" 3
}

@test "branch: the worker's summary changes no tracked file, and is committed by sync" {
  make_memory --sessions branch
  settled_turn 'Look at the tides'
  head=$(git rev-parse HEAD)
  session_end
  eventually grep -q '## Summary' ".git/clawlike/sessions/$SESSION.md"
  assert_equal "$(git rev-parse HEAD)$(users_work)" "$head"
  settle
  assert_contains "$(in_git branch)" '## Summary'
}

@test "off: a session is a file and nothing more, even with sharing on" {
  make_memory --sessions off --share
  add_remote
  settled_turn 'Look at the tides'
  clawlike sync --all
  assert_contains "$(session_file)" 'the tides'
  refute_contains "$(all_objects)$(users_work)" 'the tides'
}

@test "a lesson is one commit, which names its session and its teacher, and a revert unlearns it" {
  make_memory
  turn 'Always deploy with helm.'
  id=$(lesson_field id)
  clawlike accept "$id"
  assert_equal "$(git log -1 --format='%(trailers)')" "Lesson: $id"$'\n'"Session: $SESSION"$'\nTaught-by: Dev'
  assert_equal "$(git show --format= --name-only)" ".clawlike/lessons/$id.md"
  git revert --no-edit HEAD
  assert_equal "$(lesson_field id)" ''
}

@test "a pending line that is still unsettled at the next Stop is committed, and a teammate can accept it" {
  make_memory
  turn 'Always deploy with helm.'
  assert_equal "$(git log -1 --format=%s)" 'Add memory'
  turn 'Look at the tides'
  assert_equal "$(git log -1 --format=%s)" 'Propose: Always deploy with helm.'
  add_remote
  enter_clone Teammate
  clawlike accept always-deploy
  assert_equal "$(lesson_field status)$(users_work)" active
}

@test "with git.lessons: leave, lessons and pending lines are never committed" {
  make_memory
  clawlike config set git.lessons leave
  clawlike remember 'Format with biome.'
  turn 'Always deploy with helm.'
  settled_turn 'Look at the tides'
  assert_equal "$(git log -1 --format=%s)" 'Add memory'
  assert_equal "$(git status --porcelain)" $' M .clawlike/context/MEMORY.md\n?? .clawlike/lessons/'
}
