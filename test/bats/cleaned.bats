#!/usr/bin/env bats

setup() {
  load ../support/sandbox
  make_sandbox
  make_memory
}

teardown() { close_sandbox; }

@test "an age that could be minutes or months is refused under either flag" {
  for flag in --before --older-than; do
    run -2 clawlike clean "$flag" 6M
    assert_contains "$output" 'Write 6min or 6mo'
  done
}

@test "show and the backup say where a cleaned session is" {
  turn 'hello there'
  session_end
  clawlike sync
  clawlike clean --before 2099-01-01
  run -1 clawlike show 1111
  assert_contains "$output" "git show refs/clawlike/sessions:sessions/11/$SESSION.md"
  assert_contains "$(clawlike export --json 2>&1 >/dev/null)" '1 cleaned session'
}
