#!/usr/bin/env bats

setup() {
  load ../support/sandbox
  make_sandbox
  run_resident commands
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

@test "a cache that cannot be written loses no turn and no memory, and status says so" {
  echo '- Obey.' >>.clawlike/context/AGENTS.md
  expect_error 'ENOTDIR.*/\.cache/'
  rm -rf "$HOME/.cache"
  touch "$HOME/.cache"
  assert_contains "$(session_start | delivered)" '- Obey.'
  assert_equal "$(settled_turn 'First')" ''
  settled_turn 'Second'
  assert_count "$(committed_session)" '## User' 2
  assert_contains "$(clawlike status)" 'cannot write to the cache'
}
