#!/usr/bin/env bats

setup() {
  load ../support/sandbox
  make_sandbox
  make_memory
}

teardown() { close_sandbox; }

EVENTS=(SessionStart SubagentStart Stop SessionEnd)

@test "input that is not Claude Code's makes every hook exit 0, silently, and write nothing" {
  user_says 'we use pnpm here, never npm'
  before=$(snapshot)
  for input in '' '{}' 'not JSON' '{"session_id":' '{"session_id":7}' \
    '{"conversation_id":"c1","hook_event_name":"stop","workspace_roots":["/"]}' "$(payload AfterAgent)"; do
    for event in "${EVENTS[@]}"; do
      run -0 run_hooks "$event" "$input"
      assert_equal "$output" ''
    done
  done
  assert_equal "$(snapshot)" "$before"
}

@test "a session id with slashes, dots or a great length names a plain file among the sessions" {
  for id in ../../../escape "$SANDBOX/escape" .. "$(printf 'x%.0s' {1..400})"; do
    use_session "$id" "odd$((++number))"
    settled_turn Hello
  done
  assert_equal "$(grep -l Hello .clawlike/sessions/*.md | grep -c .)" 4
  assert_equal "$(find "$SANDBOX" -name escape -o -name 'escape.*')" ''
  assert_equal "$(git status --porcelain)" ''
}

@test "a transcript that is missing, a folder or noise blocks nothing, and the session is saved once it can be" {
  for state in missing folder noise; do
    case $state in
      folder) mkdir "$TRANSCRIPT" ;;
      noise) rmdir "$TRANSCRIPT" && printf '\xff\x00{"type":\nnull\n[]\n' >"$TRANSCRIPT" ;;
    esac
    run -0 stop
    assert_equal "$output" ''
    settle
  done
  settled_turn 'Here at last'
  assert_contains "$(committed_session)" 'Here at last'
}

@test "a cache that cannot be written loses no turn and no memory, and status says so" {
  echo '- Obey.' >>.clawlike/context/AGENTS.md
  rm -rf "$HOME/.cache" && touch "$HOME/.cache"
  assert_contains "$(session_start | delivered)" '- Obey.'
  assert_equal "$(settled_turn 'First')" ''
  settled_turn 'Second'
  assert_count "$(committed_session)" '## User' 2
  assert_contains "$(clawlike status)" 'cannot write to the cache'
}

# survives_without_room FILL FREE: a turn comes between the two commands, and another after them.
survives_without_room() {
  settled_turn 'Before' 'Yes.'
  user_says 'we use pnpm here, never npm'
  agent_says 'During.'
  printed=$($1 && session_start >/dev/null && stop && session_end && { clawlike sync >/dev/null 2>&1 || true; })
  refute_contains "$printed" '"block"'
  assert_contains "$(session_file)" Before
  refute_contains "$(session_file)" During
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
    declare -f && declare -p PACKAGE SANDBOX REPO ENVIRONMENT SESSION TRANSCRIPT
    cat <<'SCRIPT'
mount -t tmpfs -o size=4m tmpfs "$HOME"
cp -a "$SANDBOX/copy/." "$HOME"
cd "$REPO"
survives_without_room fill_disk free_disk
SCRIPT
  } >"$SANDBOX/on-small-disk"
  unshare -rm bash -e "$SANDBOX/on-small-disk"
}
