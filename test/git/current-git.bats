#!/usr/bin/env bats

load ../support/sandbox
load ../support/git
load ../support/purge

setup() {
  make_sandbox
  run_resident commands hooks
}

teardown() { close_sandbox; }

# needs_git MINOR: .ci/run also runs these on a current git.
needs_git() {
  local version
  version=$(isolated git --version)
  [[ $version =~ \ 2\.([0-9]+) && ${BASH_REMATCH[1]} -lt $1 ]] && skip "needs git 2.$1"
  return 0
}

reftable_memory() {
  needs_git 45
  rm -rf .git
  git init -q --ref-format=reftable
  init_memory
}

configured_hooks() {
  needs_git 54
  make_memory --sessions "$1" --share
  add_remote
  for event in reference-transaction post-index-change pre-push pre-commit; do
    git config "hook.own=$event.event" $event
    git config "hook.own=$event.command" "echo $event >>'$SANDBOX/ran'; :"
  done
  git config --global hook.global.event reference-transaction
  # The remote has the same home, and its hooks are its own affair.
  git config --global hook.global.command "[ . -ef '$REMOTE' ] || echo global >>'$SANDBOX/ran'; :"

  clawlike remember 'Deploy with helm.'
  settled_turn 'Look at the tides'
  assert_contains "$(in_git "$1")" 'the tides'
  assert_contains "$(all_objects -C "$REMOTE")" 'the tides'
  clawlike publish
  clawlike purge "$SESSION" --yes

  [ ! -e "$SANDBOX/ran" ]
  assert_contains "$(git log --format=%s)" 'Learn: Deploy with helm.'
  commit_file notes
  assert_contains "$(cat "$SANDBOX/ran")" pre-commit
}
in_both_modes "the hooks that git's configuration names run for the user, and not for clawlike" configured_hooks

@test "purge leaves no copy after git maintenance, nor under a multi-pack index with a bitmap" {
  make_memory
  two_sessions
  git maintenance run --quiet
  git repack -q -d
  git multi-pack-index write --bitmap
  run -0 clawlike purge regretted --yes
  refute_contains "$output" 'Git still stores'
  assert_purged
  [ -f .git/objects/pack/multi-pack-index ]
  git multi-pack-index verify
}

@test "purge leaves no copy under a chain of multi-pack indexes" {
  needs_git 47
  make_memory
  git repack -q -d
  git multi-pack-index write --incremental
  two_sessions
  git repack -q -d
  git multi-pack-index write --incremental
  clawlike purge regretted --yes
  assert_purged
}

@test "in a reftable repository, nothing is committed during a cherry-pick or revert, and it is afterwards" {
  reftable_memory
  commit_file notes first
  git switch -q -c other
  commit_file notes theirs
  git switch -q main
  commit_file notes ours
  for command in 'cherry-pick other' 'revert HEAD~1'; do
    read -r verb commit <<<"$command"
    [ "$verb" = cherry-pick ] || commit=$(git log -1 --format=%H --diff-filter=A -- notes)
    run -1 git "$verb" "$commit"
    before=$(git rev-parse HEAD)
    run -0 clawlike remember "Never $verb on Fridays."
    assert_equal "$(git rev-parse HEAD)" "$before"
    assert_contains "$output" "a $verb is in progress"
    git "$verb" --abort
    settle
    assert_equal "$(git log -1 --format=%s)" "Learn: Never $verb on Fridays."
  done
}

@test "in a reftable repository, the recap puts this branch's sessions first" {
  reftable_memory
  git branch topic
  mkdir .clawlike/sessions
  for pair in 'topic 01' 'main 02'; do
    read -r branch day <<<"$pair"
    printf -- '---\nbranch: %s\n---\n## Summary\nWork on %s.\n\n## User — 2026-01-%sT00:00:00Z\nGo\n' \
      "$branch" "$branch" "$day" >".clawlike/sessions/$branch.md"
  done
  git switch -q topic
  assert_equal "$(session_start | delivered | grep -o 'Work on [a-z]*' | xargs)" 'Work on topic Work on main'
}

@test "in a reftable repository, a guard from another worktree holds at once, and purge takes the reflog too" {
  reftable_memory
  git config core.logAllRefUpdates always
  two_sessions
  clawlike purge regretted --yes
  assert_purged

  run_resident commands
  call='"tool_name":"Bash","tool_input":{"command":"yarn"}'
  use_session kept
  assert_equal "$(hook PreToolUse "$call")" ''
  git worktree add -q ../other
  (cd ../other && clawlike remember 'No yarn.' --command yarn --action deny)
  assert_contains "$(hook PreToolUse "$call")" '"deny"'
}
