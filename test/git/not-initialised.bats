#!/usr/bin/env bats

load ../support/sandbox
load ../support/git

setup() { make_sandbox; }
teardown() { close_sandbox; }

@test "a repository that never ran init gets no file, ref or commit, even with sharing on" {
  add_remote
  set_env CLAWLIKE_SHARE=1 CLAUDE_CODE_REMOTE=true
  before="$(snapshot) $(snapshot "$REMOTE")"
  session_start
  turn 'Always use pnpm.'
  session_end
  for command in sync log 'why HEAD' "purge $SESSION --yes"; do
    # shellcheck disable=SC2086 # the words are the arguments
    run -1 clawlike $command
    assert_contains "$output" 'clawlike init'
  done
  assert_equal "$(snapshot) $(snapshot "$REMOTE")" "$before"
}
