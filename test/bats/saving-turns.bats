#!/usr/bin/env bats

setup() {
  load ../support/sandbox
  make_sandbox
  make_memory
}

teardown() { close_sandbox; }

# Writes half of the reply's line, fires Stop, then lets the host finish the line and have another turn.
reply_is_flushed_late() {
  user_says 'What is the plan?'
  LAST_REPLY='The plan is to ship on Friday.'
  line=$(transcript_line assistant "[{\"type\":\"text\",\"text\":\"$LAST_REPLY\"}]")
  printf %s "${line:0:150}" >>"$TRANSCRIPT"
  stop
  settle
  assert_count "$(committed_session)" 'ship on Friday' 1
  printf '%s\n' "${line:150}" >>"$TRANSCRIPT"
  settled_turn 'And then?' 'Then we rest.'
  assert_count "$(committed_session)" 'ship on Friday' 1
  assert_count "$(committed_session)" '## Assistant' 2
}

@test "a reply that is only in the payload is saved exactly once, with a person at the keyboard" {
  set_env CLAUDE_CODE_SESSION_ATTENDED=1
  reply_is_flushed_late
}

@test "a reply that is only in the payload is saved exactly once, with nobody there" {
  set_env CLAUDE_CODE_SESSION_ATTENDED=0
  reply_is_flushed_late
}

@test "with nobody at the keyboard, the turn is committed before Stop returns" {
  set_env CLAUDE_CODE_SESSION_ATTENDED=0
  turn 'Ship it' 'Shipped.'
  assert_contains "$(committed_session)" Shipped.
}

@test "a repeated Stop doubles nothing, even without the cache, and a repeated reply is kept" {
  settled_turn 'One' 'Done.'
  rm -r "$HOME/.cache"
  stop
  settled_turn 'Two' 'Done.'
  assert_count "$(session_file)" One 1
  assert_count "$(session_file)" Done. 2
}

@test "a 120 MB line is passed over in bounded memory, and the turns around it are saved" {
  set_env "NODE_OPTIONS=--require $(json_string "$PACKAGE/test/support/peak-memory.cjs")" "PEAK_MEMORY=$SANDBOX/peaks"
  settled_turn 'Before the giant'
  {
    printf '{"type":"user","uuid":"giant","message":{"role":"user","content":[{"type":"tool_result","content":"'
    head -c 120000000 /dev/zero | tr '\0' A
    printf '"}]}}\n'
  } >>"$TRANSCRIPT"
  settled_turn 'After the giant'
  rm "$TRANSCRIPT"
  assert_count "$(committed_session)" 'the giant' 2
  [ "$(session_file | wc -c)" -lt 2000 ]
  # A process that held the line would pass its size.
  [ "$(sort -n "$SANDBOX/peaks" | tail -1)" -lt 120 ]
}

@test "sync restores session files after git clean" {
  settled_turn 'Keep this'
  git clean -qfdx
  assert_equal "$(clawlike sync --json | json 'it.restored.length')" 1
  assert_contains "$(session_file)" 'Keep this'
}

@test "sync fails with the reason while git cannot commit, and commits the turn once it can" {
  touch .git/refs/clawlike
  turn 'Keep this'
  run -1 clawlike sync
  assert_contains "$output" refs/clawlike/sessions
  assert_contains "$(session_file)" 'Keep this'
  rm .git/refs/clawlike
  run -0 clawlike sync
  assert_contains "$(committed_session)" 'Keep this'
}
