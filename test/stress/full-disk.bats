#!/usr/bin/env bats

load ../support/sandbox

setup() {
  make_sandbox
  make_memory
}

teardown() { close_sandbox; }

# survives_without_room FILL FREE: a turn comes between the two commands, and another after them.
survives_without_room() {
  settled_turn 'Before' 'Yes.'
  user_says 'we use pnpm here, never npm'
  agent_says 'During.'
  wait_for_workers
  # With nowhere to log, a hook writes to standard error.
  # shellcheck disable=SC2034 # run_hooks reads it
  printed=$(HOOK_STDERR=/dev/null && $1 && session_start >/dev/null && stop && session_end && { clawlike sync >/dev/null 2>&1 || true; })
  refute_contains "$printed" '"block"'
  assert_contains "$(session_file)" Before
  refute_contains "$(session_file)" During
  wait_for_workers
  $2
  settled_turn 'After' 'Yes.' >/dev/null
  assert_count "$(committed_session)" '## User' 3
  assert_equal "$(lesson_field text)" 'We use pnpm here, never npm.'
  git fsck --no-dangling
}

@test "when no file may grow, hooks exit 0, and the turn is saved later" {
  survives_without_room 'ulimit -f 0' true
}

fill_disk() { ! cat /dev/zero >"$HOME/filler" 2>/dev/null; }
free_disk() { rm "$HOME/filler"; }

@test "on a full disk, hooks exit 0, and the turn is saved later" {
  unshare -rm mount -t tmpfs tmpfs "$SANDBOX/tmp" || skip 'a small disk cannot be mounted here'
  cp -a "$HOME" "$SANDBOX/copy"
  {
    declare -f && declare -p PACKAGE SANDBOX REPO ENVIRONMENT SESSION TRANSCRIPT FAULTS
    cat <<'SCRIPT'
mount -t tmpfs -o size=4m tmpfs "$HOME"
cp -a "$SANDBOX/copy/." "$HOME"
cd "$REPO"
survives_without_room fill_disk free_disk
wait_for_workers
keep_errors
SCRIPT
  } >"$SANDBOX/on-small-disk"
  unshare -rm bash -e "$SANDBOX/on-small-disk"
}
