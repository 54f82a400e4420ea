#!/usr/bin/env bats

setup() {
  load ../support/sandbox
  load ../support/model
  make_sandbox
  run_resident commands
  use_fake_claude
}

teardown() { close_sandbox; }

# All but the marks that keep a session out of the memory.
files() { snapshot | grep -v /clawlike/unheard/; }

assert_hooks_do_nothing() {
  before=$(files)
  printed=$(session_start && hook SubagentStart && turn 'we use pnpm here, never npm' && session_end)
  assert_equal "$printed" ''
  assert_equal "$(files)" "$before"
  assert_equal "$(model_calls)" 0
}

@test "before init, hooks do nothing, and commands say to run it" {
  assert_hooks_do_nothing
  for command in status lessons sync uninstall 'remember Something' 'accept some-id'; do
    # shellcheck disable=SC2086 # a command and its argument
    run -1 clawlike $command
    assert_contains "$output" 'clawlike init'
  done
  assert_equal "$(snapshot)" "$before"
}

@test "a memory above the repository does not switch its hooks on" {
  (cd "$HOME" && clawlike init --no-wire)
  assert_hooks_do_nothing
}

@test "CLAWLIKE_DISABLE turns every hook off, and status says so" {
  make_memory
  for value in 1 true YES; do
    set_env "CLAWLIKE_DISABLE=$value"
    assert_hooks_do_nothing
  done
  set_env CLAWLIKE_DISABLE=1
  assert_contains "$(clawlike status)" 'switched off'
}

@test "uninstall removes the plugin and keeps the memory, and init brings it back" {
  make_memory
  clawlike remember 'Deploy with helm.' --target AGENTS.md
  memory=$(snapshot .clawlike)
  clawlike uninstall
  assert_contains "$(cat "$MODEL/plugin")" 'plugin disable clawlike-code@clawlike-code --scope local'
  assert_equal "$(snapshot .clawlike)" "$memory"
  assert_hooks_do_nothing
  clawlike init
  assert_contains "$(session_start)" 'Deploy with helm.'
}

@test "uninstall --dry-run leaves the hooks on" {
  make_memory
  clawlike uninstall --dry-run
  [ ! -e "$MODEL/plugin" ]
  assert_contains "$(session_start)" '<persistent-memory'
}
