#!/usr/bin/env bats

load ../../support/sandbox
load ../../support/git

setup() {
  make_sandbox
  make_memory
}

teardown() { close_clones; }

# Leaves the session `regretted` current.
two_sessions() {
  use_session kept && settled_turn 'Look at the tides'
  use_session regretted && turn 'The codename is bluefinch'
  turn 'Say it again' 'It is bluefinch.'
  session_end && settle
}

assert_gone() {
  refute_contains "$(everything_stored)" bluefinch
  assert_equal "$(found 'the tides')" 1
  git fsck --full --strict --no-dangling
}

@test "purge asks first, and says what it cannot take back" {
  two_sessions
  run -1 clawlike purge regretted <<<no
  assert_contains "$output" 'cannot take back what other clones have already fetched'
  clawlike purge regretted --dry-run
  assert_equal "$(clawlike search bluefinch --json | json it.length)" 1
  clawlike purge regret <<<yes
  assert_gone
}

@test "purge reaches the caches of other worktrees, present or removed" {
  two_sessions
  for name in present removed; do
    git worktree add -q "../$name" && cd "../$name"
    use_session "$name"
    assert_contains "$(session_start)" bluefinch
    settle
    cd "$REPO"
  done
  git worktree remove --force ../removed
  clawlike purge regretted --yes
  refute_contains "$(everything_stored)" bluefinch
}

@test "a purged session does not come back with its next turn, sync or learn" {
  two_sessions
  clawlike purge regretted --yes
  settled_turn 'Once more, bluefinch'
  run clawlike learn "$TRANSCRIPT"
  git clean -qfdx && settle
  assert_gone
}

@test "purge erases packed versions, spares what the user may want to recover, and leaves git able to collect" {
  git config core.logAllRefUpdates always
  two_sessions
  lost=$(echo 'dropped work' | git hash-object -w --stdin)
  git tag lost "$lost" && git gc -q && git tag -d lost
  run -0 clawlike purge regretted --yes
  refute_contains "$output" 'Git still stores'
  assert_gone
  git gc -q
  assert_equal "$(git cat-file blob "$lost")" 'dropped work'
  git gc -q --prune=now
  use_session kept && settled_turn 'And at the moon'
  assert_gone
}

@test "purge says so when a pack that must be kept still holds the session" {
  two_sessions
  git gc -q
  for pack in .git/objects/pack/*.pack; do touch "${pack%.pack}.keep"; done
  run -0 clawlike purge regretted --yes
  assert_contains "$output" 'Git still stores'
}

@test "a purge that was killed is finished by running it again" {
  two_sessions
  before_git --indexed-objects <<<"kill -9 \$PPID \$\$"
  run -137 clawlike purge regretted --yes
  clawlike purge regretted --yes
  assert_gone
}

@test "purge replaces the remote's branch, and a teammate's next sync drops the session" {
  add_remote
  set_env CLAWLIKE_SHARE=1
  two_sessions
  git fetch -q
  enter_clone Teammate && settle
  assert_equal "$(found 'is bluefinch' | sed 's/[1-9]/some/')" some
  cd "$REPO"
  clawlike purge regretted --yes
  refute_contains "$(all_objects)$(remote_git log -p --all)" bluefinch
  git fetch -q && git fsck --no-dangling && git gc -q
  cd "$HOME/Teammate" && settle
  assert_equal "$(found bluefinch) $(found 'the tides')" '0 1'
}

@test "a purge that cannot reach the remote fails, and sync finishes it even with sharing off" {
  add_remote
  clawlike config set share true
  two_sessions
  clawlike config set share false
  mv "$REMOTE" "$REMOTE.offline"
  run -1 clawlike purge regretted --yes
  assert_contains "$output" 'The remote may still have it'
  mv "$REMOTE.offline" "$REMOTE"
  settle
  refute_contains "$(remote_git log -p --all)" bluefinch
}

@test "in branch mode purge commits the deletion, touches no other worktree's files, and names what is left" {
  clawlike config set git.sessions branch
  two_sessions
  git worktree add -q ../feature && cd ../feature
  run -0 clawlike purge regretted --yes
  assert_contains "$output" 'Commits on your own branches still hold it'
  assert_equal "$(git log -1 --format=%s)$(users_work)" 'Remove session regretted'
  cd "$REPO"
  assert_equal "$(found bluefinch)$(users_work)" 0
}

@test "purge drops the session's candidates, and names the lessons that stay" {
  set_env CLAUDE_CODE_SESSION_ATTENDED=0
  turn 'Always deploy with helm.'
  settled_turn 'Never mention bluefinch.'
  clawlike accept always-deploy
  run -0 clawlike purge "$SESSION" --yes
  assert_contains "$output" "keep their quotes: $(lesson_field id)."
  refute_contains "$(everything_stored)" bluefinch
}
